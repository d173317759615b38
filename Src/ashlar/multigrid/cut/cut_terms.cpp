#include "ashlar/multigrid/cut/cut_terms.hpp"

#include <utility>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct WeighFaces {
    CutCells cuts;
    int axis;
    Views<double> values;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, u = values[box]](int i, int j, int k) {
            const Index face(i, j, k);
            const double aperture = cuts.aperture(axis, face);
            // Beyond a wall of the domain both are the cell within, at a distance of 1 from its ghost.
            const double distance = centroid_distance(cuts[face - Index::unit(axis)], cuts[face], axis);
            u(face, n) = aperture > 0 ? aperture / distance * u(face, n) : 0;
        };
    }
};

// `axis` is that of the faces, or -1 for cells.
void weigh(const Source& given, int axis, Field<double>& to) {
    const char* label = "multigrid: weigh cut cells";
    const KernelRequest request(label, writes(to));
    copy_points(label, request.points(), given.views, to.views(0),
                {.count = to.components(), .first_from = given.component});
    if (axis < 0)
        weigh_by_fractions(to);
    else
        launch(label, points_in_or_on_body(to.layout(), to.centring()), to.components(),
               WeighFaces{to.layout().cut_cells(), axis, to.views(0)});
    to.mark_written();
}

LevelValues weighed(const Stack& stack, const LevelValues& given, int axis) {
    if (given.number() == 0) return LevelValues::of(stack, 0);
    std::vector<Field<double>> levels;
    for (int level = 0; level < stack.size(); ++level) {
        const Source source = given.on(level, 0);
        levels.emplace_back(stack.layout(level),
                            FieldSpec{.name = "multigrid.coefficient",
                                      .components = source.views.components,
                                      .centring = axis < 0 ? Centring::cell() : Centring::face(axis)},
                            Unwritten{});
        weigh(source, axis, levels.back());
    }
    return LevelValues::in_place_of(given, std::move(levels));
}

}  // namespace

std::vector<LevelValues> weighed_by_apertures(const Stack& stack, const std::vector<LevelValues>& given) {
    std::vector<LevelValues> by_axis;
    by_axis.reserve(3);
    for (int axis = 0; axis < 3; ++axis) by_axis.push_back(weighed(stack, given[axis], axis));
    return by_axis;
}

CutTerms::CutTerms(Problem& problem, std::vector<LevelValues>& beta)
    : given_beta(std::exchange(beta, weighed_by_apertures(problem.stack, beta))), has_mass_everywhere(problem.a != 0) {
    const Stack& stack = problem.stack;
    for (int level = 0; level < stack.size(); ++level)
        for (int component = 0; component < stack.components(); ++component)
            has_mass_everywhere = has_mass_everywhere && problem.alpha.least(level, component) > 0;
    if (problem.a != 0) problem.alpha = weighed(stack, problem.alpha, -1);
    weigh_sources(problem);
}

void CutTerms::weigh_sources(Problem& problem) {
    const Stack& stack = problem.stack;
    sources.clear();
    for (int level = 0; level < stack.size(); ++level) {
        const Field<double>* given = problem.rhs.field(level);
        sources.emplace_back(
            stack.layout(level),
            FieldSpec{.name = given != nullptr ? given->name() : "zero", .components = stack.components()},
            Unwritten{});
        for (int component = 0; component < stack.components(); ++component) {
            Field<double> own = sources.back().subfield(component);
            weigh(problem.rhs.on(level, component), -1, own);
        }
    }
    problem.rhs = LevelValues::of(stack, std::as_const(sources), "the right-hand side");
}

}  // namespace ashlar::detail::inline multigrid
