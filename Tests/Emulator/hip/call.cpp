#include "hip/call.hpp"

#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "settings.hpp"

namespace emulator {
namespace {

struct Refusal {
    hipError_t status;
};

struct Process {
    std::mutex mutex;
    bool has_faulted = false;
};

hipError_t& last_error() {
    thread_local hipError_t status = hipSuccess;
    return status;
}

hipError_t status_of(const std::function<void()>& body) {
    Process& process = the<Process>();
    const std::scoped_lock lock(process.mutex);
    try {
        if (!process.has_faulted) body();
    } catch (const Refusal& refusal) {
        return refusal.status;
    } catch (const Fault& cause) {
        fmt::print(stderr, "emulator: {}\n", cause.what());
        // AMD's runtime aborts from a thread of its own, so a handler cannot count on being in the program's.
        if (settings().abort) std::thread(std::abort).join();
        process.has_faulted = true;
    }
    return process.has_faulted ? hipErrorIllegalAddress : hipSuccess;
}

}  // namespace

void refuse(hipError_t status) { throw Refusal{status}; }

hipError_t call(const std::function<void()>& body) {
    const hipError_t status = status_of(body);
    // Before ROCm 7 the "last error" is the status of the last call, even if that was success.
    if (status != hipSuccess || settings().rocm < 7) last_error() = status;
    return status;
}

int& current_gpu() {
    thread_local int gpu = 0;
    return gpu;
}

}  // namespace emulator

hipError_t hipGetLastError() { return std::exchange(emulator::last_error(), hipSuccess); }
hipError_t hipPeekAtLastError() { return emulator::last_error(); }

const char* hipGetErrorName(hipError_t hip_error) {
#define EMULATOR_NAME(status) \
    case status: return #status
    switch (hip_error) {
        EMULATOR_NAME(hipSuccess);
        EMULATOR_NAME(hipErrorIllegalAddress);
        EMULATOR_NAME(hipErrorInvalidConfiguration);
        EMULATOR_NAME(hipErrorInvalidDevice);
        EMULATOR_NAME(hipErrorInvalidDeviceFunction);
        EMULATOR_NAME(hipErrorInvalidHandle);
        EMULATOR_NAME(hipErrorInvalidSymbol);
        EMULATOR_NAME(hipErrorInvalidValue);
        EMULATOR_NAME(hipErrorLaunchFailure);
        EMULATOR_NAME(hipErrorNoBinaryForGpu);
        EMULATOR_NAME(hipErrorNotReady);
        EMULATOR_NAME(hipErrorOutOfMemory);
        default: return "hipErrorUnknown";
    }
#undef EMULATOR_NAME
}

const char* hipGetErrorString(hipError_t status) { return hipGetErrorName(status); }
