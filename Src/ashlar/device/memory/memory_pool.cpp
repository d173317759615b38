#include "ashlar/device/memory/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline device {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t smallest_chunk = std::size_t{4} << 20;

}  // namespace

MemoryPool::~MemoryPool() {
    for (const auto& [chunk, bytes] : chunks_) source_.give_back(chunk);
}

void* MemoryPool::allocate(std::size_t bytes) {
    bytes = round_up(std::max(bytes, alignment), alignment);
    auto fit = free_by_size_.lower_bound({bytes, nullptr});
    if (fit == free_by_size_.end()) {
        if (!grow(bytes)) return nullptr;
        fit = free_by_size_.lower_bound({bytes, nullptr});
    }
    const auto [available, start] = *fit;
    free_by_size_.erase(fit);
    Block& block = blocks_.at(start);
    if (available > bytes) {
        blocks_[start + bytes] = {available - bytes, block.chunk, true};
        free_by_size_.emplace(available - bytes, start + bytes);
    }
    block.bytes = bytes;
    block.free = false;
    use_.in_use += bytes;
    return start;
}

void MemoryPool::release(void* block) {
    const auto found = blocks_.find(static_cast<std::byte*>(block));
    use_.in_use -= found->second.bytes;
    found->second.free = true;
    free_by_size_.emplace(found->second.bytes, found->first);
    join_with_next(found);
    if (found != blocks_.begin()) join_with_next(std::prev(found));
}

bool MemoryPool::holds(const void* address) const {
    const auto after = chunks_.upper_bound(address);
    if (after == chunks_.begin()) return false;
    const auto [start, bytes] = *std::prev(after);
    return std::less<>()(address, start + bytes);
}

void MemoryPool::join_with_next(Blocks::iterator block) {
    const auto next = std::next(block);
    if (next == blocks_.end() || !block->second.free || !next->second.free || next->second.chunk != block->second.chunk)
        return;
    free_by_size_.erase({block->second.bytes, block->first});
    free_by_size_.erase({next->second.bytes, next->first});
    block->second.bytes += next->second.bytes;
    blocks_.erase(next);
    free_by_size_.emplace(block->second.bytes, block->first);
}

bool MemoryPool::grow(std::size_t bytes) {
    // None of them is large enough, and they would only pile up as the requests grow.
    if (idle_chunks_ == IdleChunks::give_back) give_back_idle_chunks();
    // Some headroom, so that a level that grows a little at each regrid does not need a new chunk each time.
    std::size_t size = std::max(smallest_chunk, round_up(bytes, std::max(alignment, std::bit_floor(bytes) / 8)));
    // Chunks that are kept come in powers of two, so that slowly growing requests leave only a few behind.
    if (idle_chunks_ == IdleChunks::keep) size = std::bit_ceil(size);
    void* chunk = source_.reserve(size);
    if (chunk == nullptr) chunk = source_.reserve(size = bytes);
    if (chunk == nullptr) return false;

    auto* start = static_cast<std::byte*>(chunk);
    chunks_[start] = size;
    blocks_[start] = {size, start, true};
    free_by_size_.emplace(size, start);
    use_.reserved += size;
    use_.peak = std::max(use_.peak, use_.reserved);
    return true;
}

void MemoryPool::give_back_idle_chunks() {
    std::erase_if(chunks_, [&](const auto& chunk) {
        const auto [start, size] = chunk;
        if (free_by_size_.erase({size, start}) == 0) return false;
        blocks_.erase(start);
        source_.give_back(start);
        use_.reserved -= size;
        return true;
    });
}

}  // namespace ashlar::detail::inline device
