#pragma once

#include <functional>

#include "ashlar/io/stored_state.hpp"
#include "ashlar/mesh/layout/box_tree.hpp"

namespace ashlar::command {

/// The volumes of some cells of any mesh.
class CellVolumes {
public:
    CellVolumes(const Geometry& mesh, const Box& cells);

    double operator()(Index cell) const {
        const Index n = cell - first_;
        return factors_[0][n.x] * factors_[1][n.y] * factors_[2][n.z];
    }

private:
    Index first_;
    std::array<std::vector<double>, 3> factors_;
};

/// The cells of a stored state that no finer level covers.
class FinestCells {
public:
    /// Values on faces, edges or nodes come as their mean over the cell. The volume is that of the cell's fluid.
    /// Inside a body it is zero, and the value is NaN.
    using Visit = std::function<void(Index cell, double value, double volume)>;

    /// `state` must outlive it.
    explicit FinestCells(const StoredState& state);

    [[nodiscard]] int level_count() const { return int(trees_.size()); }
    [[nodiscard]] const Geometry& mesh(int level) const { return state_.contents().levels[level].geometry; }
    [[nodiscard]] const detail::BoxTree& boxes(int level) const { return trees_[level]; }

    /// Visits those of one level within `cells`, which it reads in blocks.
    void for_each(int level, const Box& cells, int component, const Visit& visit) const;

private:
    [[nodiscard]] std::vector<bool> covered_within(int level, const Box& block) const;

    const StoredState& state_;
    std::vector<detail::BoxTree> trees_;
};

}  // namespace ashlar::command
