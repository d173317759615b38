#include <algorithm>
#include <vector>

#include "ashlar/device/backend/backend.hpp"
#include "ashlar/device/backend/gpu_calls.hpp"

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

struct Backend::State {
    int gpu = 0;
    Stream stream = nullptr;
    bool owns_stream = false;
    std::vector<ASHLAR_GPU_API(Event_t)> events;
    std::size_t marks = 0;
};

Backend::Backend(int rank_on_node, int ranks_on_node, std::optional<void*> stream) : state_(std::make_unique<State>()) {
    state_->gpu = choose_gpu(rank_on_node, stream.has_value());
    facts_ = describe_gpu(state_->gpu, ranks_on_node);
    require_runnable_build(facts_);
    if (stream) {
        state_->stream = static_cast<Stream>(*stream);
        require_usable_stream(state_->stream);
    } else {
        ASHLAR_GPU_CALL(StreamCreateWithFlags, &state_->stream, ASHLAR_GPU_API(StreamNonBlocking));
        state_->owns_stream = true;
    }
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

void* Backend::stream() const { return state_->stream; }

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
    ignore(ASHLAR_GPU_API(StreamSynchronize)(state_->stream));
    ignore(kind == Memory::host ? free_pinned(block) : ASHLAR_GPU_API(Free)(block));
}

void Backend::require_own_memory(const void* address) const { require_gpu_memory(address, state_->gpu); }

void Backend::copy(void* to, const void* from, std::size_t bytes) {
    make_current();
    ASHLAR_GPU_CALL(MemcpyAsync, to, from, bytes, ASHLAR_GPU_API(MemcpyDefault), state_->stream);
}

void Backend::zero(void* block, std::size_t bytes) {
    make_current();
    ASHLAR_GPU_CALL(MemsetAsync, block, 0, bytes, state_->stream);
}

void Backend::wait() {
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

void Backend::check_launch(int status, const char* label) const {
    if (Status(status) != success) check(status, fmt::format("LaunchKernel, for kernel '{}',", label));
}

int Backend::mark() {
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
