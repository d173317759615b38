#include "ashlar/geometry/geometry.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/axes/crossing.hpp"
#include "ashlar/geometry/axes/domain_check.hpp"
#include "ashlar/geometry/axes/extent.hpp"
#include "ashlar/geometry/axes/stretching.hpp"

namespace ashlar {
namespace {

template <class T>
T entry(const std::vector<T>& list, std::size_t axis, T fallback) {
    return axis < list.size() ? T(list[axis]) : fallback;
}

template <class Vector, class T>
Vector per_axis(const std::vector<T>& list, T fallback) {
    return {entry(list, 0, fallback), entry(list, 1, fallback), entry(list, 2, fallback)};
}

template <class Along>
Point point_of(const Along& along) {
    return {along(0), along(1), along(2)};
}

// The far side of the axis must be cells of the mesh.
std::optional<detail::DomainFlaw> find_flaw_across(const Geometry& mesh) {
    for (const int axis : {0, 1}) {
        if (!mesh.is_singular(axis, false) && !mesh.is_singular(axis, true)) continue;
        const detail::FarSide far = detail::FarSide::of(mesh, axis);
        if (far.is_half_turned && mesh.domain().extent().z % 2 != 0 && mesh.domain().extent().z > 1)
            return detail::DomainFlaw{"cells", "phi needs an even number of cells, so that each has one opposite"};
        if ((far.is_half_turned && mesh.is_graded(2)) || (far.is_upside_down && mesh.is_graded(1)))
            return detail::DomainFlaw{
                "grading",
                "an angle that goes all round the axis or the origin cannot be graded, because "
                "each cell needs one opposite; start the radius above 0, or take a part of the angle"};
    }
    return std::nullopt;
}

template <class T, class Fallback>
std::vector<T> read_per_axis(Inputs& inputs, const char* key, std::vector<T> defaults, const Fallback& fallback,
                             std::size_t dimensions, const char* meaning) {
    while (defaults.size() < dimensions) defaults.push_back(fallback(int(defaults.size())));
    defaults.resize(dimensions);
    return inputs.get_list<T>(key, defaults, meaning, {1, 3});
}

Coordinates read_coordinates(Inputs& inputs, Coordinates fallback) {
    std::vector<Coordinates> all{Coordinates::cartesian, Coordinates::cylindrical, Coordinates::spherical};
    std::swap(all.front(), all[int(fallback)]);
    const std::string name = inputs.choose("mesh.coordinates", {name_of(all[0]), name_of(all[1]), name_of(all[2])},
                                           "the axes are x y z, or r z phi, or r theta phi");
    return *std::ranges::find(all, name, [](Coordinates one) { return name_of(one); });
}

}  // namespace

Geometry::Geometry(const DomainSpec& spec) {
    if (const auto flaw = become(spec)) detail::fail("DomainSpec::{}: {}", flaw->member, flaw->problem);
}

std::optional<detail::DomainFlaw> Geometry::become(DomainSpec spec) {
    if (auto flaw = detail::normalise(spec)) return flaw;
    dimensions_ = int(spec.cells.size());
    coordinates_ = spec.coordinates;
    lo_ = per_axis<Point>(spec.lo, 0.0);
    hi_ = per_axis<Point>(spec.hi, 1.0);
    periodic_ = per_axis<Index>(spec.periodic, false);
    spec.nodes.resize(3);
    if (!std::ranges::all_of(spec.nodes, &std::vector<double>::empty))
        stretching_ = detail::Stretching::of({spec.nodes[0], spec.nodes[1], spec.nodes[2]});
    length_ = hi_ - lo_;
    *this = with_domain(Box::of_extent(per_axis<Index>(spec.cells, 1)).shifted(per_axis<Index>(spec.first_index, 0)));
    return find_flaw_across(*this);
}

Geometry Geometry::from_inputs(Inputs& inputs, const DomainSpec& defaults) {
    DomainSpec spec;
    spec.cells = inputs.require_list<int>(
        "mesh.cells", defaults.cells.empty() ? std::vector{64, 64, 64} : defaults.cells,
        "cells of level 0; one, two or three numbers, which sets the dimension", {1, 3}, at_least(1));
    const std::size_t axes = spec.cells.size();
    spec.coordinates = read_coordinates(inputs, defaults.coordinates);
    // The program's corners and sides mean nothing in other coordinates.
    const DomainSpec own = spec.coordinates == defaults.coordinates ? defaults : DomainSpec{};
    const auto zero = [](int /*axis*/) { return 0; };
    const auto hi = [&](int axis) { return detail::default_hi(spec.coordinates, axis); };
    const auto is_phi = [&](int axis) { return axis == 2 && is_angle(spec.coordinates, axis); };
    spec.lo = read_per_axis(inputs, "mesh.lo", own.lo, zero, axes, "low corner of the domain");
    spec.hi = read_per_axis(inputs, "mesh.hi", own.hi, hi, axes, "high corner of the domain");
    spec.periodic = read_per_axis(inputs, "mesh.periodic", own.periodic, is_phi, axes, "1 for each periodic axis");
    spec.first_index =
        read_per_axis(inputs, "mesh.first_index", defaults.first_index, zero, axes, "index of the first cell");
    spec.grading = read_per_axis(
        inputs, "mesh.grading", own.grading, [](int /*axis*/) { return 1; }, axes,
        "per axis, the width of the last cell over that of the first");
    spec.maps = own.maps;
    spec.nodes = own.nodes;
    Geometry geometry;
    if (const auto flaw = geometry.become(spec)) {
        const std::string member = flaw->member;
        inputs.refuse("mesh." + (member == "maps" ? "lo" : member == "nodes" ? "cells" : member), flaw->problem);
    }
    return geometry;
}

DomainSpec Geometry::spec() const {
    DomainSpec spec;
    for (int axis = 0; axis < dimensions_; ++axis) {
        spec.cells.push_back(domain_.extent()[axis]);
        spec.lo.push_back(lo_[axis]);
        spec.hi.push_back(hi_[axis]);
        spec.periodic.push_back(periodic_[axis] != 0);
        spec.first_index.push_back(domain_.lo[axis]);
        std::vector<double>& nodes = spec.nodes.emplace_back();
        for (int n = domain_.lo[axis]; is_graded(axis) && n <= domain_.hi[axis] + 1; ++n)
            nodes.push_back(host_coordinate(axis, n, Centring::node()));
    }
    spec.coordinates = coordinates_;
    return spec;
}

Geometry Geometry::with_domain(const Box& domain) const {
    Geometry result = *this;
    result.domain_ = domain;
    const Index cells = domain.extent();
    const Index counted = cells * active();
    const auto unless = [](bool is_unknown, double value) {
        return is_unknown ? std::numeric_limits<double>::quiet_NaN() : value;
    };
    result.middle_ = point_of([&](int axis) { return unless(is_graded(axis), 0.5 * lo_[axis] + 0.5 * hi_[axis]); });
    result.step_ = point_of([&](int axis) { return unless(is_graded(axis), length_[axis] / cells[axis]); });
    result.spacing_ = point_of([&](int axis) { return unless(is_angle(coordinates_, axis), result.step_[axis]); });
    result.inverse_spacing_ = point_of([&](int axis) {
        return unless(axis < dimensions_ && std::isnan(result.spacing_[axis]), counted[axis] / length_[axis]);
    });
    return result;
}

bool operator==(const Geometry& a, const Geometry& b) {
    return a.domain_ == b.domain_ && a.periodic_ == b.periodic_ && a.dimensions_ == b.dimensions_ && a.lo_ == b.lo_ &&
           a.hi_ == b.hi_ && a.coordinates_ == b.coordinates_ && a.stretching_ == b.stretching_;
}

bool Geometry::is_graded(int axis) const { return stretching_ != nullptr && stretching_->has(axis); }

void Geometry::require_uniform(std::string_view user) const {
    if (coordinates_ != Coordinates::cartesian)
        detail::fail("{} needs a Cartesian mesh, and mesh.coordinates is {}", user, name_of(coordinates_));
    if (stretching_ != nullptr) detail::fail("{} needs even cells, and the mesh is graded (mesh.grading)", user);
}

const char* Geometry::advice_on_nan() const {
    return is_uniform() ? ""
                        : "; on this curved or graded mesh, a Geometry's spacing, volume or position may be NaN, so "
                          "take them from the layout's metric";
}

Geometry Geometry::flattened() const {
    Geometry flat = *this;
    flat.coordinates_ = Coordinates::cartesian;
    return flat.stretched(nullptr);
}

Geometry Geometry::stretched(const detail::Stretching* stretching) const {
    Geometry result = *this;
    result.stretching_ = stretching;
    return result.with_domain(domain_);
}

Geometry Geometry::spaced_like(const Geometry& other) const {
    Geometry result = *this;
    result.length_ = other.length_;
    return result.with_domain(domain_);
}

double Geometry::mean_cell_volume() const {
    if (is_uniform()) return cell_volume();
    double volume = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const detail::Extent whole{(lo_[axis] + hi_[axis]) / 2, hi_[axis] - lo_[axis]};
        volume *=
            (axis < dimensions_ ? whole : detail::Extent::of_inactive(coordinates_, axis)).volume(coordinates_, axis);
    }
    return volume / double(domain_.size());
}

