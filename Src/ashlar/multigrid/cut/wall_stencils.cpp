#include "ashlar/multigrid/cut/wall_stencils.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/cell/stress.hpp"
#include "ashlar/multigrid/cut/body_conditions.hpp"
#include "ashlar/multigrid/cut/quadratic_fit.hpp"
#include "ashlar/multigrid/cut/wall_stress.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// The wall's condition counts for about as much as the nearest neighbours together.
constexpr double weight_of_wall = 4;
// In cells. As between centroids, the two-point flux through the wall is kept from growing large.
constexpr double least_wall_distance = 0.1;

// So many cells are fitted at once, which bounds the memory.
constexpr std::int64_t batch_cells = 1 << 16;

struct IsFitted {
    CutCells cuts;
    Views<const int> presence;

    ASHLAR_INLINE bool operator()(int box, Index cell) const {
        if (presence[box](cell) == 0 || cuts.is_covered(cell)) return false;
        bool is_near = cuts.is_cut(cell);
        for (int side = 0; side < 6 && !is_near; ++side) is_near = cuts.is_cut(cell + step_to(side));
        return is_near;
    }
};

struct NumberCells {
    const ListedPoint* cells;
    Views<int> numbers;

    ASHLAR_INLINE void operator()(std::int64_t n) const { numbers[cells[n].item](cells[n].point) = int(n); }
};

struct alignas(16) Neighbour {
    float x, y, z;
    float weight;

    ASHLAR_INLINE Functional rise() const { return Functional::rise({x, y, z}); }
};

struct CellFit {
    Neighbour placed[block_cells];
    QuadraticFit equations;
    Functional on_wall;
    Functional through_wall;
    double wall_weight;
    double conductance;
};

struct FitQuadratics {
    const ListedPoint* cells;
    const WallCondition* conditions;
    CutCells cuts;
    Point inverse_widths;
    int sides;
    WallStencil* stencils;
    CellFit* fits;

    ASHLAR_INLINE int place_neighbours(Index cell, Neighbour* placed) const {
        const int neighbours = joined_neighbours(cuts, cell);
        const Point centroid = cuts[cell].centroid;
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number) {
            if ((neighbours >> number & 1) == 0) continue;
            const Index step = block_offset(number);

            const CutCell& other = cuts[cell + step];
            const Point offset = as_point(step) + other.centroid - centroid;
            // The value of a cell counts for no more than its own equation does.
            double widest = 0;
            for (int side = 0; side < sides; ++side) widest = greater(widest, other.apertures[side]);
            placed[number] = {float(offset.x), float(offset.y), float(offset.z),
                              float(widest / square(inner(offset, offset) + 0.25))};
        }
        return neighbours;
    }

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Index cell = cells[n].point;
        WallStencil& stencil = stencils[n];
        Neighbour* placed = fits[n].placed;
        stencil.neighbours = place_neighbours(cell, placed);

        // The condition is scaled so that its datum, like the others, is a rise over about a cell.
        const CutCell& own = cuts[cell];
        const Point to_wall = own.wall_centroid - own.centroid;
        const Point normal = times(direction_of(own.wall), inverse_widths);
        const double per_width = greater(length_of(normal), lesser(inverse_widths.x, inverse_widths.y));
        const double scale = 1 / (conditions[n].a + conditions[n].b * per_width);
        const double a = scale * conditions[n].a;
        const double b = scale * conditions[n].b;
        stencil.a = a;
        stencil.value = scale * conditions[n].value;
        const Functional on_wall = Functional::slope(to_wall, b * normal).plus(a, Functional::rise(to_wall));
        const double wall_weight = own.wall_area > 0 ? weight_of_wall * length_of(own.wall) / own.wall_area : 0;
        const double distance = greater(inner(to_wall, direction_of(normal)), least_wall_distance) / per_width;
        const double conductance = own.wall_area / (a * distance + b);
        stencil.wall_conductance = float(a * conductance);
        // A given gradient passes all of a bent wall. Otherwise what counts is the area that faces one way.
        const double facing_area = b * conductance + a * distance / (a * distance + b) * length_of(own.wall);

        fits[n].on_wall = on_wall;
        fits[n].wall_weight = wall_weight;
        // The flux through the wall is the quadratic's, and two-point for what that misses of the condition.
        fits[n].conductance = conductance;
        fits[n].through_wall = Functional::slope(to_wall, facing_area * normal).plus(-conductance, on_wall);

        QuadraticFit fit;
        fit.add(on_wall, wall_weight);
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number)
            if ((stencil.neighbours >> number & 1) != 0) fit.add(placed[number].rise(), placed[number].weight);
        fit.factorise();
        fits[n].equations = fit;
    }
};

