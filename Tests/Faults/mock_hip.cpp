// A stand-in for the HIP runtime, to preload where there is no AMD GPU. Its memory is the host's, and it runs no
// kernels. MOCK_GPU in the environment says what is wrong with it.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>

#include <hip/hip_runtime_api.h>

namespace {

bool gpu_is(std::string_view kind) { return std::getenv("MOCK_GPU") == kind; }

// provoke.cpp launches the start-up probe, two kernels that check the initial state, one that poisons the new state,
// 'guarded', and then 'culprit'.
constexpr int culprit = 6;
int launches = 0;
bool is_probe = false;
int own_handle = 0;
hipError_t last_error = hipSuccess;

template <class Handle>
hipError_t create(Handle* handle) {
    *handle = reinterpret_cast<Handle>(&own_handle);
    return hipSuccess;
}

template <class T>
hipError_t answer(T* place, T value) {
    *place = value;
    return hipSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

hipError_t hipGetDeviceCount(int* count) { return answer(count, 2); }
hipError_t hipGetDevice(int* gpu) { return answer(gpu, 0); }
hipError_t hipSetDevice(int) { return hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
    std::strcpy(properties->name, "Mock GPU");
    std::strcpy(properties->gcnArchName, gpu_is("other architecture") ? "gfx1100" : "gfx90a:sramecc+:xnack-");
    properties->warpSize = gpu_is("narrow") ? 32 : 64;
    properties->multiProcessorCount = 4;
    properties->totalGlobalMem = std::size_t{1} << 32;
    return hipSuccess;
}

// Every rank is given the same one of the two GPUs.
hipError_t hipDeviceGetPCIBusId(char* text, int length, int) {
    std::snprintf(text, length, "0000:c1:00.0");
    return hipSuccess;
}

hipError_t hipMalloc(void** block, std::size_t bytes) { return answer(block, std::calloc(bytes, 1)); }
hipError_t hipHostMalloc(void** block, std::size_t bytes, unsigned) { return hipMalloc(block, bytes); }
hipError_t hipFree(void* block) {
    std::free(block);
    return hipSuccess;
}
hipError_t hipHostFree(void* block) { return hipFree(block); }

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind) {
    std::memcpy(to, from, bytes);
    return hipSuccess;
}
hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind, hipStream_t) {
    return hipMemcpy(to, from, bytes, kind);
}
hipError_t hipMemsetAsync(void* block, int value, std::size_t bytes, hipStream_t) {
    std::memset(block, value, bytes);
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void*) {
#if HIP_VERSION_MAJOR >= 6
    attributes->type = hipMemoryTypeDevice;
#else
    attributes->memoryType = hipMemoryTypeDevice;
#endif
    attributes->isManaged = gpu_is("manages memory") ? 1 : 0;
    return answer(&attributes->device, 1);
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return create(stream); }
hipError_t hipStreamGetFlags(hipStream_t, unsigned* flags) { return answer(flags, 0U); }
hipError_t hipStreamDestroy(hipStream_t) { return hipSuccess; }
hipError_t hipEventCreate(hipEvent_t* event) { return create(event); }
hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t stream) {
    return static_cast<void*>(stream) == &own_handle ? hipSuccess : hipErrorInvalidHandle;
}

hipError_t hipStreamSynchronize(hipStream_t) {
    if (launches < culprit) return hipSuccess;
    if (gpu_is("aborts")) std::thread(std::abort).join();
    return gpu_is("faults") ? hipErrorIllegalAddress : hipSuccess;
}

hipError_t __hipPushCallConfiguration(dim3, dim3 threads, std::size_t, hipStream_t) {
    return answer(&is_probe, threads.x == 1);
}
hipError_t __hipPopCallConfiguration(dim3*, dim3*, std::size_t*, hipStream_t*) { return hipSuccess; }

hipError_t hipLaunchKernel(const void*, dim3, dim3, void** arguments, std::size_t, hipStream_t) {
    if (gpu_is("other architecture")) std::abort();
    if (gpu_is("other features")) return last_error = hipErrorNoBinaryForGpu;
    ++launches;
    return is_probe ? answer(*static_cast<int**>(arguments[0]), 64) : hipSuccess;
}

hipError_t hipGetLastError() {
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char* hipGetErrorString(hipError_t error) { return hipGetErrorName(error); }
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
