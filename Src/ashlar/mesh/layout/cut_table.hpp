#pragma once

#include <memory>

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline mesh {

/// What a CutCells points to: the tiles of one level that are not whole, near the boxes of one rank. It does not depend
/// on those boxes otherwise, so a regrid that needs no further tiles keeps it.
class CutTable {
public:
    CutTable(const Runtime& runtime, const Geometry& geometry, const std::vector<CutCells::Tile>& tiles,
             DeviceArray<int> slots, DeviceArray<CutCell> records);

    [[nodiscard]] CutCells cells() const { return cells_; }
    /// By their slots.
    [[nodiscard]] const DeviceArray<CutCell>& records() const { return records_; }

    /// Parts of `work` that take in all its points within `distance` of a cut cell, and some more. With `least` as
    /// `CutCells::covered`, covered cells count too.
    [[nodiscard]] std::vector<WorkBox> parts_near(const std::vector<WorkBox>& work, int distance,
                                                  int least = CutCells::first_cut) const;

private:
    Geometry geometry_;
    std::vector<CutCells::Tile> on_host_;
    DeviceArray<CutCells::Tile> on_device_;
    DeviceArray<int> slots_;
    DeviceArray<CutCell> records_;
    CutCells cells_;
};

/// Cuts the levels of one mesh by one body.
class Cutter {
public:
    Cutter() = default;
    Cutter(const Cutter&) = delete;
    Cutter& operator=(const Cutter&) = delete;
    virtual ~Cutter() = default;

    /// Collective.
    [[nodiscard]] virtual std::shared_ptr<const CutTable> cut(const Layout& layout) = 0;
};

/// `parts_near` for the points of a layout with a body. The list is kept with the layout.
const WorkList& points_near_wall(const Layout& layout, int distance, Centring centring = {}, int ghosts = 0);

/// The same for all points of cells that are not whole.
const WorkList& points_in_or_on_body(const Layout& layout, Centring centring = {});

}  // namespace ashlar::detail::inline mesh
