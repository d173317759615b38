#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/base/support/stopwatch.hpp"
#include "ashlar/device/device_facts.hpp"
#include "ashlar/device/launch/kernel_launch.hpp"

namespace ashlar::detail::inline mesh {
class StaleGhostWatch;
}

namespace ashlar::detail::inline device {

struct BoundsFault;
class KernelLog;

enum class Memory : std::uint8_t {
    device,  ///< what kernels use
    host,    ///< host memory that the device can reach directly (pinned, in a GPU build)
    /// Device memory that a GPU-aware MPI is given. It stays reserved while the device lives: Cray MPICH keeps a
    /// mapping of each buffer that it has seen, and before 8.1.33 the memory of a freed one is lost.
    messages,
};

/// What a GPU's profile calls the host's waits for it, and the copies of tables to it.
inline constexpr const char* wait_label = "wait for device";
inline constexpr const char* upload_label = "upload";

/// Ways to find a fault, at a cost in speed.
struct DeviceChecks {
    bool wait_after_launch = false;  ///< so that a GPU's fault is pinned on its kernel
    bool for_nan = false;            ///< in the fields that each kernel writes
};

/// Where this rank's kernels run: a GPU, or the CPU's threads. All work is ordered on one stream. Runtime
/// describes the members that it passes on.
class Device {
public:
    /// `stream` points to the program's own, or is null.
    Device(int rank_on_node, int ranks_on_node, void* const* stream);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] const DeviceFacts& facts() const;
    [[nodiscard]] MemoryUse memory_use() const;
    [[nodiscard]] void* stream() const;

    void wait();

    [[nodiscard]] DeviceChecks& checks();
    /// The watch for reads of stale ghosts, which is on while someone owns it. The mesh layer defines it.
    [[nodiscard]] std::weak_ptr<StaleGhostWatch>& stale_ghost_watch();

    void start_profile();
    [[nodiscard]] std::vector<ProfileEntry> profile();

    /// Calls `job(0)` to `job(count - 1)` on the host's threads, in any order, and passes on an exception. The jobs
    /// must not use the Device.
    void share_on_host(int count, const std::function<void(int)>& job, int most_threads = INT_MAX);

    /// The largest blocks with a `name` are listed when memory runs out.
    [[nodiscard]] void* allocate(Memory kind, std::size_t bytes, std::string_view name = {});
    void release(Memory kind, void* block) noexcept;
    /// Whether `address` lies in memory of that kind.
    [[nodiscard]] bool holds(Memory kind, const void* address) const;
    void require_own_memory(const void* start, std::size_t bytes) const;
    void zero(void* block, std::size_t bytes);
    /// Between blocks from `allocate`, of any kind. Does not wait. The `label` is for the profile.
    void copy(void* to, const void* from, std::size_t bytes, const char* label = "copy memory");
    /// From any host memory, which may be reused as soon as this returns. Does not wait.
    void upload(void* to, const void* from, std::size_t bytes);
    /// To any host memory. Waits.
    void download(void* to, const void* from, std::size_t bytes);

    /// For a Reduction, which hands it back when it is done.
    struct ReductionMemory {
        static constexpr std::size_t bytes = 16 << 10;
        void* on_device = nullptr;
        void* on_host = nullptr;
        bool is_zero = false;
    };
    /// All zero on the device.
    [[nodiscard]] ReductionMemory take_reduction_memory();
    /// Brings the first `bytes` to the host, and leaves them zero on the device. Waits.
    void collect(ReductionMemory& memory, std::size_t bytes);
    void return_reduction_memory(const ReductionMemory& memory) noexcept;

    /// Calls `launch`, and answers for it under `label`: in the profile, and if it faults.
    template <class Launch>
    void run_kernel(const char* label, const Launch& launch) {
        begin_kernel(label);
        try {
            launch();
        } catch (...) {
            abandon_kernel();
            throw;
        }
        end_kernel(label);
    }
    /// On a GPU, within `run_kernel`. Throws if the launch is refused.
    void launch(const KernelLaunch& launch);
    /// Gives the GPU the kernels that a LaunchBatch has held back, before the host turns to something slow.
    void submit_kernels();
    [[nodiscard]] const KernelLog& kernel_log() const;
    void record_host_time(const char* label, double seconds);
    /// In a checked build, where kernels record a bad access for `run_kernel` to report.
    [[nodiscard]] BoundsFault* bounds_fault();

private:
    friend class LaunchBatch;

    void open_batch();
    void close_batch();
    void begin_kernel(const char* label);
    void end_kernel(const char* label);
    void abandon_kernel() noexcept;

    struct State;
    Shared<State> state_;
};

/// While it lives, a GPU may hold launches and small copies back, to take them together. So nothing within it may use
/// the stream other than through the Device, as a program's own functions may.
class LaunchBatch {
public:
    explicit LaunchBatch(Device& device) : device_(device) {
        if (gpu_build) device_.open_batch();
    }
    LaunchBatch(const LaunchBatch&) = delete;
    LaunchBatch& operator=(const LaunchBatch&) = delete;
    /// Throws if a launch is refused, unless an error is on its way already.
    ~LaunchBatch() noexcept(false);

private:
    Device& device_;
    int errors_before_ = gpu_build ? std::uncaught_exceptions() : 0;
};

/// Enters its own lifetime in the profile as host work, during which the GPU has all kernels so far to go on with.
class HostTimer {
public:
    HostTimer(Device& device, const char* label) : device_(device), label_(label) { device.submit_kernels(); }
    HostTimer(const HostTimer&) = delete;
    HostTimer& operator=(const HostTimer&) = delete;
    ~HostTimer() { device_.record_host_time(label_, stopwatch_.seconds()); }

private:
    Device& device_;
    const char* label_;
    Stopwatch stopwatch_;
};

}  // namespace ashlar::detail::inline device
