#include "ashlar/device/backend/launch_queue.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/backend/gpu_calls.hpp"

namespace ashlar::detail::inline device {

// HIP on NVIDIA's GPUs does not pass on the attribute for an early start, so there these calls are CUDA's own.
#if ASHLAR_NVCC
#define ASHLAR_LAUNCH_API(name) cuda##name
#else
#define ASHLAR_LAUNCH_API(name) hip##name
#endif

namespace {

using LaunchStream = ASHLAR_LAUNCH_API(Stream_t);
using Addresses = std::array<void*, KernelLaunch::most_arguments>;

Addresses addresses_of(const KernelLaunch& launch) {
    Addresses addresses{};
    std::ranges::transform(launch.arguments, addresses.begin(),
                           [](const KernelArgument& argument) { return const_cast<void*>(argument.address); });
    return addresses;
}

// Calls `use` with the launch as the node of a graph.
template <class Use>
int with_node(const KernelLaunch& launch, const Use& use) {
    Addresses addresses = addresses_of(launch);
    ASHLAR_LAUNCH_API(KernelNodeParams) node{};
    node.func = const_cast<void*>(launch.kernel);
    node.gridDim = dim3(launch.shape.blocks, launch.shape.layers);
    node.blockDim = dim3(launch.shape.threads);
    node.sharedMemBytes = unsigned(launch.shape.scratch_bytes);
    node.kernelParams = addresses.data();
    return int(use(&node));
}

}  // namespace

int launch_now(void* stream, const KernelLaunch& launch) {
    Addresses addresses = addresses_of(launch);
    const auto [blocks, threads, scratch_bytes, layers] = launch.shape;
#if ASHLAR_NVCC
    cudaLaunchAttribute early_start{};
    early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early_start.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration{dim3(blocks, layers), dim3(threads),
                                           scratch_bytes,        static_cast<LaunchStream>(stream),
                                           &early_start,         launch.starts_early ? 1U : 0U};
    return cudaLaunchKernelExC(&configuration, launch.kernel, addresses.data());
#else
    return hipLaunchKernel(launch.kernel, dim3(blocks, layers), dim3(threads), addresses.data(), scratch_bytes,
                           static_cast<LaunchStream>(stream));
#endif
}

bool wants_graphs() {
    const char* setting = std::getenv("ASHLAR_GRAPHS");
    const std::string_view text = setting != nullptr ? setting : "";
    if (text == "0" || text == "1") return text == "1";
    if (!text.empty()) fail("ASHLAR_GRAPHS is '{}'; set it to 0 or 1, or unset it", text);
    // They have not been timed on AMD's GPUs. NVIDIA's profilers set that variable, and could not match a graph's
    // kernels with their labels.
    return ASHLAR_NVCC && std::getenv("NVTX_INJECTION64_PATH") == nullptr;
}

template <class Use>
int LaunchQueue::Sequence::with_launch(std::size_t n, const Use& use) const {
    const Launch& launch = launches[n];
    std::array<KernelArgument, KernelLaunch::most_arguments> arguments{};
    for (std::size_t m = 0; m < launch.argument_count; ++m) {
        const std::size_t* start = &argument_starts[launch.first_argument + m];
        arguments[m] = {bytes.data() + start[0], start[1] - start[0]};
    }
    return use(KernelLaunch{kernels[n], launch.shape, launch.starts_early, {arguments.data(), launch.argument_count}});
}

bool LaunchQueue::Sequence::has_same_launch(std::size_t n, const Sequence& other) const {
    const Launch& launch = launches[n];
    const std::size_t first = argument_starts[launch.first_argument];
    const std::size_t end = argument_starts[launch.first_argument + launch.argument_count];
    return launch.shape == other.launches[n].shape &&
           std::equal(bytes.data() + first, bytes.data() + end, other.bytes.data() + first);
}

void LaunchQueue::Sequence::clear() {
    kernels.clear();
    launches.clear();
    argument_starts.assign(1, 0);
    bytes.clear();
}

// A chain of kernels. Its members return a status, and after a failure it is of no further use.
class LaunchQueue::Graph {
public:
    Graph() = default;
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;
    ~Graph() {
        if (executable_ != nullptr) ignore(Status(ASHLAR_LAUNCH_API(GraphExecDestroy)(executable_)));
        if (graph_ != nullptr) ignore(Status(ASHLAR_LAUNCH_API(GraphDestroy)(graph_)));
    }

