#pragma once

#include <functional>

#include "ashlar/io/plot.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline io {

/// Throws unless each of the filters is for a species of the snapshot, and suits it.
void validate_filters(const Snapshot& snapshot, const PlotOptions& options);

/// The particles of one species and level that a plot shows, by box and then by identifier. It keeps their order on the
/// device, and brings them to the host a piece at a time. Nothing here involves another rank.
class PlottedParticles {
public:
    PlottedParticles(const Species& species, int level, const PlotOptions& options);

    /// Of a local box.
    [[nodiscard]] std::int64_t count(int box) const { return starts_[box + 1] - starts_[box]; }
    /// Calls `visit(records, count)` for the particles of a local box in turn. It is fastest for boxes in order.
    void for_each_piece(int box, const std::function<void(ConstRecords, int)>& visit);

private:
    const Store* store_;
    DeviceArray<std::int64_t> order_;
    std::vector<std::int64_t> starts_;
    std::vector<std::int64_t> piece_;
    std::int64_t piece_start_ = 0;
};

}  // namespace ashlar::detail::inline io
