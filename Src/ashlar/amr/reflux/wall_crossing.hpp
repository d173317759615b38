#pragma once

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/amr/reflux/flux_plan.hpp"
#include "ashlar/device/launch/accumulated.hpp"

namespace ashlar::detail::inline amr {

/// The faces of a level on the domain's walls, where no finer level covers them. Each sheet of cells beside them is an
/// Interface, as if the outside were a fine box.
struct WallSheets {
    static const WallSheets& of(const Hierarchy& hierarchy, int level);

    Storage storage;
    DeviceArray<Interface> interfaces;
    WorkList tiles;
    WorkList points;

    /// Adds to the entries of `sums` from `first` on what leaves the domain, given the time integrals of the fluxes.
    void add_outflow(const Geometry& geometry, const Views<const double>& fluxes, Accumulated& sums, int first) const;
};

}  // namespace ashlar::detail::inline amr
