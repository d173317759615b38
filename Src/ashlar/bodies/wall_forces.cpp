#include "ashlar/bodies/wall_forces.hpp"

#include "ashlar/amr/uncovered.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/body.hpp"
#include "ashlar/bodies/extrapolation.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {
namespace {

struct AddWallTotals {
    CutCells cuts;
    int component;
    int terms;  // 1 for an integral, and 3 for a force
    Index nodal;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const int> is_open, View<const double> u) const {
        const Index cell(i, j, k);
        if (is_open(cell) == 0 || !cuts.is_cut(cell)) return;
        const CutCell& cut = cuts[cell];
        double value = 0;
        ASHLAR_NO_UNROLL
        for (int n = 0; n < 8; ++n) {
            const Index corner = detail::corner_of(n);
            const Point tents =
                Point{0.5, 0.5, 0.5} + detail::times(detail::as_point(2 * corner - 1), cut.wall_centroid);
            value += (nodal == 0 ? 0.125 : tents.x * tents.y * tents.z) * u(cell + corner * nodal, component);
        }
        for (int term = 0; term < terms; ++term)
            bins.add(terms * cut.body + term, value * (terms == 1 ? cut.wall_area : cut.wall[term]));
    }
};

void add_wall_totals(const Hierarchy& hierarchy, int level, const Field<double>& values, int component,
                     std::vector<double>& totals) {
    const Field<int> is_open = uncovered_cells(hierarchy, level);
    const std::vector<double> found =
        reduce_bins("integrate over the wall", int(totals.size()), reads(is_open), reads(values),
                    AddWallTotals{values.layout().cut_cells(), component, int(totals.size()) / Body::most_numbers,
                                  values.centring().nodal});
    for (std::size_t n = 0; n < totals.size(); ++n) totals[n] += found[n];
}

}  // namespace

std::vector<double> wall_integral(const AmrField<double>& field, int component) {
    field[0].require_component(component);
    if (field[0].centring() != Centring::cell())
        detail::fail("an integral over the wall needs a field on cells, which '{}' is not", field.spec().name);
    std::vector<double> totals(Body::most_numbers);
    for (const Level& level : field.hierarchy().levels())
        add_wall_totals(field.hierarchy(), level, field[level], component, totals);
    return totals;
}

std::vector<Point> pressure_forces(const AmrField<double>& pressure, int component) {
    pressure[0].require_component(component);
    const Hierarchy& hierarchy = pressure.hierarchy();
    const Index nodal = pressure[0].centring().nodal;
    if (nodal != 0 && nodal != hierarchy.coarsest_geometry().active())
        detail::fail("a pressure belongs on cells or on nodes, and field '{}' is on neither", pressure.spec().name);
    std::vector<double> totals(3 * std::size_t{Body::most_numbers});
    for (const Level& level : hierarchy.levels()) {
        if (nodal != 0 || !level.layout.has_body()) {
            add_wall_totals(hierarchy, level, pressure[level], component, totals);
            continue;
        }
        Field<double> on_wall(level.layout, {.name = pressure.spec().name});
        extrapolate_to_wall(pressure[level].subfield(component), on_wall);
        add_wall_totals(hierarchy, level, on_wall, 0, totals);
    }
    std::vector<Point> forces(Body::most_numbers);
    // Around the axis of an r-z mesh, the radial forces cancel.
    const bool is_round = hierarchy.coarsest_geometry().coordinates() != Coordinates::cartesian;
    for (std::size_t body = 0; body < forces.size(); ++body)
        forces[body] = {is_round ? 0 : totals[3 * body], totals[3 * body + 1], totals[3 * body + 2]};
    return forces;
}

}  // namespace ashlar