// A thread takes one result of one cell.
struct FindWeights {
    const ListedPoint* cells;
    CutCells cuts;
    WallEntries domain_walls;
    Point inverse_widths;
    int sides;
    const CellFit* fits;
    WallStencil* stencils;
    QuadraticWeights* quadratics;  // null unless they are wanted
    int results;

    // What the two-point difference across a side gets wrong.
    ASHLAR_INLINE Functional correction(Index cell, int box, int side) const {
        const CutCell& own = cuts[cell];
        const Index next = cell + step_to(side);
        const int axis = side / 2;
        const double sign = 2 * (side % 2) - 1;
        if (side >= sides || own.apertures[side] == 0 || !(cuts.is_cut(cell) || cuts.is_cut(next))) return {};
        if (cuts.is_beyond_wall(next)) {
            // Its ghost is made for a value at the cell's centre. Only a box's own cells have such ghosts.
            if (!domain_walls.table.slots[6 * box + side].box.contains(cell)) return {};
            const WallCondition wall = domain_walls.at(box, Side::numbered(side), cell);
            return Functional{}.plus(-sign * wall.a / (wall.b * inverse_widths[axis] + wall.a / 2),
                                     Functional::rise(-1 * own.centroid));
        }
        const CutCell& other = cuts[next];
        const double distance = centroid_distance(side % 2 == 1 ? own : other, side % 2 == 1 ? other : own, axis);
        return Functional::slope(own.side_centroid(side) - own.centroid, distance * as_point(Index::unit(axis)))
            .plus(-sign, Functional::rise(as_point(step_to(side)) + other.centroid - own.centroid));
    }

    ASHLAR_INLINE void operator()(std::int64_t place) const {
        const std::int64_t n = place / results;
        const auto result = int(place - n * results);
        const int coefficient = result - WallStencil::results;
        const CellFit& fit = fits[n];
        WallStencil& stencil = stencils[n];
        Functional wanted =
            Functional::unit(coefficient).plus(result == WallStencil::of_wall ? 1 : 0, fit.through_wall);
        if (result < WallStencil::of_wall) wanted = correction(cells[n].point, cells[n].item, result);
        const Functional dual = fit.equations.solve(wanted);
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number) {
            double weight = 0;
            if (number == block_middle)
                weight =
                    fit.wall_weight * dual.dot(fit.on_wall) + (result == WallStencil::of_wall ? fit.conductance : 0);
            else if ((stencil.neighbours >> number & 1) != 0)
                weight = fit.placed[number].weight * dual.dot(fit.placed[number].rise());
            (coefficient < 0 ? stencil.weights[number][result] : quadratics[n].of[number][coefficient]) = float(weight);
            if (result == 0) stencil.weights[number][WallStencil::results] = 0;
        }
    }
};

// The coefficients on the faces across one axis. That on the wall is their mean, by aperture.
struct FindFactors {
    const ListedPoint* cells;
    CutCells cuts;
    Views<const int> numbers;
    Source weighed;
    Source given;
    int axis;
    int dimensions;
    double b;
    double inverse_width;
    double* factors;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto [cell, box] = cells[n];
        const Box valid = numbers.slots[box].box.grown(-Index(1, 1, dimensions - 2));
        const CutCell& cut = cuts[cell];
        double* own = factors + n * WallStencil::results;
        double apertures = 0;
        for (int side = 0; side < 2 * dimensions; ++side) apertures += cut.apertures[side] + 1e-100;
        for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
            const Index next = cell + step_to(side);
            if (valid.contains(cell) || valid.contains(next))
                own[side] = -b * inverse_width * weighed[box](greater(cell, next));
            if (valid.contains(cell))
                own[WallStencil::of_wall] -=
                    b * (cut.apertures[side] + 1e-100) / apertures * given[box](greater(cell, next));
        }
    }
};

struct FindCorrections {
    const ListedPoint* cells;
    const WallStencil* stencils;
    const double* factors;  // null to leave them as differences
    Views<const double> values;
    int component;
    double* found;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const WallStencil& stencil = stencils[n];
        double sums[WallStencil::results + 1]{};
        stencil.for_each_datum(values.at(cells[n].item, component), cells[n].point, [&](int number, double datum) {
            ASHLAR_UNROLL
            for (int result = 0; result <= WallStencil::results; ++result)
                sums[result] += stencil.weights[number][result] * datum;
        });
        ASHLAR_UNROLL
        for (int result = 0; result < WallStencil::results; ++result) {
            const std::int64_t place = n * WallStencil::results + result;
            found[place] = factors != nullptr ? factors[place] * sums[result] : sums[result];
        }
    }
};

}  // namespace

