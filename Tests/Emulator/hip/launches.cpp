// HIP's calls that launch a kernel, by itself or in a graph.

#include <bit>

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

Launch make_launch(const void* handle, dim3 blocks, dim3 threads, void** arguments, std::size_t lds_bytes) {
    Launch launch{
        &registered_kernel(handle), {blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}, lds_bytes};
    require_possible(launch);
    launch.take_arguments(arguments);
    return launch;
}

Launch make_launch(const hipKernelNodeParams& node) {
    return make_launch(node.func, node.gridDim, node.blockDim, node.kernelParams, node.sharedMemBytes);
}

void enqueue(Launch launch, hipStream_t stream) {
    log_launch(launch);
    Stream::of(stream).add([queued = std::move(launch)]() mutable { dispatch(queued); });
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
    return call([&] { enqueue(make_launch(handle, blocks, threads, arguments, lds_bytes), stream); });
}

// Only chains of kernels can be made. A node's handle is its number, from 1.
struct ihipGraph {
    std::vector<Launch> launches;
};

struct hipGraphExec : ihipGraph {};

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned /*flags*/) {
    return call([&] { *graph = new ihipGraph; });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    return call([&] { delete graph; });
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* earlier,
                                 std::size_t earlier_count, const hipKernelNodeParams* parameters) {
    return call([&] {
        const std::size_t follows = earlier_count == 1 ? std::bit_cast<std::size_t>(*earlier) : 0;
        if (earlier_count > 1 || follows != graph->launches.size()) refuse(hipErrorNotSupported);
        graph->launches.push_back(make_launch(*parameters));
        *node = std::bit_cast<hipGraphNode_t>(graph->launches.size());
    });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph, unsigned long long /*flags*/) {
    return call([&] { *executable = new hipGraphExec{*graph}; });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    return call([&] { delete executable; });
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                           const hipKernelNodeParams* parameters) {
    return call([&] { executable->launches.at(std::bit_cast<std::size_t>(node) - 1) = make_launch(*parameters); });
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    return call([&] {
        for (const Launch& launch : executable->launches) enqueue(launch, stream);
    });
}
