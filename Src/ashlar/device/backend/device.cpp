#include "ashlar/device/backend/device.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "ashlar/base/math.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/base/support/units.hpp"
#include "ashlar/device/backend/backend.hpp"
#include "ashlar/device/diagnostics/bounds_fault.hpp"
#include "ashlar/device/diagnostics/profiler.hpp"
#include "ashlar/device/launch/thread_pool.hpp"
#include "ashlar/device/launch/threads.hpp"
#include "ashlar/device/memory/memory_pool.hpp"

namespace ashlar::detail::inline device {
namespace {

constexpr std::size_t staging_bytes = std::size_t{16} << 20;

MemoryPool::Source source_of(Backend& backend, Memory kind) {
    return {[&backend, kind](std::size_t bytes) { return backend.reserve(kind, bytes); },
            [&backend, kind](void* chunk) { backend.give_back(kind, chunk); }};
}

std::string largest_of(const std::map<std::string, std::size_t>& totals) {
    constexpr std::size_t shown = 5;
    std::vector<std::pair<std::size_t, std::string>> by_size;
    by_size.reserve(totals.size());
    for (const auto& [name, bytes] : totals) by_size.emplace_back(bytes, name);
    std::ranges::sort(by_size, std::greater());
    by_size.resize(std::min(shown, by_size.size()));
    std::string text;
    for (const auto& [bytes, name] : by_size)
        text += fmt::format("{} '{}' ({})", text.empty() ? "; the largest fields are" : ",", name,
                            bytes_text(double(bytes)));
    return text;
}

[[noreturn]] void refuse_access(const char* label, const BoundsFault& fault) {
    if (fault.name == nullptr)
        fail("kernel '{}' touched item {} of a DeviceSpan of {} items", label, fault.item, fault.items);
    fail(
        "kernel '{}' touched '{}' at {}, component {}, but may touch only {}, components {} to {}; check its "
        "indices and the Reach it declares",
        label, fault.name, to_string(fault.point), numbered(fault.component), to_string(fault.allowed), numbered(0),
        numbered(fault.components - 1));
}

}  // namespace

struct Device::State {
    State(int rank_on_node, int ranks_on_node, void* const* stream) : backend(rank_on_node, ranks_on_node, stream) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (const ReductionMemory& memory : spare_reduction_memory)
            backend.give_back(Memory::device, memory.on_device);
    }

    MemoryPool& pool(Memory kind) {
        if (kind == Memory::messages) return message_pool;
        return kind == Memory::device ? device_pool : host_pool;
    }

    Backend backend;
    MemoryPool device_pool{source_of(backend, Memory::device)};
    MemoryPool host_pool{source_of(backend, Memory::host)};
    MemoryPool message_pool{source_of(backend, Memory::messages), MemoryPool::IdleChunks::keep};
    // Beside a GPU, by their size, so that a job for a few threads wakes no others.
    std::map<int, ThreadPool> host_threads;
    DeviceChecks checks;
    std::weak_ptr<StaleGhostWatch> stale_ghost_watch;
    std::optional<Profiler> profiler;
    BoundsFault* bounds_fault = nullptr;
    std::vector<ReductionMemory> spare_reduction_memory;
    const char* kernel = "";  // the label of the latest

    // On the CPU these are plain calls of the C library, and of no interest.
    template <class Operation>
    void on_stream(std::string_view label, const Operation& operation) {
        if (gpu_build && profiler) return profiler->time_on_stream(label, operation);
        operation();
    }

    // A GPU copies from ordinary host memory only by stalling the host. Copies go through this pinned buffer
    // instead, filled from the front and emptied by each wait.
    std::byte* staging = nullptr;
    std::size_t staged = 0;

    std::byte* stage(Device& device, std::size_t bytes) {
        if (staging == nullptr) staging = static_cast<std::byte*>(device.allocate(Memory::host, staging_bytes));
        if (staged + bytes > staging_bytes) device.wait();
        std::byte* place = staging + staged;
        staged += round_up(bytes, std::size_t{256});
        return place;
    }
};