    // Earlier launches that are still under way keep their own arguments.
    int launch(const Sequence& sequence, void* stream) {
        const int status = executable_ == nullptr ? build(sequence) : update(sequence);
        if (status != 0) return status;
        latest_ = sequence;
        return ASHLAR_LAUNCH_API(GraphLaunch)(executable_, static_cast<LaunchStream>(stream));
    }

private:
    using Node = ASHLAR_LAUNCH_API(GraphNode_t);

    int append(const KernelLaunch& launch) {
        Node& node = nodes_.emplace_back();
        const Node* const before = nodes_.size() > 1 ? &node - 1 : nullptr;
        const auto add_after = [&](const Node* other) {
            return with_node(launch, [&](const auto* parameters) {
                return ASHLAR_LAUNCH_API(GraphAddKernelNode)(&node, graph_, other, other != nullptr ? 1 : 0,
                                                             parameters);
            });
        };
#if ASHLAR_NVCC && CUDART_VERSION >= 13000
        if (launch.starts_early && before != nullptr) {
            cudaGraphEdgeData early_start{};
            early_start.from_port = cudaGraphKernelNodePortProgrammatic;
            early_start.type = cudaGraphDependencyTypeProgrammatic;
            const int status = add_after(nullptr);
            return status != 0 ? status : int((cudaGraphAddDependencies)(graph_, before, &node, &early_start, 1));
        }
#endif
        return add_after(before);
    }

    int build(const Sequence& sequence) {
        int status = ASHLAR_LAUNCH_API(GraphCreate)(&graph_, 0);
        for (std::size_t n = 0; n < sequence.launches.size() && status == 0; ++n)
            status = sequence.with_launch(n, [&](const KernelLaunch& launch) { return append(launch); });
        return status != 0 ? status : int(ASHLAR_LAUNCH_API(GraphInstantiateWithFlags)(&executable_, graph_, 0));
    }

    int update(const Sequence& sequence) {
        int status = 0;
        for (std::size_t n = 0; n < nodes_.size() && status == 0; ++n) {
            if (sequence.has_same_launch(n, latest_)) continue;
            status = sequence.with_launch(n, [&](const KernelLaunch& launch) {
                return with_node(launch, [&](const auto* parameters) {
                    return ASHLAR_LAUNCH_API(GraphExecKernelNodeSetParams)(executable_, nodes_[n], parameters);
                });
            });
        }
        return status;
    }

    ASHLAR_LAUNCH_API(Graph_t) graph_ = nullptr;
    ASHLAR_LAUNCH_API(GraphExec_t) executable_ = nullptr;
    std::vector<Node> nodes_;
    Sequence latest_;
};

#undef ASHLAR_LAUNCH_API

LaunchQueue::LaunchQueue(void* stream) : stream_(stream) {}
LaunchQueue::~LaunchQueue() = default;

void LaunchQueue::add(const KernelLaunch& launch) {
    waiting_.kernels.push_back(launch.kernel);
    waiting_.launches.push_back(
        {launch.shape, launch.starts_early, waiting_.argument_starts.size() - 1, launch.arguments.size()});
    for (const KernelArgument& argument : launch.arguments) {
        const auto* first = static_cast<const std::byte*>(argument.address);
        waiting_.bytes.insert(waiting_.bytes.end(), first, first + argument.bytes);
        waiting_.argument_starts.push_back(waiting_.bytes.size());
    }
}

int LaunchQueue::submit() {
    const int status = launch_waiting();
    waiting_.clear();
    return status;
}

int LaunchQueue::launch_waiting() {
    // Building a graph costs as much as it then saves in so many launches.
    constexpr int times_before_graph = 2;
    constexpr std::size_t shortest_graph = 4;
    constexpr std::size_t most_sequences = 2048;

    if (size() >= shortest_graph) {
        if (known_.size() == most_sequences) known_.clear();
        Known& known = known_[waiting_.kernels];
        if (known.times_seen == times_before_graph) {
            if (!known.graph) known.graph = std::make_unique<Graph>();
            const int status = known.graph->launch(waiting_, stream_);
            if (status != 0) known = {};
            return status;
        }
        ++known.times_seen;
    }
    int status = 0;
    for (std::size_t n = 0; n < size() && status == 0; ++n)
        status = waiting_.with_launch(n, [&](const KernelLaunch& launch) { return launch_now(stream_, launch); });
    return status;
}

}  // namespace ashlar::detail::inline device
