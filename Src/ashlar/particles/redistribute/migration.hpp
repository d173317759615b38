#pragma once

#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

/// Particles that have left their stores, on their way to other ranks and levels or out of the run.
class Migration {
public:
    /// For `count` particles of this rank.
    Migration(Population& population, std::int64_t count);

    /// Where a kernel puts them. A record's place is its local box at its destination.
    struct SendBuffer {
        Records records;
        std::uint64_t* destinations;
        std::int64_t* rows;
        int this_rank;
        int rank_count;

        ASHLAR_INLINE void address(std::int64_t row, int rank, int level) const {
            set(row, std::uint64_t(rank == this_rank ? rank_count : rank) << level_bits | level);
        }
        ASHLAR_INLINE void discard(std::int64_t row, Status status) const {
            set(row, std::uint64_t(rank_count + (status == absorbed ? 1 : 2)) << level_bits);
        }

    private:
        ASHLAR_INLINE void set(std::int64_t row, std::uint64_t destination) const {
            destinations[row] = destination;
            rows[row] = row;
        }
    };
    [[nodiscard]] SendBuffer send_buffer();

    /// Appends them to their stores, and tallies the rest. Collective.
    void deliver();

private:
    static constexpr int level_bits = 5;

    Population& population_;
    DeviceArray<std::int64_t> words_;
    DeviceArray<std::uint64_t> destinations_;
    DeviceArray<std::int64_t> rows_;
};

}  // namespace ashlar::detail::inline particles
