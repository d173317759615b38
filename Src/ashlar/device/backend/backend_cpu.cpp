#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

#include "ashlar/base/math.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/stopwatch.hpp"
#include "ashlar/device/backend/backend.hpp"
#include "ashlar/device/launch/threads.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"

namespace ashlar::detail::inline device {
namespace {

// A stencil strides across many pages; with small ones it waits on address translation.
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

struct Backend::State {
    std::size_t blocks_reserved = 0;
    Stopwatch clock;
    std::vector<double> marks;
};

Backend::Backend(int /*rank_on_node*/, int ranks_on_node, void* const* stream) : state_(std::make_unique<State>()) {
    if (stream != nullptr)
        fail("a GPU stream was given to a build of Ashlar for the CPU; set ASHLAR_BACKEND to HIP or CUDA");
    facts_.name = "CPU";
    facts_.workers = facts_.host_threads = default_thread_count(ranks_on_node);
    facts_.memory_bytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE)) / ranks_on_node;
    facts_.tile_scratch_bytes = tile_scratch_budget(448 << 10);  // a part of the second-level cache
}

Backend::~Backend() = default;

void* Backend::stream() const { return nullptr; }

void* Backend::reserve(Memory /*kind*/, std::size_t bytes) {
    // Fields that start at the same place in a page compete for cache sets, and their loads wait on each other's
    // stores.
    const std::size_t stagger = state_->blocks_reserved++ % 16 * 2304;
    auto* block = static_cast<std::byte*>(std::aligned_alloc(huge_page, round_up(stagger + bytes, huge_page)));
    if (block == nullptr) return nullptr;
#ifdef MADV_HUGEPAGE
    madvise(block, stagger + bytes, MADV_HUGEPAGE);
#endif
    return block + stagger;
}

void Backend::give_back(Memory /*kind*/, void* block) noexcept {
    std::free(static_cast<std::byte*>(block) - reinterpret_cast<std::uintptr_t>(block) % huge_page);
}

void Backend::require_own_memory(const void* /*address*/) const {}

void Backend::copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

// On all threads, so that each page is first touched near a thread that will use it.
void Backend::zero(void* block, std::size_t bytes) {
    const int threads = bytes < (std::size_t{1} << 18) ? 1 : facts_.workers;
    on_threads(threads, [&](int thread) {
        const std::size_t first = bytes * thread / threads;
        std::memset(static_cast<char*>(block) + first, 0, bytes * (thread + 1) / threads - first);
    });
}

void Backend::collect(void* to, void* from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
    std::memset(from, 0, bytes);
}

void Backend::launch(const KernelLaunch& /*launch*/, const char* label) {
    fail("kernel '{}' was built for a GPU", label);
}
void Backend::wait() {}
void Backend::open_batch() {}
void Backend::close_batch() {}
void Backend::submit() const {}
void Backend::submit_kernels() const {}
void Backend::begin_kernel(const char* label) { suspects_.add(label); }
void Backend::end_kernel() noexcept { suspects_.clear(); }

int Backend::mark() {
    state_->marks.push_back(state_->clock.seconds());
    return int(state_->marks.size()) - 1;
}

double Backend::seconds_between(int earlier, int later) { return state_->marks[later] - state_->marks[earlier]; }
void Backend::forget_marks() { state_->marks.clear(); }

}  // namespace ashlar::detail::inline device
