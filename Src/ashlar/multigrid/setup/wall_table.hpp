#pragma once

#include <array>

#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

class OpenSpace;

/// The conditions on the walls of each local box, as a kernel sees them.
struct WallEntries {
    Views<const double> table;

    /// At a point of the box that lies along that wall.
    ASHLAR_INLINE WallCondition at(int box, Side side, Index point) const {
        return in(table[6 * box + side.number()], point);
    }
    ASHLAR_INLINE static WallCondition in(const View<const double>& wall, Index point) {
        return {wall(point, 0), wall(point, 1), wall(point, 2)};
    }
};

/// The conditions on some components at each point along the walls of one level, evaluated once and checked.
class WallTable {
public:
    /// `with_edges` is for stencils that read diagonal neighbours. An open side needs `outside`. Collective.
    WallTable(const Stack& stack, int level, Part part, bool with_edges, const OpenSpace* outside = nullptr);

    [[nodiscard]] WallEntries entries(int component = 0) const { return {table_of(component).read_only()}; }

    /// Whether a condition that varies involves the value of u anywhere.
    [[nodiscard]] bool holds_somewhere(int component) const { return holds_somewhere_[component]; }

    /// For each side, the points along it of each local box, six to a box: those of the other sides are empty.
    [[nodiscard]] const WorkList& points_along(int axis) const { return plan_->by_axis[axis]; }

    /// For cells: sets the ghosts beyond the walls, once the others are filled.
    void fill_ghosts(Field<double>& field) const;
    /// For cells: sets each ghost beyond a wall to the wall's boundary term, in units of an off-diagonal entry. The
    /// field is for the components from `first` on.
    void fill_boundary_weights(Field<float>& field, int first) const;

private:
    struct Plan {
        Storage storage;
        std::vector<WorkList> by_axis;
        std::vector<PackedWorkList>
            passes;  ///< just one, unless they reach the edges, where one axis must follow another
    };
    static const Plan& plan_for(const Layout& layout, Centring centring, bool with_edges);
    void tabulate(const Stack& stack, int level, Part part, int n, const OpenSpace* outside);
    [[nodiscard]] Views<double> table_of(int component) const;
    template <class T>
    void fill_beyond(Field<T>& field, int first) const;

    Geometry geometry_;
    const Plan* plan_;
    DeviceArray<double> values_;  // one table after another
    std::vector<bool> holds_somewhere_;
};

}  // namespace ashlar::detail::inline multigrid
