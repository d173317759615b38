#pragma once

#include <functional>
#include <map>
#include <optional>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/amr/reflux/wall_crossing.hpp"
#include "ashlar/device/launch/accumulated.hpp"

namespace ashlar::detail::inline amr {

using RecordOn = std::function<void(const FluxSheets&)>;

/// What has left the domain through its walls. New amounts stay on the device until they are collected, so that a step
/// need not wait for them.
class OutflowTally {
public:
    /// One for each component.
    explicit OutflowTally(std::vector<double>& totals) : totals_(totals) {}

    [[nodiscard]] const std::vector<double>& totals() const { return totals_; }

    /// Takes what the fluxes that `record` gives carry out of a level, for `count` components from `first` on.
    void add(const Hierarchy& hierarchy, int level, int first, int count, const RecordOn& record);
    /// Brings the totals up to date. Collective.
    void collect();
    /// Forgets what has not been collected.
    void discard();

private:
    /// What has crossed each face of a level's walls since those were last added up.
    struct Crossing {
        std::vector<Layout> layouts;  ///< that keep the sheets alive
        const WallSheets* walls;
        Buffer<double> amounts;
    };

    void add_up(const Crossing& crossing, int first);

    std::vector<double>& totals_;
    std::map<std::tuple<int, int, int>, Crossing> crossings_;  // by level, first component and count
    std::optional<Accumulated> uncollected_;
};

}  // namespace ashlar::detail::inline amr
