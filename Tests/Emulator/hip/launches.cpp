// HIP's calls that launch a kernel.

#include "hip/modules.hpp"
#include "hip/stream.hpp"
#include "kernel/dispatch.hpp"
#include "kernel/launch_log.hpp"
#include "settings.hpp"

using namespace emulator;

namespace {

// What stood between <<< and >>>.
struct Configuration {
    dim3 blocks;
    dim3 threads;
    std::size_t lds_bytes = 0;
    hipStream_t stream = nullptr;
};

std::vector<Configuration>& configurations() {
    thread_local std::vector<Configuration> stack;
    return stack;
}

void require_possible(const Launch& launch) {
    const Kernel& kernel = *launch.kernel;
    const std::string& unwanted = settings().refuse;
    if (!unwanted.empty() && kernel.name.find(unwanted) != std::string::npos) refuse(hipErrorInvalidDeviceFunction);

    if (product(launch.blocks) == 0 || product(launch.threads) == 0 ||
        product(launch.threads) > most_threads_in_block || launch.blocks[0] > uint32_t(settings().most_blocks))
        refuse(hipErrorInvalidConfiguration);
    for (int axis = 0; axis < 3; ++axis)
        if (uint64_t{launch.blocks[axis]} * launch.threads[axis] > UINT32_MAX) refuse(hipErrorInvalidConfiguration);
    if (product(launch.threads) > kernel.metadata.most_threads) refuse(hipErrorLaunchFailure);
    if (launch.lds_bytes() > most_lds_bytes) refuse(hipErrorInvalidValue);
}

}  // namespace

hipError_t __hipPushCallConfiguration(dim3 blocks, dim3 threads, std::size_t lds_bytes, hipStream_t stream) {
    return call([&] { configurations().push_back({blocks, threads, lds_bytes, stream}); });
}

hipError_t __hipPopCallConfiguration(dim3* blocks, dim3* threads, std::size_t* lds_bytes, hipStream_t* stream) {
    return call([&] {
        const Configuration last = configurations().back();
        configurations().pop_back();
        *blocks = last.blocks;
        *threads = last.threads;
        *lds_bytes = last.lds_bytes;
        *stream = last.stream;
    });
}

hipError_t hipLaunchKernel(const void* handle, dim3 blocks, dim3 threads, void** arguments, std::size_t lds_bytes,
                           hipStream_t stream) {
    return call([&] {
        Launch launch{
            &registered_kernel(handle), {blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}, lds_bytes};
        require_possible(launch);
        launch.take_arguments(arguments);
        log_launch(launch);
        Stream::of(stream).add([queued = std::move(launch)]() mutable { dispatch(queued); });
    });
}
