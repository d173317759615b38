#include "ashlar/multigrid/cut/cut_discretisation.hpp"

#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// A stress differs on all faces of a fitted cell, and a diffusive flux only on those of a cut one.
struct HasFurtherFluxes {
    Views<const int> numbers;
    int sides;

    ASHLAR_INLINE bool operator()(int box, Index cell) const {
        bool has = numbers[box](cell) >= 0;
        for (int side = 0; side < sides; ++side) has = has || numbers[box](cell + step_to(side)) >= 0;
        return has;
    }
};

struct PassOverSources {
    SourcePass pass;
    const ListedPoint* cells;
    double* kept;
    FurtherFluxes fluxes;
    int component;
    int dimensions;
    Metric metric;
    Views<double> sources;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto [cell, box] = cells[n];
        double& source = sources[box](cell);
        if (pass == SourcePass::keep) kept[n] = source;
        double outflow = 0;
        if (pass == SourcePass::correct) {
            const FurtherFluxes::InBox further = fluxes.in(box, component);
            outflow = further.through_wall(cell) / metric.volume(cell);
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis)
                if (axis < dimensions)
                    outflow += metric.flux_difference(axis, cell, further.across(axis, cell),
                                                      further.across(axis, cell + Index::unit(axis)));
        }
        source = kept[n] - outflow;
    }
};

struct AddWallTerms {
    FittedCells fitted;
    CutCells cuts;
    int component;
    double unit;  // over the mean volume
    Views<int> packed;
    int first_word;
    bool is_coarsest;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto [cell, box] = fitted.cells[n];
        const std::int64_t place = n * WallStencil::results + WallStencil::of_wall;
        const double conductance = unit * fitted.stencils[component * fitted.count + n].wall_conductance;
        double coefficient = std::abs(fitted.factors[place]);
        if (conductance == 0 || coefficient == 0) return;  // as for all ghosts
        Point normal = direction_of(cuts[cell].wall);
        if (fitted.bulk_factors != nullptr)
            coefficient += square(normal[component]) * (coefficient / 3 + std::abs(fitted.bulk_factors[place]));
        const double term = conductance * coefficient;
        // On a finer level a boundary term leads to the level below, so there the wall counts as a mass.
        if (!is_coarsest) normal = {};
        const View<int> words = packed.at(box, first_word);
        const PackedStencil before{words};
        StencilEntries entries{};
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            entries.off_diagonal[axis] = before.off_diagonal(axis, cell);
            entries.boundary_term[axis] = before.boundary_term(axis, cell) + float(term * square(normal[axis]));
        }
        entries.mass = before.mass(cell) + (inner(normal, normal) < 0.5 ? float(term) : 0);
        PackedStencil::store(words, cell, entries);
    }
};

struct RecordFurtherFluxes {
    FurtherFluxes fluxes;
    Metric metric;
    FluxSheets sheets;

    ASHLAR_INLINE auto bind(int item, int n) const {
        return [this, n, interface = sheets.interfaces[item], total = sheets.totals[item]](int i, int j, int k) {
            const FurtherFluxes::InBox further =
                fluxes.in(sheets.is_fine ? interface.fine_box : interface.coarse_box, n);
            total(i, j, k, n) +=
                interface.recorded_flux<false>(metric, {i, j, k}, sheets.is_fine, sheets.ratio,
                                               [&](Index face) { return further.across(interface.axis, face); });
        };
    }
};

// They are given per unit of open area.
struct FinishFluxes {
    FurtherFluxes fluxes;
    CutCells cuts;
    int axis;  // -1 for the wall
    Views<double> result;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, further = fluxes.in(box, n), flux = result[box]](int i, int j, int k) {
            const Index point(i, j, k);
            const double area = axis < 0 ? cuts[point].wall_area : cuts.aperture(axis, point);
            const double all = axis < 0 ? further.through_wall(point) : flux(point, n) + further.across(axis, point);
            flux(point, n) = area > 0 ? all / greater(area, 1e-200) : 0;
        };
    }
};

}  // namespace

