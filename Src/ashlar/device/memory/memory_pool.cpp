#include "ashlar/device/memory/memory_pool.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ashlar/base/math.hpp"

namespace ashlar::detail::inline device {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t smallest_chunk = std::size_t{4} << 20;

}  // namespace

MemoryPool::~MemoryPool() {
    for (const auto& [chunk, bytes] : chunks_) source_.give_back(chunk);
}

void* MemoryPool::allocate(std::size_t bytes, std::string_view name) {
    bytes = round_up(std::max(bytes, alignment), alignment);
    auto fit = free_by_size_.lower_bound({bytes, nullptr});
    if (fit == free_by_size_.end()) {
        if (!grow(bytes)) return nullptr;
        fit = free_by_size_.lower_bound({bytes, nullptr});
    }
    const auto [available, start] = *fit;
    auto entry = free_by_size_.extract(fit);
    const auto found = blocks_.find(start);
    Block& block = found->second;
    if (available > bytes) {
        blocks_.emplace_hint(std::next(found), start + bytes, Block{available - bytes, block.chunk, true});
        entry.value() = {available - bytes, start + bytes};
        free_by_size_.insert(std::move(entry));
    }
    block.name = name;
    block.bytes = bytes;
    block.free = false;
    use_.in_use += bytes;
    return start;
}

void MemoryPool::release(void* block) {
    auto found = blocks_.find(static_cast<std::byte*>(block));
    use_.in_use -= found->second.bytes;
    const auto is_free_beside = [&](Blocks::iterator other) {
        return other != blocks_.end() && other->second.free && other->second.chunk == found->second.chunk;
    };
    if (const auto next = std::next(found); is_free_beside(next)) {
        free_by_size_.erase({next->second.bytes, next->first});
        found->second.bytes += next->second.bytes;
        blocks_.erase(next);
    }
    if (const auto previous = found != blocks_.begin() ? std::prev(found) : blocks_.end(); is_free_beside(previous)) {
        free_by_size_.erase({previous->second.bytes, previous->first});
        previous->second.bytes += found->second.bytes;
        blocks_.erase(std::exchange(found, previous));
    }
    found->second.free = true;
    free_by_size_.emplace(found->second.bytes, found->first);
}

std::map<std::string, std::size_t> MemoryPool::bytes_by_name() const {
    std::map<std::string, std::size_t> totals;
    for (const auto& [start, block] : blocks_)
        if (!block.free && !block.name.empty()) totals[block.name] += block.bytes;
    return totals;
}

bool MemoryPool::holds(const void* address) const {
    const auto after = chunks_.upper_bound(address);
    if (after == chunks_.begin()) return false;
    const auto [start, bytes] = *std::prev(after);
    return std::less<>()(address, start + bytes);
}

bool MemoryPool::grow(std::size_t bytes) {
    // None of them is large enough, and they would only pile up as the requests grow.
    if (idle_chunks_ == IdleChunks::give_back) give_back_idle_chunks();
    // Some headroom, so that a level that grows a little at each regrid does not need a new chunk each time.
    std::size_t size = std::max(smallest_chunk, round_up(bytes, std::max(alignment, std::bit_floor(bytes) / 8)));
    // Reserving stalls a GPU, so a large pool does not grow in small steps.
    size = std::max(size, round_up(use_.reserved / 32, alignment));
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
