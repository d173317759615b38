#pragma once

// Private to this layer.

#include <map>
#include <memory>
#include <vector>

#include "ashlar/device/launch/kernel_launch.hpp"

namespace ashlar::detail::inline device {

/// Launches a kernel at once, and returns the status. That is the launch's own, because the runtime's last error cannot
/// be trusted: ROCm 6 clears it in any call that succeeds, and CUDA and ROCm 7 keep one that the program has dealt
/// with.
[[nodiscard]] int launch_now(void* stream, const KernelLaunch& launch);

/// Whether to use a LaunchQueue: what ASHLAR_GRAPHS in the environment says, or else the default for this GPU. Throws
/// if that is neither 0 nor 1.
bool wants_graphs();

/// Holds launches back, and gives them to the GPU together. Once a sequence of kernels has come a few times, it becomes
/// a graph, of which later launches only replace the arguments. That takes a fifth of the host's time, and small
/// kernels follow each other three times as fast.
class LaunchQueue {
public:
    explicit LaunchQueue(void* stream);
    LaunchQueue(const LaunchQueue&) = delete;
    LaunchQueue& operator=(const LaunchQueue&) = delete;
    ~LaunchQueue();

    /// Copies the arguments.
    void add(const KernelLaunch& launch);
    [[nodiscard]] std::size_t size() const { return waiting_.launches.size(); }
    /// Empties the queue, and returns the status.
    [[nodiscard]] int submit();

private:
    struct Sequence {
        struct Launch {
            LaunchShape shape;
            bool starts_early;
            std::size_t first_argument;
            std::size_t argument_count;
        };
        std::vector<const void*> kernels;
        std::vector<Launch> launches;
        std::vector<std::size_t> argument_starts{0};  // in `bytes`, and their end
        std::vector<std::byte> bytes;

        /// Calls `use(KernelLaunch)`.
        template <class Use>
        int with_launch(std::size_t n, const Use& use) const;
        /// For a sequence of the same kernels.
        [[nodiscard]] bool has_same_launch(std::size_t n, const Sequence& other) const;
        void clear();
    };
    class Graph;
    struct Known {
        int times_seen = 0;
        std::unique_ptr<Graph> graph;
    };

    int launch_waiting();

    void* stream_;
    Sequence waiting_;
    std::map<std::vector<const void*>, Known> known_;
};

}  // namespace ashlar::detail::inline device
