#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ashlar/device/backend/backend.hpp"
#include "ashlar/device/backend/gpu_calls.hpp"
#include "ashlar/device/backend/launch_queue.hpp"
#include "ashlar/device/backend/small_copies.hpp"
#include "ashlar/device/launch/threads.hpp"

#if ASHLAR_NVCC
#include <nvtx3/nvToolsExt.h>
#elif defined(ASHLAR_ROCTX_HEADER)
#include ASHLAR_ROCTX_HEADER
#endif

namespace ashlar::detail::inline device {
namespace {

#if ASHLAR_CUDA
constexpr Status exhausted = cudaErrorMemoryAllocation;
Status reserve_pinned(void** block, std::size_t bytes) { return cudaHostAlloc(block, bytes, cudaHostAllocDefault); }
Status free_pinned(void* block) { return cudaFreeHost(block); }
#else
constexpr Status exhausted = hipErrorOutOfMemory;
Status reserve_pinned(void** block, std::size_t bytes) { return hipHostMalloc(block, bytes, hipHostMallocDefault); }
Status free_pinned(void* block) { return hipHostFree(block); }
#endif

#if ASHLAR_NVCC
void push_range(const char* label) { nvtxRangePushA(label); }
void pop_range() { nvtxRangePop(); }
#elif defined(ASHLAR_ROCTX_HEADER)
void push_range(const char* label) { roctxRangePushA(label); }
void pop_range() { roctxRangePop(); }
#else
void push_range(const char* /*label*/) {}
void pop_range() {}
#endif

}  // namespace

namespace {

// The most launches in a graph. With more, a GPU would stand idle while the host lists them. After a wait it is idle
// already, so the first launch goes to it at once.
constexpr std::size_t longest_sequence = 14;

}  // namespace

struct Backend::State {
    int gpu = 0;
    Stream stream = nullptr;
    bool owns_stream = false;
    std::vector<ASHLAR_GPU_API(Event_t)> events;
    std::size_t marks = 0;