CutDiscretisation::CutDiscretisation(const CellProblem& problem, Part part)
    : CellDiscretisation(problem, part), problem_(problem) {
    levels_.reserve(stack().size());
    for (int level = 0; level < stack().size(); ++level) {
        WallStencils stencils(problem, level, part, walls(level));
        const Layout& layout = stack().layout(level);
        DeviceArray<ListedPoint> cells =
            list_points("multigrid: fit stencils", points_near_wall(layout, problem.reads_edges() ? 2 : 1),
                        HasFurtherFluxes{stencils.fluxes().numbers,
                                         problem.reads_edges() ? 2 * layout.geometry().dimensions() : 0});
        DeviceArray<double> sources(layout.runtime(), cells.size() * part.count);
        levels_.push_back({std::move(stencils), std::move(cells), std::move(sources)});
    }
    pass_over_sources(SourcePass::keep);
}

void CutDiscretisation::take_data() {
    CellDiscretisation::take_data();
    pass_over_sources(SourcePass::keep);
}

void CutDiscretisation::pass_over_sources(SourcePass pass) {
    for (int level = 0; level < stack().size(); ++level) {
        OnLevel& own = levels_[level];
        for (int n = 0; n < part().count; ++n)
            launch_indices("multigrid: fluxes beside the body", stack().runtime(), std::ssize(own.cells),
                           PassOverSources{pass, own.cells.data(), own.sources.data() + n * own.cells.size(),
                                           own.stencils.fluxes(), n, stack().geometry(level).dimensions(),
                                           stack().layout(level).metric(),
                                           problem_.cut->sources[level].subfield(part().first + n).views(0)});
    }
}

void CutDiscretisation::complete(DoubleVector& u) {
    CellDiscretisation::complete(u);
    for (int level = 0; level < stack().size(); ++level) levels_[level].stencils.find_fluxes(u[level]);
    pass_over_sources(SourcePass::correct);
}

double CutDiscretisation::largest_source(const DoubleVector* u) {
    pass_over_sources(SourcePass::restore);
    return CellDiscretisation::largest_source(u);
}

LevelStencil CutDiscretisation::assemble_stencil(int level, Part components) {
    LevelStencil result = CellDiscretisation::assemble_stencil(level, components);
    const FittedCells fitted = levels_[level].stencils.fitted();
    for (int n = 0; n < components.count; ++n)
        launch_indices("multigrid: assemble stencil", stack().runtime(), fitted.count,
                       AddWallTerms{fitted, stack().layout(level).cut_cells(), components.first + n,
                                    std::abs(unit()) / stack().geometry(level).mean_cell_volume(),
                                    result.stencil.views(0), PackedStencil::words * n, level == 0});
    if (level == 0) return result;
    Field<float>& unknowns =
        result.unknowns.emplace(stack().layout(level), FieldSpec{.name = "multigrid.free", .ghosts = 1}, Unwritten{});
    fill(unknowns, 1);
    set_absent(unknowns, 0);
    return result;
}

// No share of a residual is moved under the finer level, since the face between may be closed.
void CutDiscretisation::restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& /*spare*/,
                                       double /*diffusion*/) {
    average_down_by(PointWeights::By::count, fine, coarse);
}

void CutDiscretisation::finish_recording(int level, const FluxSheets& sheets, const PackedWorkList& cells) const {
    launch("multigrid: record fluxes", cells, part().count,
           RecordFurtherFluxes{levels_[level].stencils.fluxes(), metric_if_any(stack().layout(level)), sheets});
}

void CutDiscretisation::finish_fluxes(int level, int axis, Field<double>& faces) const {
    launch("multigrid: fluxes", points_near_wall(faces.layout(), 1, faces.centring()), part().count,
           FinishFluxes{levels_[level].stencils.fluxes(), faces.layout().cut_cells(), axis, faces.views(0)});
}

DoubleVector CutDiscretisation::wall_fluxes() {
    DoubleVector cells;
    for (int level = 0; level < stack().size(); ++level)
        finish_fluxes(
            level, -1,
            cells.emplace_back(stack().layout(level), FieldSpec{.name = "multigrid.flux", .components = part().count}));
    return cells;
}

}  // namespace ashlar::detail::inline multigrid
