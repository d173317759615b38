#pragma once

// The few services that differ between CPU and GPU. Private to this layer.

#include <cstddef>
#include <memory>
#include <string>

#include "ashlar/device/backend/device.hpp"
#include "ashlar/device/diagnostics/kernel_log.hpp"
#include "ashlar/device/launch/kernel_launch.hpp"

namespace ashlar::detail::inline device {

class Backend {
public:
    /// Picks this rank's share of the node: one of its GPUs, or some of its cores. With the caller's `stream`
    /// comes the caller's current GPU.
    Backend(int rank_on_node, int ranks_on_node, void* const* stream);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    /// With all work so far on it.
    [[nodiscard]] void* stream() const;

    /// Null when the memory is exhausted.
    void* reserve(Memory kind, std::size_t bytes);
    void give_back(Memory kind, void* block) noexcept;
    void require_own_memory(const void* address) const;

    // Ordered on the stream. Host memory given to `copy` is of the kind `Memory::host`.
    void copy(void* to, const void* from, std::size_t bytes);
    void zero(void* block, std::size_t bytes);
    /// Copies a few aligned words, and leaves zeros in their place.
    void collect(void* to, void* from, std::size_t bytes);
    /// Throws, naming `label`, if it is refused.
    void launch(const KernelLaunch& launch, const char* label);
    void wait();

    /// While a batch is open, that work may be held back until `submit`, which the closing of the outermost calls.
    void open_batch();
    void close_batch();
    void submit() const;
    /// The same, unless only small copies are held back.
    void submit_kernels() const;

    /// Opens and closes a range for external profilers.
    void begin_kernel(const char* label);
    void end_kernel() noexcept;
    [[nodiscard]] const KernelLog& kernel_log() const { return suspects_; }

    /// Marks the stream's present position; `seconds_between` waits until the later mark is reached.
    int mark();
    double seconds_between(int earlier, int later);
    void forget_marks();

private:
    void check(int status, std::string_view call) const;
    void make_current() const;
    void hold_or_launch(const KernelLaunch& launch, const char* label) const;
    void launch_small_copies() const;
    /// Returns false unless the copy could join others in one launch.
    bool hold_copy(void* to, const void* from, std::size_t bytes);

    struct State;
    std::unique_ptr<State> state_;
    DeviceFacts facts_;
    KernelLog suspects_;
};

}  // namespace ashlar::detail::inline device