double Geometry::host_coordinate(int axis, int index, Centring centring) const {
    if (!is_graded(axis)) return coordinate(axis, index, centring);
    if (centring.nodal[axis] == 0)
        return (host_coordinate(axis, index, Centring::node()) + host_coordinate(axis, index + 1, Centring::node())) /
               2;
    const int cells = domain_.extent()[axis];
    const int copy = floor_divide(index - domain_.lo[axis], cells);
    const int n = index - domain_.lo[axis] - copy * cells;
    const double length = hi_[axis] - lo_[axis];
    if (periodic_[axis] != 0 && copy == 1 && n == 0) return hi_[axis];
    if (periodic_[axis] != 0 || copy % 2 == 0) return stretching_->node(axis, n, cells) + copy * length;
    return hi_[axis] + (hi_[axis] - stretching_->node(axis, cells - n, cells)) + (copy - 1) * length;
}

Point Geometry::host_position(Index point, Centring centring) const {
    return point_of([&](int axis) { return host_coordinate(axis, point[axis], centring); });
}

double Geometry::cells_up_to(int axis, double x) const {
    const int cells = domain_.extent()[axis];
    if (!is_graded(axis)) return (x - lo_[axis]) * (cells / (hi_[axis] - lo_[axis]));
    const auto node = [&](int n) { return stretching_->node(axis, n, cells); };
    int below = 0;
    for (int above = cells; above - below > 1;) {
        const int middle = below + (above - below) / 2;
        (node(middle) <= x ? below : above) = middle;
    }
    return below + (x - node(below)) / (node(below + 1) - node(below));
}