    int open_batches = 0;
    std::optional<LaunchQueue> queue;  // unless graphs are off
    bool has_just_waited = true;
    SmallCopies copies;  // which follow the queue's launches
};

Backend::Backend(int rank_on_node, int ranks_on_node, void* const* stream) : state_(std::make_unique<State>()) {
    state_->gpu = choose_gpu(rank_on_node, stream != nullptr);
    facts_ = describe_gpu(state_->gpu, ranks_on_node);
    facts_.host_threads = default_thread_count(ranks_on_node);
    require_runnable_build(facts_);
    const bool uses_graphs = wants_graphs();
    if (stream != nullptr) {
        state_->stream = static_cast<Stream>(*stream);
        require_usable_stream(state_->stream);
    } else {
        ASHLAR_GPU_CALL(StreamCreateWithFlags, &state_->stream, ASHLAR_GPU_API(StreamNonBlocking));
        state_->owns_stream = true;
    }
    if (uses_graphs) state_->queue.emplace(state_->stream);
}

Backend::~Backend() {
    for (auto* event : state_->events) ignore(ASHLAR_GPU_API(EventDestroy)(event));
    if (state_->owns_stream) ignore(ASHLAR_GPU_API(StreamDestroy)(state_->stream));
}

// A kernel's fault surfaces in whichever call comes after it.
void Backend::check(int status, std::string_view call) const {
    if (succeeded(Status(status))) return;
    const auto blame = suspects_.blame();
    fail("the {} call {} failed: {}{}{}{}", backend_name, call, text_of(Status(status)), blame[0], blame[1], blame[2]);
}

// Each thread has a current GPU of its own, which starts as the first and which the program may change.
void Backend::make_current() const {
    int current = 0;
    ASHLAR_GPU_CALL(GetDevice, &current);
    if (current != state_->gpu) ASHLAR_GPU_CALL(SetDevice, state_->gpu);
}

void* Backend::stream() const {
    make_current();  // for a library that is about to be given the stream
    submit();
    return state_->stream;
}

void* Backend::reserve(Memory kind, std::size_t bytes) {
    make_current();
    void* block = nullptr;
    const Status status = kind == Memory::host ? reserve_pinned(&block, bytes) : ASHLAR_GPU_API(Malloc)(&block, bytes);
    if (status == exhausted) {
        forget_last_error();
        return nullptr;
    }
    check(status, "Malloc");
    return block;
}

void Backend::give_back(Memory kind, void* block) noexcept {
    // What is held back may use the block. A fault in it will be found by the next call that can throw.
    try {
        submit();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
    ignore(ASHLAR_GPU_API(StreamSynchronize)(state_->stream));
    ignore(kind == Memory::host ? free_pinned(block) : ASHLAR_GPU_API(Free)(block));
}

void Backend::require_own_memory(const void* address) const { require_gpu_memory(address, state_->gpu); }

void Backend::hold_or_launch(const KernelLaunch& launch, const char* label) const {
    std::optional<LaunchQueue>& queue = state_->queue;
    if (!queue || state_->open_batches == 0) {
        state_->has_just_waited = false;
        const int status = launch_now(state_->stream, launch);
        if (Status(status) != success) check(status, fmt::format("LaunchKernel, for kernel '{}',", label));
        return;
    }
    queue->add(launch);
    if (std::exchange(state_->has_just_waited, false) || queue->size() == longest_sequence)
        check(queue->submit(), "LaunchKernel");
}

void Backend::launch_small_copies() const {
    if (state_->copies.empty()) return;
    make_current();
    hold_or_launch(state_->copies.take(facts_.most_blocks), "copy memory");
}

void Backend::launch(const KernelLaunch& launch, const char* label) {
    launch_small_copies();
    hold_or_launch(launch, label);
}

void Backend::open_batch() { ++state_->open_batches; }

void Backend::close_batch() {
    // The batch ends even if this throws, but the last copies must still join the queue.
    const std::unique_ptr<int, void (*)(int*)> closer(&state_->open_batches, [](int* count) { --*count; });
    if (state_->open_batches == 1) submit();
}

void Backend::submit() const {
    launch_small_copies();
    if (!state_->queue || state_->queue->size() == 0) return;
    make_current();
    check(state_->queue->submit(), "LaunchKernel");
}

void Backend::submit_kernels() const {
    if (state_->queue && state_->queue->size() > 0) submit();
}

bool Backend::hold_copy(void* to, const void* from, std::size_t bytes) {
    const SmallCopies::Copy copy{to, from, bytes};
    if (state_->open_batches == 0 || !SmallCopies::suits(copy)) return false;
    if (!state_->copies.admits(copy)) launch_small_copies();
    state_->copies.add(copy);
    return true;
}

void Backend::collect(void* to, void* from, std::size_t bytes) {
    const SmallCopies::Copy copy{to, from, bytes, true};
    if (!state_->copies.admits(copy)) launch_small_copies();
    state_->copies.add(copy);
    if (state_->open_batches == 0) submit();
}

void Backend::copy(void* to, const void* from, std::size_t bytes) {
    if (hold_copy(to, from, bytes)) return;
    submit();
    make_current();
    ASHLAR_GPU_CALL(MemcpyAsync, to, from, bytes, ASHLAR_GPU_API(MemcpyDefault), state_->stream);
}

void Backend::zero(void* block, std::size_t bytes) {
    if (hold_copy(block, nullptr, bytes)) return;
    submit();
    make_current();
    ASHLAR_GPU_CALL(MemsetAsync, block, 0, bytes, state_->stream);
}

void Backend::wait() {
    submit();
    state_->has_just_waited = true;
    make_current();  // for a GPU-aware MPI too, which is called after a wait
    ASHLAR_GPU_CALL(StreamSynchronize, state_->stream);
    suspects_.clear();
}

void Backend::begin_kernel(const char* label) {
    make_current();
    suspects_.add(label);
    push_range(label);
}

void Backend::end_kernel() noexcept { pop_range(); }

int Backend::mark() {
    submit();
    if (state_->marks == state_->events.size()) ASHLAR_GPU_CALL(EventCreate, &state_->events.emplace_back());
    ASHLAR_GPU_CALL(EventRecord, state_->events[state_->marks], state_->stream);
    return int(state_->marks++);
}

double Backend::seconds_between(int earlier, int later) {
    float milliseconds = 0;
    ASHLAR_GPU_CALL(EventSynchronize, state_->events[later]);
    ASHLAR_GPU_CALL(EventElapsedTime, &milliseconds, state_->events[earlier], state_->events[later]);
    return 1e-3 * milliseconds;
}

void Backend::forget_marks() { state_->marks = 0; }

}  // namespace ashlar::detail::inline device
