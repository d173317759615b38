// Finding a GPU, and refusing by name what would otherwise hang or fail obscurely on it.

#include <array>
#include <filesystem>
#include <fstream>

#include <sys/mman.h>
#include <unistd.h>

#include "ashlar/device/backend/gpu_calls.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/device/tile.hpp"

namespace ashlar::detail::inline device {
namespace {

#if ASHLAR_CUDA
using Properties = cudaDeviceProp;
using PointerAttributes = cudaPointerAttributes;
#else
using Properties = hipDeviceProp_t;
using PointerAttributes = hipPointerAttribute_t;
#endif

constexpr const char* target_option = ASHLAR_NVCC ? "CMAKE_CUDA_ARCHITECTURES" : "GPU_TARGETS";

// As `target_option` names it.
std::string architecture_of(const Properties& properties) {
#if ASHLAR_NVCC
    return fmt::format("{}{}", properties.major, properties.minor);
#else
    const std::string with_features = properties.gcnArchName;
    return with_features.substr(0, with_features.find(':'));
#endif
}

// The driver's own list, since the runtime shows a bound rank only its own GPU.
int gpus_known_to_driver() {
    int count = 0;
    std::error_code absent;
    const char* folder = ASHLAR_NVCC ? "/proc/driver/nvidia/gpus" : "/sys/class/kfd/kfd/topology/nodes";
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        long amd_id = 0;  // a CPU has none
        std::ifstream(entry.path() / "gpu_id") >> amd_id;
        count += ASHLAR_NVCC || amd_id != 0 ? 1 : 0;
    }
    return count;
}

int visible_gpus() {
    int visible = 0;
    const Status status = ASHLAR_GPU_API(GetDeviceCount)(&visible);
    if (status != success || visible == 0)
        fail("this program was built for {} but finds no GPU ({}); run it on a GPU node, or build the cpu preset",
             backend_name, text_of(status));
    return visible;
}

// An NVIDIA multiprocessor has room for several blocks that take all they may. An AMD compute unit has little more than
// one block may take, and a block puts only one wavefront on each of its SIMDs, so there a tile leaves half for
// another.
std::size_t usual_tile_scratch([[maybe_unused]] const Properties& properties) {
#if ASHLAR_NVCC
    return shared_memory_bytes;
#else
    return std::min(shared_memory_bytes, properties.maxSharedMemoryPerMultiProcessor / 2);
#endif
}

__global__ void report_wavefront_width(int* width) { *width = warpSize; }

bool is_mapped(const void* address) {
    const auto page = std::uintptr_t(sysconf(_SC_PAGESIZE));
    const char* start = static_cast<const char*>(address) - reinterpret_cast<std::uintptr_t>(address) % page;
    return msync(const_cast<char*>(start), 1, MS_ASYNC) == 0;
}

// Managed memory does not count: on AMD GPUs, hardware atomics may not work on it.
bool is_on_a_gpu(const PointerAttributes& attributes) {
#if ASHLAR_CUDA
    return attributes.type == cudaMemoryTypeDevice;
#elif HIP_VERSION_MAJOR >= 6
    return attributes.type == hipMemoryTypeDevice && attributes.isManaged == 0;
#else
    return attributes.memoryType == hipMemoryTypeDevice && attributes.isManaged == 0;
#endif
}

// AMD code runs only on the very architecture that it names, unless it is generic or SPIR-V.
bool may_suit(const std::string& architecture) {
    const std::string_view targets = gpu_targets;
    const auto names = [&](std::string_view part) { return targets.find(part) != std::string_view::npos; };
    return ASHLAR_NVCC || names(architecture) || names("generic") || !names("gfx");
}

[[noreturn]] void refuse_architecture(const DeviceFacts& facts, const char* evidence) {
    fail("this program was built for the GPU architecture {}, and cannot run on this {} ({}); configure with -D{}={}",
         gpu_targets, facts.name, evidence, target_option, facts.architecture);
}

}  // namespace

int choose_gpu(int rank_on_node, bool keep_current) {
    int gpu = rank_on_node % visible_gpus();
    if (keep_current) ASHLAR_GPU_CALL(GetDevice, &gpu);
    ASHLAR_GPU_CALL(SetDevice, gpu);
    return gpu;
}