WallStencils::WallStencils(const CellProblem& problem, int level, Part part, const WallTable& domain_walls)
    : numbers_(problem.stack.layout(level), {.name = "multigrid.fitted_cell", .ghosts = 1}, Unwritten{}) {
    const char* label = "multigrid: fit stencils";
    const Layout& layout = numbers_.layout();
    const Runtime& runtime = layout.runtime();
    const Field<int> presence = cells_of_level(layout, 1);
    const Views<const int> is_present = presence.views(presence.ghosts());
    cells_ =
        list_points(label, points_near_wall(layout, 1, Centring::cell(), 1), IsFitted{layout.cut_cells(), is_present});
    const std::int64_t count = std::ssize(cells_);
    fill(numbers_, -1);
    launch_indices(label, runtime, count, NumberCells{cells_.data(), numbers_.views(numbers_.ghosts())});

    stencils_ = DeviceArray<WallStencil>(runtime, count * part.count);
    found_ = DeviceArray<double>(runtime, count * part.count * WallStencil::results);
    factors_ = find_factors(problem, problem.beta, problem.cut->given_beta, level, part.first);
    if (problem.reads_edges()) {
        quadratics_ = DeviceArray<QuadraticWeights>(runtime, count * part.count);
        const std::vector<LevelValues>& kappa = static_cast<const StressProblem&>(problem).kappa;
        bulk_factors_ = find_factors(problem, kappa, problem.cut->given_kappa, level, part.first);
    }
    DeviceArray<CellFit> fits(runtime, lesser(count, batch_cells));
    const Point inverse_widths = layout.geometry().flattened().inverse_spacing();
    const int sides = 2 * layout.geometry().dimensions();
    const int results = WallStencil::results + (problem.reads_edges() ? Functional::size : 0);
    for (int n = 0; n < part.count; ++n) {
        const BodyConditions conditions(problem.stack, level, part.first + n, cells_);
        holds_everywhere_ = holds_everywhere_ && conditions.hold_everywhere;
        for (std::int64_t first = 0; first < count; first += batch_cells) {
            const std::int64_t batch = lesser(batch_cells, count - first);
            WallStencil* stencils = stencils_.data() + n * count + first;
            launch_indices(label, runtime, batch,
                           FitQuadratics{cells_.data() + first, conditions.all.data() + first, layout.cut_cells(),
                                         inverse_widths, sides, stencils, fits.data()});
            launch_indices(
                label, runtime, batch * results,
                FindWeights{cells_.data() + first, layout.cut_cells(), domain_walls.entries(n), inverse_widths, sides,
                            fits.data(), stencils,
                            problem.reads_edges() ? quadratics_.data() + n * count + first : nullptr, results});
        }
    }
}

DeviceArray<double> WallStencils::find_factors(const CellProblem& problem, const std::vector<LevelValues>& weighed,
                                               const std::vector<LevelValues>& given, int level, int component) const {
    const Geometry& geometry = numbers_.geometry();
    DeviceArray<double> factors(numbers_.runtime(), cells_.size() * WallStencil::results);
    factors.set_to_zero();
    for (int axis = 0; axis < geometry.dimensions(); ++axis)
        launch_indices("multigrid: fit stencils", numbers_.runtime(), std::ssize(cells_),
                       FindFactors{cells_.data(), numbers_.layout().cut_cells(), numbers_.views(numbers_.ghosts()),
                                   weighed[axis].on(level, component), given[axis].on(level, component), axis,
                                   geometry.dimensions(), problem.b, geometry.flattened().inverse_spacing()[axis],
                                   factors.data()});
    return factors;
}

void WallStencils::find_fluxes(const Field<double>& u) {
    const std::int64_t count = std::ssize(cells_);
    const bool is_stress = quadratics_.size() > 0;
    for (int n = 0; n < u.components(); ++n)
        launch_indices(
            "multigrid: fit beside the body", u.runtime(), count,
            FindCorrections{cells_.data(), stencils_.data() + n * count, is_stress ? nullptr : factors_.data(),
                            u.views(u.ghosts()), n, found_.data() + n * count * WallStencil::results});
    if (is_stress) turn_into_stresses(fitted(), quadratics_.data(), u, found_.data());
}

}  // namespace ashlar::detail::inline multigrid
