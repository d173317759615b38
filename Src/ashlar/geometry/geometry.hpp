#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "ashlar/geometry/centring.hpp"
#include "ashlar/geometry/coordinates.hpp"
#include "ashlar/geometry/point.hpp"

namespace ashlar {

class Inputs;

namespace detail::inline geometry {
class Stretching;
struct DomainFlaw;
}  // namespace detail::inline geometry

/// A domain as a user states it. Lists have one entry per dimension, or none for the default.
struct DomainSpec {
    std::vector<int> cells{};        ///< its length sets the dimension
    std::vector<double> lo{};        ///< default 0
    std::vector<double> hi{};        ///< default 1; pi for theta, and 2 pi for phi
    std::vector<bool> periodic{};    ///< default false, except for phi
    std::vector<int> first_index{};  ///< default 0
    Coordinates coordinates = Coordinates::cartesian;
    /// The width of the last cell over that of the first, in geometric progression; default 1.
    std::vector<double> grading{};
    /// In place of a grading: an increasing function of the coordinate, such as `log`, in which the cells are even. The
    /// list may be short, and an axis's entry empty.
    std::vector<std::function<double(double)>> maps{};
    /// In place of `grading` or `maps`: the coordinates of all faces, from `lo` to `hi`. Axes may be left out or empty.
    std::vector<std::vector<double>> nodes{};
};

/// The cells of one level and where they are in space. Kernels may capture it.
///
/// There are always three axes. In 1D and 2D the last ones are inactive: a single cell of index 0, unit width and
/// zero inverse spacing, with no ghosts and never refined.
///
/// On a curved or graded mesh, what is not the same for all cells is NaN here, and comes from the `Metric`.
class Geometry {
public:
    /// No index of any level may be further from zero than this.
    static constexpr int index_limit = 1 << 29;
    /// @cond LIBRARY
    /// The most cells along one axis of a level that has a `Metric`.
    static constexpr int most_tabulated_cells = 1 << 22;
    /// @endcond

    /// Throws unless it has one to three axes, each with cells, a positive length and indices within the limit; and for
    /// a negative or periodic radius, an angle out of range, or a map that does not increase.
    explicit Geometry(const DomainSpec& spec);
    /// From the keys `mesh.cells`, `mesh.lo`, `mesh.hi`, `mesh.periodic`, `mesh.first_index`, `mesh.coordinates` and
    /// `mesh.grading`, whose defaults a program may set. `mesh.cells` is required; `defaults.cells` is only the example
    /// shown to the user. Throws likewise, naming the key.
    static Geometry from_inputs(Inputs& inputs, const DomainSpec& defaults = {});

    /// A spec from which the constructor makes an equal geometry.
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
    ASHLAR_INLINE Coordinates coordinates() const { return coordinates_; }
    /// Whether it is Cartesian with no grading, so that all its cells are alike.
    ASHLAR_INLINE bool is_uniform() const { return coordinates_ == Coordinates::cartesian && stretching_ == nullptr; }
    /// Whether the cells differ in their extent along `axis`.
    [[nodiscard]] bool is_graded(int axis) const;
    /// Whether that side is the axis, the origin or a pole, which has no area and needs no boundary condition.
    ASHLAR_INLINE bool is_singular(int axis, bool is_high) const {
        if (axis == 0) return coordinates_ != Coordinates::cartesian && !is_high && lo_.x == 0;
        return axis == 1 && dimensions_ > 1 && coordinates_ == Coordinates::spherical &&
               (is_high ? hi_.y == pi : lo_.y == 0);
    }
    /// Throws unless it is uniform, saying that `user` needs that.
    void require_uniform(std::string_view user) const;

    /// The low corner of the domain.
    ASHLAR_INLINE Point lo() const { return lo_; }
    /// The high corner.
    ASHLAR_INLINE Point hi() const { return hi_; }
    /// The widths of a cell. NaN along an angle or a graded axis.
    ASHLAR_INLINE Point spacing() const { return spacing_; }
    ASHLAR_INLINE Point inverse_spacing() const { return inverse_spacing_; }
    /// NaN unless the mesh is uniform.
    ASHLAR_INLINE double cell_volume() const { return spacing_.x * spacing_.y * spacing_.z; }
    /// @cond LIBRARY
    /// The volume of the domain over its number of cells, on any mesh.
    [[nodiscard]] double mean_cell_volume() const;
    /// @endcond

    /// Along `axis`, of the points with that index: by default, of the cells' centres. Mirror images lie at exactly
    /// the same distance from the middle of the domain, and the outermost nodes exactly at `lo` and `hi`. NaN along a
    /// graded axis.
    ASHLAR_INLINE double coordinate(int axis, int index, Centring centring = {}) const {
        const int cells = domain_.extent()[axis];
        const double offset = centring.nodal[axis] * active()[axis] == 0 ? 0.5 : 0.0;
        const double past_middle = index - domain_.lo[axis] + (offset - 0.5 * cells);
        // The distance from the nearer side is rounded as it would be at the side that is further from zero.
        const double furthest = greater(-lo_[axis], hi_[axis]);
        const double inwards = furthest - (furthest - (0.5 * cells - std::abs(past_middle)) * step_[axis]);
        return choose(past_middle < 0, lo_[axis] + inwards,
                      choose(past_middle > 0, hi_[axis] - inwards, middle_[axis]));
    }
    /// The same for all axes.
    ASHLAR_INLINE Point position(int i, int j, int k, Centring centring = {}) const {
        return {coordinate(0, i, centring), coordinate(1, j, centring), coordinate(2, k, centring)};
    }

    /// As `coordinate`, for any mesh, but not in kernels. Ghosts beyond a wall mirror the cells within.
    [[nodiscard]] double host_coordinate(int axis, int index, Centring centring = {}) const;
    /// The same for all axes.
    [[nodiscard]] Point host_position(Index point, Centring centring = {}) const;
    /// The distance from `lo` to the coordinate `x` in cells, with its fraction. For any mesh, but not in kernels.
    [[nodiscard]] double cells_up_to(int axis, double x) const;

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

    friend bool operator==(const Geometry& a, const Geometry& b);

    /// @cond LIBRARY
    /// The same ranges of coordinates, taken as Cartesian and even.
    [[nodiscard]] Geometry flattened() const;
    [[nodiscard]] const detail::Stretching* stretching() const { return stretching_; }
    /// `stretching` is that of another level of the same mesh.
    [[nodiscard]] Geometry stretched(const detail::Stretching* stretching) const;
    /// With the very spacing of `other`, which has the same cells in another place.
    [[nodiscard]] Geometry spaced_like(const Geometry& other) const;
    /// For the end of a message about a NaN. Nothing if the mesh is uniform.
    [[nodiscard]] const char* advice_on_nan() const;
    /// @endcond

private:
    Geometry() = default;
    /// Takes on the spec, unless it is at fault.
    std::optional<detail::DomainFlaw> become(DomainSpec spec);
    [[nodiscard]] Geometry with_domain(const Box& domain) const;

    Box domain_;
    Index periodic_;
    int dimensions_ = 0;
    Coordinates coordinates_ = Coordinates::cartesian;
    const detail::Stretching* stretching_ = nullptr;  // on the host
    Point lo_;
    Point hi_;
    Point length_;  // which rounding may make differ from the distance between those
    Point spacing_;
    Point inverse_spacing_;
    Point step_;  // of the coordinates
    Point middle_;
};

}  // namespace ashlar