Device::Device(int rank_on_node, int ranks_on_node, void* const* stream)
    : state_(std::make_shared<State>(rank_on_node, ranks_on_node, stream)) {}
Device::~Device() = default;

const DeviceFacts& Device::facts() const { return state_->backend.facts(); }
void* Device::stream() const { return state_->backend.stream(); }
DeviceChecks& Device::checks() { return state_->checks; }
std::weak_ptr<StaleGhostWatch>& Device::stale_ghost_watch() { return state_->stale_ghost_watch; }
const KernelLog& Device::kernel_log() const { return state_->backend.kernel_log(); }

MemoryUse Device::memory_use() const {
    const MemoryUse& general = state_->device_pool.use();
    const MemoryUse& messages = state_->message_pool.use();
    return {general.in_use + messages.in_use, general.reserved + messages.reserved, general.peak + messages.peak};
}

void Device::wait() {
    const Stopwatch stopwatch;
    state_->backend.wait();
    if (gpu_build) record_host_time(wait_label, stopwatch.seconds());
    state_->staged = 0;
}

void Device::share_on_host(int count, const std::function<void(int)>& job, int most_threads) {
    const int team = std::min(most_threads, facts().host_threads);
    const int threads = std::clamp(count, 1, team);
    if (gpu_build && threads > 1) return state_->host_threads[team].run(threads, count, job);
    std::atomic<int> next = 0;
    on_threads(threads, [&](int /*thread*/) {
        for (int n = next++; n < count; n = next++) job(n);
    });
}

void* Device::allocate(Memory kind, std::size_t bytes, std::string_view name) {
    MemoryPool& pool = state_->pool(kind);
    const std::size_t in_use = kind == Memory::host ? pool.use().in_use : memory_use().in_use;
    // Linux grants more than it has, and kills the process when the pages are touched.
    const std::size_t room = facts().memory_bytes - std::min(in_use, facts().memory_bytes);
    const bool hopeless = kind != Memory::host && bytes > room;
    void* block = hopeless ? nullptr : pool.allocate(bytes, name);
    if (block == nullptr && kind == Memory::messages && !hopeless) {
        state_->device_pool.give_back_idle_chunks();
        block = pool.allocate(bytes, name);
    }
    if (block == nullptr)
        fail("out of {} memory: {} more are needed with {} in use{}; use a smaller mesh or more nodes",
             kind == Memory::host ? "pinned host" : facts().name, bytes_text(double(bytes)), bytes_text(double(in_use)),
             largest_of(state_->device_pool.bytes_by_name()));
    return block;
}

void Device::release(Memory kind, void* block) noexcept { state_->pool(kind).release(block); }

bool Device::holds(Memory kind, const void* address) const { return state_->pool(kind).holds(address); }

void Device::require_own_memory(const void* start, std::size_t bytes) const {
    if (start == nullptr) fail("a null pointer was given as {} bytes of device memory; allocate it first", bytes);
    state_->backend.require_own_memory(start);
    state_->backend.require_own_memory(static_cast<const std::byte*>(start) + bytes - 1);
}

void Device::zero(void* block, std::size_t bytes) {
    if (bytes > 0) state_->on_stream("zero memory", [&] { state_->backend.zero(block, bytes); });
}

void Device::copy(void* to, const void* from, std::size_t bytes, const char* label) {
    if (bytes > 0) state_->on_stream(label, [&] { state_->backend.copy(to, from, bytes); });
}

void Device::upload(void* to, const void* from, std::size_t bytes) {
    if (!gpu_build) {
        copy(to, from, bytes);
        return;
    }
    for (std::size_t at = 0; at < bytes; at += staging_bytes) {
        const std::size_t part = std::min(staging_bytes, bytes - at);
        std::byte* place = state_->stage(*this, part);
        std::memcpy(place, static_cast<const std::byte*>(from) + at, part);
        state_->on_stream(upload_label, [&] { state_->backend.copy(static_cast<std::byte*>(to) + at, place, part); });
    }
}

