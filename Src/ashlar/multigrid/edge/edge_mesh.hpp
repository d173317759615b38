#pragma once

// A vector on edges is held as three components on nodes, so that it is one field to the iterations and the cycle.
// Component d at a node is for the edge that starts there and runs along axis d, or the face whose low corner it is and
// which lies across that axis.

#include "ashlar/multigrid/setup/level_values.hpp"

namespace ashlar::detail::inline multigrid {

/// The levels of the components along x, y and z.
using EdgeStacks = std::vector<Stack>;

/// Throws unless they are on the edges of the same levels of a uniform mesh with no body.
EdgeStacks stacks_of(const std::array<UnknownSpec, 3>& components);

template <class T>
EdgeStacks stacks_of(const EdgeUnknown<T>& u) {
    return stacks_of({u.x.spec(), u.y.spec(), u.z.spec()});
}

/// What an edge or a node is to the equations of its level.
enum class Role : std::uint8_t {
    none,     ///< an edge that leaves the level
    free,     ///< an unknown
    covered,  ///< by the next level, so that it is an unknown only to a cycle
    fixed,    ///< by a wall
    hanging,  ///< on the level's boundary, where the level below gives its value
};

/// The roles of each node and its three edges.
struct Roles {
    static constexpr int node = 3;
    static constexpr int bits = 3;

    View<const int> packed;

    ASHLAR_INLINE Role operator()(Index point, int which) const { return Role(packed(point) >> bits * which & 7); }
    ASHLAR_INLINE bool is_in_cycle(Index point, int which) const {
        return (*this)(point, which) == Role::free || (*this)(point, which) == Role::covered;
    }
};

/// A coefficient, on cells or else at its own points.
struct EdgeCoefficient {
    bool is_for_edges;                ///< or else for faces
    std::vector<LevelValues> values;  ///< one, or one per axis

    /// Checks it. Collective.
    static EdgeCoefficient of(const EdgeStacks& stacks, const Coefficient& given, bool is_for_edges, const char* name);

    [[nodiscard]] const std::optional<double>& number() const { return values.front().number(); }
    [[nodiscard]] double largest() const;
    /// Collective.
    [[nodiscard]] double least(int level) const;
};

/// The lowest-order edge elements with lumped masses, on the cells that no finer level covers. On one level they give
/// the usual staggered differences. All members are collective.
class EdgeMesh {
public:
    /// The stacks must outlive it; they may be replaced by others with the same layouts and walls.
    explicit EdgeMesh(const EdgeStacks& stacks);

    [[nodiscard]] const Stack& stack() const { return stacks_.front(); }
    /// With a layer of ghosts.
    [[nodiscard]] Views<const int> roles(int level) const { return roles_[level].views(roles_[level].ghosts()); }
    /// Whether every free edge has four whole cells around it.
    [[nodiscard]] bool is_plain() const { return is_plain_; }

    /// Three components on nodes. Its absent ghosts are zero, and the rest is not yet written.
    [[nodiscard]] static Field<double> make_field(const Layout& layout, Index ghosts);
    /// Sets a component of such a field from one on its own edges or faces, which has a layer of ghosts.
    static void pack(Field<double>& staggered, Field<double>& nodes, int axis);
    /// The same from values with no ghosts.
    static void pack(Source values, Centring centring, Field<double>& nodes, int axis);

    /// The coefficient times each point's share of a cell's volume, with a layer of ghosts.
    [[nodiscard]] Field<double> weights(const EdgeCoefficient& coefficient, int level, bool with_covered_cells) const;

    void impose_walls(DoubleVector& u) const;
    /// Interpolates the hanging edges of a level, or for floats alone, all edges and a layer of ghosts: constant along
    /// them, and linear across.
    template <class T>
    void interpolate(int level, const Field<T>& coarse, Field<T>& fine, bool only_hanging) const;
    /// A field of zeros for `restrict_hanging`.
    template <class T>
    static Field<T> make_shares(const Layout& fine, const Layout& coarse);
    /// Adds such a field to the level below, by the transpose of interpolation, per unit volume.
    template <class T>
    static void restrict_hanging(Field<T>& shares, Field<T>& coarse);

private:
    void add_level(int level);

    const EdgeStacks& stacks_;
    std::vector<Field<int>> roles_;
    std::vector<PackedWorkList> on_walls_;
    DoubleVector wall_values_;  // unless all are zero
    bool is_plain_;
};

}  // namespace ashlar::detail::inline multigrid
