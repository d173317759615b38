#include "ashlar/multigrid/cut/wall_stress.hpp"

#include "ashlar/device/launch/per_thread.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct FindQuadratics {
    FittedCells fitted;
    const QuadraticWeights* weights;
    Views<const double> values;
    Functional* quadratics;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const int component = int{n >= fitted.count} + int{n >= 2 * fitted.count};
        const ListedPoint cell = fitted.cells[n - component * fitted.count];
        Functional sums{};
        fitted.stencils[n].for_each_datum(values.at(cell.item, component), cell.point, [&](int number, double datum) {
            ASHLAR_UNROLL
            for (int term = 0; term < Functional::size; ++term) sums.of[term] += weights[n].of[number][term] * datum;
        });
        quadratics[n] = sums;
    }
};

// A thread takes one face or wall of one cell.
struct FindStresses {
    FittedCells fitted;
    CutCells cuts;
    const Functional* quadratics;
    Views<const double> values;
    Point inverse_widths;
    double* found;

    // Along a face, in differences per cell, as the kernel for whole cells has them.
    ASHLAR_INLINE static Point plain_gradient(const View<const double>& u, Index cell, int side, int dimensions) {
        const Index next = cell + step_to(side);
        const auto along = [&](int axis) {
            const Index step = Index::unit(axis);
            if (axis == side / 2 || axis >= dimensions) return 0.0;
            return ((u(cell + step) - u(cell - step)) + (u(next + step) - u(next - step))) / 4;
        };
        return {along(0), along(1), along(2)};
    }

    ASHLAR_INLINE void operator()(std::int64_t place) const {
        const std::int64_t n = place / WallStencil::results;
        const auto side = int(place - n * WallStencil::results);
        const std::int64_t per_component = fitted.count * WallStencil::results;
        const int dimensions = values.components;
        const double shear = fitted.factors[place];
        const double bulk = fitted.bulk_factors[place];
        const auto [cell, box] = fitted.cells[n];
        const CutCells all = per_thread(cuts);
        const CutCell& cut = all[cell];
        const bool is_wall = side == WallStencil::of_wall;
        const int axis = is_wall ? 0 : side / 2;
        const Point normal = is_wall ? direction_of(cut.wall) : as_point(Index::unit(axis));
        const Point at = (is_wall ? cut.wall_centroid : cut.side_centroid(side)) - cut.centroid;
        const CutCell& other = all[cell + step_to(is_wall ? 0 : side)];
        const double distance =
            side % 2 == 1 ? centroid_distance(cut, other, axis) : centroid_distance(other, cut, axis);

        // With E as the gradient that is lacking: E n, its transpose times n, and its trace.
        Point along_normal;
        Point transposed;
        double trace = 0;
        const int components = shear != 0 || bulk != 0 ? dimensions : 0;
        ASHLAR_NO_UNROLL
        for (int component = 0; component < components; ++component) {
            const Functional& quadratic = quadratics[component * fitted.count + n];
            const auto slope = [&](Point by) { return quadratic.dot(Functional::slope(at, by)); };
            Point row{slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
            row = is_wall ? length_of(cut.wall) * row
                          : (1 / inverse_widths[axis]) *
                                (distance * row - plain_gradient(values.at(box, component), cell, side, dimensions));
            row = times(row, inverse_widths);
            const double across = found[component * per_component + place];
            row = row + (across - inner(row, normal)) * normal;
            along_normal = along_normal + across * as_point(Index::unit(component));
            transposed = transposed + normal[component] * row;
            trace += row[component];
        }
        const Point stress = shear * (along_normal + transposed) + (bulk - 2.0 / 3 * shear) * trace * normal;
        for (int component = 0; component < dimensions; ++component)
            found[component * per_component + place] = stress[component];
    }
};

}  // namespace

void turn_into_stresses(const FittedCells& fitted, const QuadraticWeights* quadratics, const Field<double>& u,
                        double* found) {
    const char* label = "multigrid: stresses beside the body";
    const Views<const double> values = u.views(u.ghosts());
    DeviceArray<Functional> coefficients(u.runtime(), fitted.count * u.components());
    launch_indices(label, u.runtime(), std::ssize(coefficients),
                   FindQuadratics{fitted, quadratics, values, coefficients.data()});
    launch_indices(label, u.runtime(), fitted.count * WallStencil::results,
                   FindStresses{fitted, u.layout().cut_cells(), coefficients.data(), values,
                                u.geometry().inverse_spacing(), found});
}

}  // namespace ashlar::detail::inline multigrid
