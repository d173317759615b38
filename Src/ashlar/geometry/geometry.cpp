#include "ashlar/geometry/geometry.hpp"

#include <optional>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"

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

struct Flaw {
    const char* member;
    std::string problem;
};

std::optional<Flaw> find_flaw(const DomainSpec& spec) {
    const std::size_t dimensions = spec.cells.size();
    if (dimensions < 1 || dimensions > 3) return Flaw{"cells", "give one, two or three numbers"};
    for (const auto& [member, count] : {std::pair{"lo", spec.lo.size()},
                                        {"hi", spec.hi.size()},
                                        {"periodic", spec.periodic.size()},
                                        {"first_index", spec.first_index.size()}})
        if (count != 0 && count != dimensions)
            return Flaw{member, fmt::format("{} values for a mesh of {} axes; give one per axis", count, dimensions)};

    double cell_count = 1;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const double lo = entry(spec.lo, axis, 0.0);
        const double hi = entry(spec.hi, axis, 1.0);
        const std::int64_t first = entry(spec.first_index, axis, 0);
        cell_count *= spec.cells[axis];
        if (spec.cells[axis] < 1) return Flaw{"cells", "each axis needs at least one cell"};
        if (!(hi > lo) || !std::isnormal((hi - lo) / spec.cells[axis]))
            return Flaw{"hi", fmt::format("along {} the domain runs from {} to {}; put the high end above the low end",
                                          "xyz"[axis], lo, hi)};
        if (first < -Geometry::index_limit || first + spec.cells[axis] > Geometry::index_limit)
            return Flaw{first == 0 ? "cells" : "first_index",
                        fmt::format("cell indices must stay within {} of zero", Geometry::index_limit)};
    }
    if (cell_count > 0x1p62) return Flaw{"cells", fmt::format("{:.3g} cells cannot be counted in 64 bits", cell_count)};
    return std::nullopt;
}

template <class T>
std::vector<T> read_per_axis(Inputs& inputs, const char* key, std::vector<T> defaults, T fallback,
                             std::size_t dimensions, const char* meaning) {
    defaults.resize(dimensions, fallback);
    return inputs.get_list<T>(key, defaults, meaning, {1, 3});
}

}  // namespace

Geometry::Geometry(const DomainSpec& spec) : dimensions_(int(spec.cells.size())) {
    if (const auto flaw = find_flaw(spec)) detail::fail("DomainSpec::{}: {}", flaw->member, flaw->problem);
    lo_ = per_axis<Point>(spec.lo, 0.0);
    hi_ = per_axis<Point>(spec.hi, 1.0);
    periodic_ = per_axis<Index>(spec.periodic, false);
    *this = with_domain(Box::of_extent(per_axis<Index>(spec.cells, 1)).shifted(per_axis<Index>(spec.first_index, 0)));
}

Geometry Geometry::from_inputs(Inputs& inputs, const DomainSpec& defaults) {
    DomainSpec spec;
    spec.cells = inputs.require_list<int>(
        "mesh.cells", defaults.cells.empty() ? std::vector{64, 64, 64} : defaults.cells,
        "cells of level 0; one, two or three numbers, which sets the dimension", {1, 3}, at_least(1));
    const std::size_t axes = spec.cells.size();
    spec.lo = read_per_axis(inputs, "mesh.lo", defaults.lo, 0.0, axes, "low corner of the domain");
    spec.hi = read_per_axis(inputs, "mesh.hi", defaults.hi, 1.0, axes, "high corner of the domain");
    spec.periodic = read_per_axis(inputs, "mesh.periodic", defaults.periodic, false, axes, "1 for each periodic axis");
    spec.first_index =
        read_per_axis(inputs, "mesh.first_index", defaults.first_index, 0, axes, "index of the first cell");
    if (const auto flaw = find_flaw(spec)) inputs.refuse(std::string("mesh.") + flaw->member, flaw->problem);
    return Geometry(spec);
}

DomainSpec Geometry::spec() const {
    DomainSpec spec;
    for (int axis = 0; axis < dimensions_; ++axis) {
        spec.cells.push_back(domain_.extent()[axis]);
        spec.lo.push_back(lo_[axis]);
        spec.hi.push_back(hi_[axis]);
        spec.periodic.push_back(periodic_[axis] != 0);
        spec.first_index.push_back(domain_.lo[axis]);
    }
    return spec;
}

Geometry Geometry::with_domain(const Box& domain) const {
    Geometry result = *this;
    result.domain_ = domain;
    const Index cells = domain.extent();
    const Index counted = cells * active();
    const Point length{hi_.x - lo_.x, hi_.y - lo_.y, hi_.z - lo_.z};
    result.spacing_ = {length.x / cells.x, length.y / cells.y, length.z / cells.z};
    result.inverse_spacing_ = {counted.x / length.x, counted.y / length.y, counted.z / length.z};
    return result;
}

Geometry Geometry::refined(Index ratio) const {
    ratio = on_active_axes(ratio);
    if (ratio.smallest() < 1) detail::fail("the refinement ratio {} is not positive", to_string(ratio));
    const Index furthest = greater(-domain_.lo, domain_.hi + 1);
    if (!all_at_most(furthest, floor_divide(index_limit, ratio)) ||
        double(domain_.size()) * double(ratio.product()) > 0x1p62)
        detail::fail("refining the cells {} by {} passes the limit of {} on indices or 2^62 on cells; use fewer levels",
                     to_string(domain_), to_string(ratio), index_limit);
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