DeviceFacts describe_gpu(int gpu, int ranks_on_node) {
    Properties properties{};
    ASHLAR_GPU_CALL(GetDeviceProperties, &properties, gpu);
    std::array<char, 64> address{};
    ASHLAR_GPU_CALL(DeviceGetPCIBusId, address.data(), int(address.size()), gpu);
    // A rank bound to its GPU sees only that one, so sharing can be told only where several are visible.
    const int visible = visible_gpus();
    return {.name = properties.name,
            .workers = properties.multiProcessorCount,
            .memory_bytes = properties.totalGlobalMem / (visible > 1 ? (ranks_on_node + visible - 1) / visible : 1),
            .tile_scratch_bytes = tile_scratch_budget(usual_tile_scratch(properties)),
            .architecture = architecture_of(properties),
            .bus_address = address.data(),
            .wavefront_width = properties.warpSize,
            .gpus_on_node = std::max(visible, gpus_known_to_driver()),
            // HIP takes fewer than 2^32 threads in a launch.
            .most_blocks = std::min(1 << 23, properties.maxGridSize[0]),
            .visible_gpus = visible,
            .gpu_number = gpu};
}

void require_runnable_build(const DeviceFacts& facts) {
    // By name first, because AMD's runtime may crash on a launch that it has no code for.
    if (!may_suit(facts.architecture)) refuse_architecture(facts, facts.architecture.c_str());
    int* slot = nullptr;
    int width = 0;
    ASHLAR_GPU_CALL(Malloc, reinterpret_cast<void**>(&slot), sizeof width);
    void* arguments[] = {static_cast<void*>(&slot)};
    Status status = ASHLAR_GPU_API(LaunchKernel)(reinterpret_cast<const void*>(report_wavefront_width), dim3(1),
                                                 dim3(1), arguments, 0, nullptr);
    if (status == success) status = ASHLAR_GPU_API(Memcpy)(&width, slot, sizeof width, ASHLAR_GPU_API(MemcpyDefault));
    ignore(ASHLAR_GPU_API(Free)(slot));

    if (!succeeded(status)) refuse_architecture(facts, text_of(status));
    if (width != facts.wavefront_width)
        fail(
            "this program was built for wavefronts of {} threads, but this {} has {}; build it for {} with no "
            "-mwavefrontsize64 or -mno-wavefrontsize64",
            width, facts.name, facts.wavefront_width, facts.architecture);
}

void require_usable_stream(Stream stream) {
    // The handles 0 to 2 name the default streams.
    if (reinterpret_cast<std::uintptr_t>(stream) <= 2)
        fail("the stream given to Ashlar is null or a default stream; create one, or let Ashlar make its own");
    // CUDA and ROCm 7 follow a handle without looking, so one that points nowhere must not reach them.
    unsigned flags = 0;
    if (!is_mapped(stream) || !succeeded(ASHLAR_GPU_API(StreamGetFlags)(stream, &flags))) {
        const auto address = reinterpret_cast<std::intptr_t>(stream);
        if (address >> 32 == 0 || address >> 32 == -1)
            fail("the stream given to Ashlar is uninitialised or was truncated to 32 bits; keep it in a pointer");
        fail("the stream given to Ashlar is uninitialised or destroyed; create it first");
    }
    // Not every version can be asked for a stream's GPU, but all refuse to record another GPU's event in it.
    ASHLAR_GPU_API(Event_t) event = nullptr;
    ASHLAR_GPU_CALL(EventCreate, &event);
    const Status status = ASHLAR_GPU_API(EventRecord)(event, stream);
    ignore(ASHLAR_GPU_API(EventDestroy)(event));
    if (!succeeded(status))
        fail("the stream given to Ashlar is not one of the current GPU ({}); make its GPU current first",
             text_of(status));
}

void require_gpu_memory(const void* address, int gpu) {
    PointerAttributes attributes{};
    // Some versions describe host memory, and others fail on it.
    const bool known = succeeded(ASHLAR_GPU_API(PointerGetAttributes)(&attributes, address));
    if (!known || !is_on_a_gpu(attributes))
        fail(
            "the address {} was given as device memory, but is host memory, managed memory, or past the end of its "
            "allocation; copy the values into a DeviceArray",
            address);
    if (attributes.device != gpu)
        fail("the address {} is memory of GPU {}, but this runtime uses GPU {}; allocate it there", address,
             attributes.device, gpu);
}

}  // namespace ashlar::detail::inline device
