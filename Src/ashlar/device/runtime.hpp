#pragma once

#include "ashlar/base/support/shared.hpp"
#include "ashlar/comm/communicator.hpp"
#include "ashlar/device/backend/device.hpp"

namespace ashlar {

/// The ranks and this rank's device. A cheap handle, which every object made with it keeps a copy of, so nothing
/// can outlive what it needs. There is no other start-up or shut-down, and several can exist in turn or at once.
/// Call Ashlar from one thread at a time; a call that uses the GPU makes it the current one of that thread.
class Runtime {
public:
    /// Chooses this rank's device. If any rank finds none that suits the build, all throw. Collective.
    explicit Runtime(const Communicator& ranks = Communicator::world()) : Runtime(ranks, nullptr) {}
    /// Runs on the caller's current GPU, and orders all work on the caller's hipStream_t or cudaStream_t, which must
    /// outlive everything made with the runtime. Throws unless it is a live stream of that GPU, and in a build for the
    /// CPU. Collective.
    static Runtime on_stream(const Communicator& ranks, void* stream) { return {ranks, &stream}; }

    [[nodiscard]] const Communicator& ranks() const { return state_->ranks; }
    [[nodiscard]] const DeviceFacts& device_facts() const { return device().facts(); }
    [[nodiscard]] MemoryUse memory_use() const { return device().memory_use(); }
    /// The hipStream_t or cudaStream_t, for ordering a program's own GPU calls with Ashlar's. Null on the CPU.
    [[nodiscard]] void* stream() const { return device().stream(); }
    /// Returns when all work so far is done. Only timing needs it: whatever hands results to the host waits itself.
    void wait() const { device().wait(); }
    /// From now on, keeps the time spent under each label.
    void start_profile() const { device().start_profile(); }
    /// Longest first. Empty before `start_profile`.
    [[nodiscard]] std::vector<ProfileEntry> profile() const { return device().profile(); }

    /// Whether they are copies of one runtime.
    friend bool operator==(const Runtime&, const Runtime&) = default;

    /// @cond LIBRARY
    [[nodiscard]] detail::Device& device() const { return *state_->device; }
    /// The kind of memory in which MPI is given so many bytes, to send or to receive.
    [[nodiscard]] detail::Memory message_memory(std::size_t bytes) const;
    /// @endcond

private:
    /// Without a `stream` it makes its own.
    Runtime(const Communicator& ranks, void* const* stream);

    struct State {
        Communicator ranks;
        detail::Shared<detail::Device> device;
        bool mpi_is_gpu_aware = false;
    };
    detail::Shared<State> state_;
};

}  // namespace ashlar
