#pragma once

#include <memory>

#include "ashlar/bodies/cutting/one_sided.hpp"
#include "ashlar/bodies/shapes/shape.hpp"

namespace ashlar::detail::inline bodies {

/// The grids from level 0 to the finest, each at most twice as fine as the one before. A cell is looked into only if it
/// and all its ancestors may be mixed, so each level makes the same of a part that is too small to be found for sure.
class Descent {
public:
    /// `levels` are the geometries of all levels that may exist.
    Descent(Runtime runtime, std::shared_ptr<const BodyShape> shape, const std::vector<Geometry>& levels);

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    [[nodiscard]] const std::shared_ptr<const BodyShape>& shape() const { return shape_; }
    /// The number of a level's grid. Throws if there is none.
    [[nodiscard]] int grid_of(const Geometry& level) const;
    [[nodiscard]] const Lattice& lattice(int grid) const { return lattices_[grid]; }

    /// The Content of each cell of the tiles that start at `firsts`.
    [[nodiscard]] DeviceArray<std::uint8_t> classify(int grid, const std::vector<Index>& firsts, Index tile) const;
    /// Those of `OneSided::uncut`, and then one for each of the `cells`.
    [[nodiscard]] DeviceArray<OneSided> cut(int grid, const DeviceArray<Index>& cells) const;

private:
    void cut_batch(int grid, const Index* cells, std::int64_t count, OneSided* cuts) const;

    Runtime runtime_;
    std::shared_ptr<const BodyShape> shape_;
    std::vector<Lattice> lattices_;
};

/// Of a cell, with 1 along an inactive axis.
inline Point widths_of(const Lattice& lattice) {
    return {lattice.step.x, lattice.step.y, lattice.step.z != 0 ? lattice.step.z : 1};
}

}  // namespace ashlar::detail::inline bodies
