#pragma once

#include "ashlar/geometry/tiling.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline amr {

/// A factor on the modelled cost of each tile of a level, learnt from the measured times of whole ranks.
///
/// One launch covers all of a rank's tiles, so its time scales all their factors alike. A tile keeps its factor when it
/// moves to another rank, so each new partition tells more about where the time goes.
class MeasuredCosts {
public:
    void add_time(double seconds) { seconds_ += seconds; }
    /// For when this rank's tiles change.
    void drop_time() { seconds_ = 0; }

    /// Learns from the time since the last call, if every rank with cells has some, and then makes this rank's
    /// `extra` costs follow the factors. Collective.
    void apply(const Layout& layout, const Tiling& tiling, std::vector<TileCost>& extra);

    struct Entry {
        Index tile;
        double factor;
    };

private:
    std::vector<Entry> entries_;  // of the tiles that this rank had at the last call
    double seconds_ = 0;
};

}  // namespace ashlar::detail::inline amr
