#pragma once

#include <vector>

#include "ashlar/geometry/centring.hpp"

namespace ashlar {

class Inputs;

/// One real number per axis.
struct Point {
    double x = 0;
    double y = 0;
    double z = 0;

    ASHLAR_INLINE constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    ASHLAR_INLINE friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    ASHLAR_INLINE friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    ASHLAR_INLINE friend constexpr Point operator*(double s, Point a) { return {s * a.x, s * a.y, s * a.z}; }
};

/// A domain as a user states it. Lists have one entry per dimension, or none for the default.
struct DomainSpec {
    std::vector<int> cells{};        ///< its length sets the dimension
    std::vector<double> lo{};        ///< default 0
    std::vector<double> hi{};        ///< default 1
    std::vector<bool> periodic{};    ///< default false
    std::vector<int> first_index{};  ///< default 0
};

/// The cells of one level and where they are in space. Kernels may capture it.
///
/// There are always three axes. In 1D and 2D the last ones are inactive: a single cell of index 0, unit width and
/// zero inverse spacing, with no ghosts and never refined.
class Geometry {
public:
    /// No index of any level may be further from zero than this.
    static constexpr int index_limit = 1 << 29;

    /// Throws unless it has one to three axes, each with cells, a positive length and indices within the limit.
    explicit Geometry(const DomainSpec& spec);
    /// From the keys `mesh.cells`, `mesh.lo`, `mesh.hi`, `mesh.periodic` and `mesh.first_index`, whose defaults a
    /// program may set. `mesh.cells` is required; `defaults.cells` is only the example shown to the user. Throws
    /// likewise, naming the key.
    static Geometry from_inputs(Inputs& inputs, const DomainSpec& defaults = {});

    /// What makes an equal geometry.
    [[nodiscard]] DomainSpec spec() const;

    ASHLAR_INLINE int dimensions() const { return dimensions_; }
    /// 1 on the active axes, 0 on the others.
    ASHLAR_INLINE Index active() const { return {1, dimensions_ > 1, dimensions_ > 2}; }
    /// All cells.
    ASHLAR_INLINE Box domain() const { return domain_; }
    /// 1 on the periodic axes.
    ASHLAR_INLINE Index periodic() const { return periodic_; }
    /// Whether `axis` is active and not periodic.
    ASHLAR_INLINE bool has_walls(int axis) const { return axis < dimensions_ && periodic_[axis] == 0; }
    /// The low corner of the domain.
    ASHLAR_INLINE Point lo() const { return lo_; }
    /// The high corner.
    ASHLAR_INLINE Point hi() const { return hi_; }
    /// The widths of a cell.
    ASHLAR_INLINE Point spacing() const { return spacing_; }
    ASHLAR_INLINE Point inverse_spacing() const { return inverse_spacing_; }
    ASHLAR_INLINE double cell_volume() const { return spacing_.x * spacing_.y * spacing_.z; }

    /// Along `axis`, of the points with that index: by default, of the cells' centres. Mirror images lie at exactly
    /// the same distance from the middle of the domain, and the outermost nodes exactly at `lo` and `hi`.
    ASHLAR_INLINE double coordinate(int axis, int index, Centring centring = {}) const {
        const int cells = domain_.extent()[axis];
        const double offset = centring.nodal[axis] * active()[axis] == 0 ? 0.5 : 0.0;
        const double past_middle = index - domain_.lo[axis] + (offset - 0.5 * cells);
        // The distance from the nearer side is rounded as it would be at the side that is further from zero.
        const double furthest = greater(-lo_[axis], hi_[axis]);
        const double inwards = furthest - (furthest - (0.5 * cells - std::abs(past_middle)) * spacing_[axis]);
        return choose(past_middle < 0, lo_[axis] + inwards,
                      choose(past_middle > 0, hi_[axis] - inwards, 0.5 * lo_[axis] + 0.5 * hi_[axis]));
    }
    /// The same for all axes.
    ASHLAR_INLINE Point position(int i, int j, int k, Centring centring = {}) const {
        return {coordinate(0, i, centring), coordinate(1, j, centring), coordinate(2, k, centring)};
    }

    /// `extent` on the active axes and 1 on the others: the form of a ratio or of a tile's size.
    [[nodiscard]] Index on_active_axes(Index extent) const { return (extent - 1) * active() + 1; }
    /// The same space in finer cells. Throws unless the ratio is positive and the indices stay within the limit.
    [[nodiscard]] Geometry refined(Index ratio) const;
    /// The same in coarser ones. Throws unless the domain is whole coarse cells.
    [[nodiscard]] Geometry coarsened(Index ratio) const;

    /// The part of `points` that is not beyond a wall. Periodic sides are not walls.
    [[nodiscard]] Box within_walls(const Box& points, Centring centring = {}) const;

    /// Calls `visit(shift)` for each whole number of periods by which `cells` can be shifted to meet the domain.
    template <class Visit>
    void for_each_image(const Box& cells, Visit&& visit) const {
        if (domain_.contains(cells)) {
            visit(Index(0));
            return;
        }
        const Box periods = cells.shifted(-domain_.lo).coarsened(domain_.extent());
        for_each_point(periods & Box{periods.lo * periodic_, periods.hi * periodic_},
                       [&](Index period) { visit(-period * domain_.extent()); });
    }

private:
    [[nodiscard]] Geometry with_domain(const Box& domain) const;

    Box domain_;
    Index periodic_;
    int dimensions_ = 0;
    Point lo_;
    Point hi_;
    Point spacing_;
    Point inverse_spacing_;
};

}  // namespace ashlar
