#include "ashlar/geometry/axes/domain_check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

namespace ashlar::detail::inline geometry {
namespace {

using MaybeFlaw = std::optional<DomainFlaw>;

// An angle within this of a whole share of a turn, such as 3.1416, is meant to be that.
constexpr double typing_error = 1e-4;

MaybeFlaw fill_lists(DomainSpec& spec) {
    const std::size_t dimensions = spec.cells.size();
    if (dimensions < 1 || dimensions > 3) return DomainFlaw{"cells", "give one, two or three numbers"};
    for (const auto& [member, count] : {std::pair{"lo", spec.lo.size()},
                                        {"hi", spec.hi.size()},
                                        {"periodic", spec.periodic.size()},
                                        {"first_index", spec.first_index.size()},
                                        {"grading", spec.grading.size()},
                                        {"maps", std::max(spec.maps.size(), dimensions)},
                                        {"nodes", std::max(spec.nodes.size(), dimensions)}})
        if (count != 0 && count != dimensions)
            return DomainFlaw{member,
                              fmt::format("{} values for a mesh of {} axes; give one per axis", count, dimensions)};
    for (int axis = int(spec.hi.size()); axis < int(dimensions); ++axis)
        spec.hi.push_back(default_hi(spec.coordinates, axis));
    for (int axis = int(spec.periodic.size()); axis < int(dimensions); ++axis)
        spec.periodic.push_back(axis == 2 && is_angle(spec.coordinates, axis));
    spec.lo.resize(dimensions, 0);
    spec.first_index.resize(dimensions, 0);
    spec.grading.resize(dimensions, 1);
    spec.maps.resize(dimensions);
    spec.nodes.resize(dimensions);
    return std::nullopt;
}

MaybeFlaw check_cells(const DomainSpec& spec, int axis) {
    const double lo = spec.lo[axis];
    const double hi = spec.hi[axis];
    const std::int64_t first = spec.first_index[axis];
    if (spec.cells[axis] < 1) return DomainFlaw{"cells", "each axis needs at least one cell"};
    if (!(hi > lo) || !std::isnormal((hi - lo) / spec.cells[axis]))
        return DomainFlaw{"hi",
                          fmt::format("along {} the domain runs from {} to {}; put the high end above the low end",
                                      name_of_axis(spec.coordinates, axis), lo, hi)};
    if (first < -Geometry::index_limit || first + spec.cells[axis] > Geometry::index_limit)
        return DomainFlaw{first == 0 ? "cells" : "first_index",
                          fmt::format("cell indices must stay within {} of zero", Geometry::index_limit)};
    return std::nullopt;
}

void round_angles(DomainSpec& spec, int axis) {
    const auto rounded = [](double angle, double exact) {
        return std::abs(angle - exact) < typing_error * std::abs(exact) ? exact : angle;
    };
    double& lo = spec.lo[axis];
    double& hi = spec.hi[axis];
    lo = rounded(lo, pi / 2 * std::round(lo / (pi / 2)));
    hi = rounded(hi, pi / 2 * std::round(hi / (pi / 2)));
    const double repeats = std::round(2 * pi / (hi - lo));
    if (axis == 2 && repeats >= 1 && repeats <= 64 && std::abs(repeats * (hi - lo) - 2 * pi) > 1e-12)
        hi = lo + rounded(hi - lo, 2 * pi / repeats);
}

MaybeFlaw check_range(const DomainSpec& spec, int axis) {
    const double lo = spec.lo[axis];
    const double hi = spec.hi[axis];
    const bool is_radius = axis == 0 && spec.coordinates != Coordinates::cartesian;
    const bool is_theta = axis == 1 && spec.coordinates == Coordinates::spherical;
    if (is_radius && lo < 0)
        return DomainFlaw{"lo", fmt::format("the radius starts at {}, and cannot be negative", lo)};
    if ((is_radius || is_theta) && spec.periodic[axis])
        return DomainFlaw{"periodic", fmt::format("{} cannot be periodic", is_radius ? "the radius" : "theta")};
    if (is_theta && (lo < 0 || hi > pi))
        return DomainFlaw{lo < 0 ? "lo" : "hi",
                          fmt::format("the angle theta runs from {} to {}; keep it from 0 to pi, in radians", lo, hi)};
    if (axis == 2 && is_angle(spec.coordinates, axis) && hi - lo > 2 * pi + 1e-12)
        return DomainFlaw{"hi",
                          fmt::format("the angle phi runs from {} to {}; keep it within 2 pi, in radians", lo, hi)};
    return std::nullopt;
}

// By halving, the coordinates at which the map has risen by equal steps. None if it does not rise all the way.
std::vector<double> nodes_of_map(const std::function<double(double)>& map, double lo, double hi, int cells) {
    const double first = map(lo);
    const double rise = map(hi) - first;
    if (!std::isfinite(rise) || rise <= 0) return {};
    std::vector<double> nodes{lo};
    for (int n = 1; n < cells; ++n) {
        double below = nodes.back();
        double above = hi;
        for (double middle = std::midpoint(below, above); below < middle && middle < above;
             middle = std::midpoint(below, above))
            (map(middle) < first + rise * n / cells ? below : above) = middle;
        nodes.push_back(above);
    }
    nodes.push_back(hi);
    constexpr int samples = 16;
    for (int n = 0; n < cells; ++n)
        for (int part = 0; part < samples; ++part) {
            const auto at = [&](int step) { return map(std::lerp(nodes[n], nodes[n + 1], double(step) / samples)); };
            if (!(at(part) < at(part + 1))) return {};
        }
    return nodes;
}

MaybeFlaw place_nodes(DomainSpec& spec, int axis) {
    const char* name = name_of_axis(spec.coordinates, axis);
    const double lo = spec.lo[axis];
    const double hi = spec.hi[axis];
    const double grading = spec.grading[axis];
    const int cells = spec.cells[axis];
    std::vector<double>& nodes = spec.nodes[axis];
    const char* member = grading != 1 ? "grading" : spec.maps[axis] ? "maps" : "nodes";
    const int ways = int{grading != 1} + int{spec.maps[axis] != nullptr} + int{!nodes.empty()};
    if (ways == 0) return std::nullopt;
    if (ways > 1) return DomainFlaw{member, fmt::format("the program places the cells along {} itself", name)};
    if (cells > Geometry::most_tabulated_cells)
        return DomainFlaw{"cells", fmt::format("a graded axis may have {} cells", Geometry::most_tabulated_cells)};

    if (grading != 1) {
        if (!std::isfinite(grading) || grading <= 0 || cells == 1)
            return DomainFlaw{member, fmt::format("{} along {} needs to be positive, and two cells", grading, name)};
        const double growth = std::log(grading) / (cells - 1);
        for (int n = 0; n <= cells; ++n)
            nodes.push_back(std::lerp(lo, hi, std::expm1(growth * n) / std::expm1(growth * cells)));
    } else if (spec.maps[axis]) {
        nodes = nodes_of_map(spec.maps[axis], lo, hi, cells);
        if (nodes.empty())
            return DomainFlaw{member,
                              fmt::format("the map of {} does not increase all the way from {} to {}", name, lo, hi)};
    }
    if (std::ssize(nodes) != cells + 1 || nodes.front() != lo || nodes.back() != hi)
        return DomainFlaw{member, fmt::format("{} needs {} nodes, from {} to {}", name, cells + 1, lo, hi)};
    for (int n = 0; n < cells; ++n)
        if (!(nodes[n + 1] - nodes[n] > 1e-13 * std::abs(nodes[n])) || !std::isnormal(nodes[n + 1] - nodes[n]))
            return DomainFlaw{member, fmt::format("along {} the nodes do not increase after {}, or too little to tell",
                                                  name, nodes[n])};
    return std::nullopt;
}

}  // namespace

double default_hi(Coordinates coordinates, int axis) { return is_angle(coordinates, axis) ? axis * pi : 1; }

std::optional<DomainFlaw> normalise(DomainSpec& spec) {
    if (auto flaw = fill_lists(spec)) return flaw;
    double cell_count = 1;
    for (int axis = 0; axis < std::ssize(spec.cells); ++axis) {
        if (is_angle(spec.coordinates, axis)) round_angles(spec, axis);
        for (const auto check : {check_cells, check_range})
            if (auto flaw = check(spec, axis)) return flaw;
        if (auto flaw = place_nodes(spec, axis)) return flaw;
        cell_count *= spec.cells[axis];
    }
    spec.grading.clear();
    spec.maps.clear();
    if (cell_count > 0x1p62)
        return DomainFlaw{"cells", fmt::format("{:.3g} cells cannot be counted in 64 bits", cell_count)};
    return std::nullopt;
}

}  // namespace ashlar::detail::inline geometry
