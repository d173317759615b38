#pragma once

#include "ashlar/multigrid/setup/level_values.hpp"

namespace ashlar::detail::inline multigrid {

/// Calls `visit(cell, side)` for the eight cells around a node. `side` is -1 along the axes on which the cell lies
/// below the node, and otherwise 1. In fewer dimensions cells come more than once.
template <class Visit>
ASHLAR_INLINE void for_cells_around(Index node, const Visit& visit) {
    const auto row = [&](int j, int k) {
        visit(node + Index(-1, j, k), Index(-1, 2 * j + 1, 2 * k + 1));
        visit(node + Index(0, j, k), Index(1, 2 * j + 1, 2 * k + 1));
    };
    row(-1, -1);
    row(0, -1);
    row(-1, 0);
    row(0, 0);
}

/// Whether the cells around a node may differ, so that it is coupled along its edges alone.
inline bool has_edge_couplings(const Layout& layout) { return !layout.geometry().is_uniform() || layout.has_body(); }

/// Multilinear finite elements on the cells that no finer level covers. A node on the
/// edge of a level hangs: its value is interpolated from the level below, which takes its share of any integral.
/// All members are collective.
class NodeMesh {
public:
    explicit NodeMesh(const Stack& stack) : stack_(stack) {}

    enum class Cells : std::uint8_t { uncovered, all };
    /// A copy of `values` on some cells of a level, with a layer of ghosts, and zero everywhere else.
    [[nodiscard]] Field<double> on_cells(int level, Source values, Cells which) const;
    /// For each level, fields on its nodes that are not yet written.
    [[nodiscard]] DoubleVector on_nodes(const char* name) const;
    /// Copies of one component, in which all boxes agree on the nodes that they share.
    [[nodiscard]] DoubleVector on_nodes(const LevelValues& values, int component) const;
    /// Sets `nodes` to `factor` times the integral of the `cells` over the volume of each, in mean cells. With a body,
    /// the factor is 1.
    static void gather(const Field<double>& cells, double factor, Field<double>& nodes);
    /// That each node stands for, in cells of its level.
    [[nodiscard]] DoubleVector volumes() const;

    /// Moves what each level has summed at its hanging nodes to the nodes below.
    void assemble(DoubleVector& sums) const;
    /// Interpolates the hanging nodes of all levels but the coarsest.
    static void hang(DoubleVector& values);
    /// Does that, and gives covered nodes the values of finer ones.
    static void synchronise(DoubleVector& values);

    /// A field of zeros for `restrict_hanging`.
    template <class T>
    static Field<T> make_shares(const Layout& fine, const Layout& coarse);
    /// Restricts such a field, by the transpose of interpolation, per unit volume. It sets, or else `adds` to, the
    /// nodes of `coarse` under it.
    template <class T>
    static void restrict_hanging(Field<T>& shares, Field<T>& coarse, bool adds);
    /// Adds `fine`, at `points`, to `coarse` in that way.
    template <class T, class List>
    static void add_down(const Field<T>& fine, const List& points, Field<T>& coarse);

private:
    const Stack& stack_;
};

/// As `nodal_divergence`, less the means around each node of a `source` on cells, unless that is empty.
void nodal_divergence_less(const Unknown<const double>& velocity, const Fields<const double>& source,
                           const Fields<double>& nodes);

}  // namespace ashlar::detail::inline multigrid
