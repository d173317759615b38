#pragma once
#include "ashlar/particles/species.hpp"
#include "ashlar/particles/storage/store.hpp"

namespace ashlar::detail::inline particles {

/// Some particles of one level, by cell or by box and then by identifier, which no layout or history changes. The
/// particles themselves stay where they are.
struct Ordering {
    enum class By : std::uint8_t { cell, box };

    /// Local boxes, or the cells of one after another. A particle that has left its level comes last, with `outside`.
    DeviceArray<std::uint64_t> keys;
    DeviceArray<std::int64_t> numbers;  ///< in the store
    std::uint64_t outside;

    /// Of those that have a flag, or with null of all. Involves no other rank.
    static Ordering of(const Population& all, int level, By by, const DeviceArray<std::uint8_t>* flags = nullptr);

    /// Where each key but `outside` first occurs.
    [[nodiscard]] DeviceArray<std::int64_t> run_starts() const;
    /// On the host: where each key up to `outside` starts, or would.
    [[nodiscard]] std::vector<std::int64_t> all_starts() const;

    Runtime runtime;
};

}  // namespace ashlar::detail::inline particles
