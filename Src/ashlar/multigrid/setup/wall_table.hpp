#pragma once

#include <array>

#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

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

/// The conditions on one component at each point along the walls of one level, evaluated once and checked.
class WallTable {
public:
    /// `with_edges` is for stencils that read diagonal neighbours. Collective.
    WallTable(const Stack& stack, int level, int component, bool with_edges);

    [[nodiscard]] WallEntries entries() const { return {values_.views.read_only()}; }

    /// Whether a condition that varies involves the value of u anywhere.
    [[nodiscard]] bool holds_somewhere() const { return holds_somewhere_; }

    /// For cells: sets the ghosts beyond the walls, once the others are filled.
    void fill_ghosts(Field<double>& field, int component) const;
    /// For cells: sets each ghost beyond a wall to the wall's boundary term, in units of an off-diagonal entry.
    void fill_boundary_weights(Field<float>& field) const;

private:
    struct Plan {
        Storage storage;
        std::vector<WorkList> by_axis;
        std::optional<WorkList> all;  ///< unless they reach the edges, where one axis must follow another

        [[nodiscard]] std::span<const WorkList> passes() const { return all ? std::span(&*all, 1) : by_axis; }
    };
    static const Plan& plan_for(const Layout& layout, Centring centring, bool with_edges);

    Geometry geometry_;
    const Plan* plan_;
    Buffer<double> values_;
    bool holds_somewhere_ = false;
};

}  // namespace ashlar::detail::inline multigrid
