#pragma once

#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// Copies of this rank's particles, level by level, and after them of the ghosts: the particles of other ranks, and
/// the periodic images, within some distance of its boxes. A record's place is the number of its image, from 0 to 26.
class GhostedCopy {
public:
    /// For a redistributed species, and a `distance` of at most a period. Collective.
    GhostedCopy(const Population& all, double distance);

    /// Copies the same particles again. Collective.
    void refresh(const Population& all);

    [[nodiscard]] ConstRecords records() const { return {words_.data(), width_}; }
    [[nodiscard]] std::int64_t own_count() const { return starts_.back(); }
    [[nodiscard]] std::int64_t count() const { return std::ssize(words_) / width_; }

private:
    void pack_own(const Population& all, std::int64_t* words) const;

    int width_;
    std::vector<std::int64_t> starts_;
    DeviceArray<std::uint64_t> wanted_;  // by others, in order of rank, and last by this one
    std::vector<Routes::Peer> to_;
    std::vector<Routes::Peer> from_;
    DeviceArray<std::int64_t> words_;
};

}  // namespace ashlar::detail::inline particles
