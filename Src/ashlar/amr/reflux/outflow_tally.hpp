#pragma once

#include <functional>
#include <optional>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"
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
    void discard() { uncollected_.reset(); }

private:
    std::vector<double>& totals_;
    std::optional<Accumulated> uncollected_;
};

}  // namespace ashlar::detail::inline amr
