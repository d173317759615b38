#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "ashlar/device/backend/device.hpp"

namespace ashlar::detail::inline device {

/// Hands out blocks from chunks that it reserves on demand: best fit, with neighbouring free blocks joined.
/// A released block may be handed out again at once, because all work is ordered on one stream.
class MemoryPool {
public:
    struct Source {
        std::function<void*(std::size_t)> reserve;  ///< null when exhausted
        std::function<void(void*)> give_back;
    };

    /// What becomes of the chunks that are unused and too small when the pool grows.
    enum class IdleChunks : std::uint8_t { give_back, keep };

    explicit MemoryPool(Source source, IdleChunks idle_chunks = IdleChunks::give_back)
        : source_(std::move(source)), idle_chunks_(idle_chunks) {}
    MemoryPool(const MemoryPool&) = delete;
    MemoryPool& operator=(const MemoryPool&) = delete;
    ~MemoryPool();

    /// Null when the source is exhausted.
    void* allocate(std::size_t bytes, std::string_view name = {});
    void release(void* block);
    void give_back_idle_chunks();

    [[nodiscard]] bool holds(const void* address) const;
    /// Of the blocks in use that have a name. A field's levels and old copies count together.
    [[nodiscard]] std::map<std::string, std::size_t> bytes_by_name() const;
    [[nodiscard]] const MemoryUse& use() const { return use_; }

private:
    struct Block {
        std::size_t bytes;
        std::byte* chunk;
        bool free;
        std::string name{};
    };
    using Blocks = std::map<std::byte*, Block>;

    bool grow(std::size_t bytes);

    Source source_;
    IdleChunks idle_chunks_;
    std::map<std::byte*, std::size_t, std::less<>> chunks_;
    Blocks blocks_;
    std::set<std::pair<std::size_t, std::byte*>> free_by_size_;
    MemoryUse use_;
};

}  // namespace ashlar::detail::inline device