void Device::download(void* to, const void* from, std::size_t bytes) {
    if (!gpu_build) {
        copy(to, from, bytes);
        return;
    }
    for (std::size_t at = 0; at < bytes; at += staging_bytes) {
        const std::size_t part = std::min(staging_bytes, bytes - at);
        std::byte* place = state_->stage(*this, part);
        copy(place, static_cast<const std::byte*>(from) + at, part);
        wait();
        std::memcpy(static_cast<std::byte*>(to) + at, place, part);
    }
}

Device::ReductionMemory Device::take_reduction_memory() {
    std::vector<ReductionMemory>& spare = state_->spare_reduction_memory;
    if (spare.empty()) {
        spare.reserve(spare.capacity() + 1);  // so that all can be returned without allocating
        void* const on_host = allocate(Memory::host, ReductionMemory::bytes);
        // Not from the pool, which could then never give back the chunk around it.
        void* const on_device = state_->backend.reserve(Memory::device, ReductionMemory::bytes);
        if (on_device == nullptr) fail("out of {} memory for a reduction", facts().name);
        spare.push_back({on_device, on_host});
    }
    ReductionMemory memory = spare.back();
    if (!std::exchange(memory.is_zero, false)) zero(memory.on_device, ReductionMemory::bytes);
    spare.pop_back();
    return memory;
}

void Device::collect(ReductionMemory& memory, std::size_t bytes) {
    state_->backend.collect(memory.on_host, memory.on_device, bytes);
    wait();
    memory.is_zero = true;
}

void Device::return_reduction_memory(const ReductionMemory& memory) noexcept {
    state_->spare_reduction_memory.push_back(memory);
}

void Device::begin_kernel(const char* label) {
    state_->kernel = label;
    state_->backend.begin_kernel(label);
    if (state_->profiler) state_->profiler->begin_kernel();
}

void Device::launch(const KernelLaunch& launch) { state_->backend.launch(launch, state_->kernel); }
void Device::submit_kernels() { state_->backend.submit_kernels(); }
void Device::open_batch() { state_->backend.open_batch(); }
void Device::close_batch() { state_->backend.close_batch(); }

LaunchBatch::~LaunchBatch() noexcept(false) {  // NOLINT(bugprone-exception-escape)
    try {
        if (gpu_build) device_.close_batch();
    } catch (const Error&) {
        if (std::uncaught_exceptions() == errors_before_) throw;
    }
}

void Device::abandon_kernel() noexcept {
    state_->backend.end_kernel();
    if (state_->profiler) state_->profiler->abandon_kernel();
}

void Device::end_kernel(const char* label) {
    state_->backend.end_kernel();
    if (state_->profiler) state_->profiler->end_kernel(label);
    if (state_->checks.wait_after_launch) wait();
    if (state_->bounds_fault == nullptr) return;

    BoundsFault fault{};
    download(&fault, state_->bounds_fault, sizeof fault);
    if (fault.raised == 0) return;
    zero(state_->bounds_fault, sizeof fault);
    refuse_access(label, fault);
}

BoundsFault* Device::bounds_fault() {
    if (state_->bounds_fault == nullptr) {
        state_->bounds_fault = static_cast<BoundsFault*>(allocate(Memory::device, sizeof(BoundsFault)));
        zero(state_->bounds_fault, sizeof(BoundsFault));
    }
    return state_->bounds_fault;
}

void Device::record_host_time(const char* label, double seconds) {
    if (state_->profiler) state_->profiler->add_host_time(label, seconds);
}

void Device::start_profile() {
    if (!state_->profiler) state_->profiler.emplace(state_->backend);
}

std::vector<ProfileEntry> Device::profile() {
    return state_->profiler ? state_->profiler->entries() : std::vector<ProfileEntry>{};
}

}  // namespace ashlar::detail::inline device