Geometry Geometry::refined(Index ratio) const {
    ratio = on_active_axes(ratio);
    if (ratio.smallest() < 1) detail::fail("the refinement ratio {} is not positive", to_string(ratio));
    const Index furthest = greater(-domain_.lo, domain_.hi + 1);
    if (!all_at_most(furthest, floor_divide(index_limit, ratio)) ||
        double(domain_.size()) * double(ratio.product()) > 0x1p62)
        detail::fail("refining the cells {} by {} passes the limit of {} on indices or 2^62 on cells; use fewer levels",
                     to_string(domain_), to_string(ratio), index_limit);
    if (!is_uniform() && domain_.refined(ratio).extent().largest() > most_tabulated_cells)
        detail::fail("a level of a curved or graded mesh may have {} cells along an axis; use fewer levels",
                     most_tabulated_cells);
    return with_domain(domain_.refined(ratio));
}

Geometry Geometry::coarsened(Index ratio) const {
    ratio = on_active_axes(ratio);
    if (ratio.smallest() < 1 || domain_.coarsened(ratio).refined(ratio) != domain_)
        detail::fail("the cells {} cannot be coarsened by {}", to_string(domain_), to_string(ratio));
    return with_domain(domain_.coarsened(ratio));
}

Box Geometry::within_walls(const Box& points, Centring centring) const {
    Box inside = points & centring.points(domain_);
    for (int axis = 0; axis < 3; ++axis)
        if (periodic_[axis] != 0) inside = inside.with(axis, points.lo[axis], points.hi[axis]);
    return inside;
}

}  // namespace ashlar
