#include <vector>

#include "ashlar/base/fail.hpp"
#include "ashlar/device/backend.hpp"
#include "ashlar/device/gpu_runtime.hpp"

#if ASHLAR_CUDA
#include <nvtx3/nvToolsExt.h>
#elif defined(ASHLAR_ROCTX)
#include <roctracer/roctx.h>
#endif

#define ASHLAR_GPU_CALL(name, ...) check(ASHLAR_GPU_API(name)(__VA_ARGS__), #name)

namespace ashlar::detail {
namespace {

using Status = ASHLAR_GPU_API(Error_t);
constexpr Status success = ASHLAR_GPU_API(Success);

#if ASHLAR_CUDA
using Properties = cudaDeviceProp;
constexpr Status exhausted = cudaErrorMemoryAllocation;
Status reserve_pinned(void** block, std::size_t bytes) { return cudaHostAlloc(block, bytes, cudaHostAllocDefault); }
Status free_pinned(void* block) { return cudaFreeHost(block); }
void push_range(const char* label) { nvtxRangePushA(label); }
void pop_range() { nvtxRangePop(); }
#else
using Properties = hipDeviceProp_t;
constexpr Status exhausted = hipErrorOutOfMemory;
Status reserve_pinned(void** block, std::size_t bytes) { return hipHostMalloc(block, bytes, hipHostMallocDefault); }
Status free_pinned(void* block) { return hipHostFree(block); }
#ifdef ASHLAR_ROCTX
void push_range(const char* label) { roctxRangePushA(label); }
void pop_range() { roctxRangePop(); }
#else
void push_range(const char* /*label*/) {}
void pop_range() {}
#endif
#endif

void check(Status status, const char* call) {
    if (status != success)
        fail("the {} call {} failed: {}", backend_name, call, ASHLAR_GPU_API(GetErrorString)(status));
}

// For clean-up, which may run after a fault or, for a static object, after the GPU runtime has shut down.
void ignore(Status /*status*/) {}

}  // namespace

struct Backend::State {
    ASHLAR_GPU_API(Stream_t) stream = nullptr;
    std::vector<ASHLAR_GPU_API(Event_t)> events;
    std::size_t marks = 0;
};

Backend::Backend(int rank_on_node, int ranks_on_node) : state_(std::make_unique<State>()) {
    int visible = 0;
    const Status status = ASHLAR_GPU_API(GetDeviceCount)(&visible);
    if (status != success || visible == 0)
        fail("this program was built for {} but finds no GPU ({}); run it on a GPU node, or build the cpu preset",
             backend_name, ASHLAR_GPU_API(GetErrorString)(status));
    const int ordinal = rank_on_node % visible;
    ASHLAR_GPU_CALL(SetDevice, ordinal);
    Properties properties{};
    ASHLAR_GPU_CALL(GetDeviceProperties, &properties, ordinal);
    ASHLAR_GPU_CALL(StreamCreateWithFlags, &state_->stream, ASHLAR_GPU_API(StreamNonBlocking));
    facts_.name = properties.name;
    facts_.workers = properties.multiProcessorCount;
    // A rank bound to its GPU sees only that one, so sharing can be told only where several are visible.
    facts_.memory_bytes = properties.totalGlobalMem / (visible > 1 ? (ranks_on_node + visible - 1) / visible : 1);
}

Backend::~Backend() {
    for (auto* event : state_->events) ignore(ASHLAR_GPU_API(EventDestroy)(event));
    ignore(ASHLAR_GPU_API(StreamDestroy)(state_->stream));
}

void* Backend::stream() const { return state_->stream; }

void* Backend::reserve(Memory kind, std::size_t bytes) {
    void* block = nullptr;
    const Status status = kind == Memory::host ? reserve_pinned(&block, bytes) : ASHLAR_GPU_API(Malloc)(&block, bytes);
    if (status == exhausted) {
        ignore(ASHLAR_GPU_API(GetLastError)());
        return nullptr;
    }
    check(status, "Malloc");
    return block;
}

void Backend::give_back(Memory kind, void* block) noexcept {
    ignore(ASHLAR_GPU_API(StreamSynchronize)(state_->stream));
    ignore(kind == Memory::host ? free_pinned(block) : ASHLAR_GPU_API(Free)(block));
}

void Backend::copy(void* to, const void* from, std::size_t bytes) {
    ASHLAR_GPU_CALL(MemcpyAsync, to, from, bytes, ASHLAR_GPU_API(MemcpyDefault), state_->stream);
}

void Backend::zero(void* block, std::size_t bytes) { ASHLAR_GPU_CALL(MemsetAsync, block, 0, bytes, state_->stream); }

void Backend::wait() { ASHLAR_GPU_CALL(StreamSynchronize, state_->stream); }

void Backend::begin_kernel(const char* label) { push_range(label); }

void Backend::end_kernel(const char* label) {
    pop_range();
    const Status status = ASHLAR_GPU_API(GetLastError)();
    if (status != success) fail("kernel '{}' could not be launched: {}", label, ASHLAR_GPU_API(GetErrorString)(status));
}

int Backend::mark() {
    if (state_->marks == state_->events.size()) ASHLAR_GPU_CALL(EventCreate, &state_->events.emplace_back());
    ASHLAR_GPU_CALL(EventRecord, state_->events[state_->marks], state_->stream);
    return int(state_->marks++);
}

double Backend::seconds_between(int earlier, int later) {
    float milliseconds = 0;
    ASHLAR_GPU_CALL(EventSynchronize, state_->events[later]);
    ASHLAR_GPU_CALL(EventElapsedTime, &milliseconds, state_->events[earlier], state_->events[later]);
    return 1e-3 * milliseconds;
}

void Backend::forget_marks() { state_->marks = 0; }

}  // namespace ashlar::detail
