#pragma once

// The few services that differ between CPU and GPU. Private to this layer.

#include <cstddef>
#include <memory>
#include <string>

#include "ashlar/device/backend/device.hpp"
#include "ashlar/device/diagnostics/kernel_log.hpp"

namespace ashlar::detail::inline device {

class Backend {
public:
    /// Picks this rank's share of the node: one of its GPUs, or some of its cores. With the caller's `stream`
    /// comes the caller's current GPU.
    Backend(int rank_on_node, int ranks_on_node, std::optional<void*> stream);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] void* stream() const;

    /// Null when the memory is exhausted.
    void* reserve(Memory kind, std::size_t bytes);
    void give_back(Memory kind, void* block) noexcept;
    void require_own_memory(const void* address) const;

    // Ordered on the stream. Host memory given to `copy` is of the kind `Memory::host`.
    void copy(void* to, const void* from, std::size_t bytes);
    void zero(void* block, std::size_t bytes);
    void wait();

    /// Opens and closes a range for external profilers.
    void begin_kernel(const char* label);
    void end_kernel() noexcept;
    /// Throws unless `status`, which a launch of the kernel `label` returned, is success.
    void check_launch(int status, const char* label) const;
    [[nodiscard]] const KernelLog& kernel_log() const { return suspects_; }

    /// Marks the stream's present position; `seconds_between` waits until the later mark is reached.
    int mark();
    double seconds_between(int earlier, int later);
    void forget_marks();

private:
    void check(int status, std::string_view call) const;
    void make_current() const;

    struct State;
    std::unique_ptr<State> state_;
    DeviceFacts facts_;
    KernelLog suspects_;
};

}  // namespace ashlar::detail::inline device
