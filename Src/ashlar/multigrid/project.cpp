#include "ashlar/multigrid/project.hpp"

#include <algorithm>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/setup/coupling_sizes.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar {
namespace {

using detail::DoubleVector;
using detail::Stack;

template <class Scale>
struct AddRise {
    int axis;
    Scale scale;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> divergence, View<const double> u) const {
        divergence(i, j, k) += detail::flux_difference(u, {i, j, k}, axis, scale);
    }
};

// The same per unit of a cut cell's fluid.
struct AddOpenRise {
    int axis;
    Metric metric;
    CutCells cuts;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> divergence, View<const double> u) const {
        const Index cell(i, j, k);
        const CutCell& cut = cuts[cell];
        if (cut.fraction == 0) return;
        const auto flow = [&](int side) {
            return cut.apertures[side] > 0 ? cut.apertures[side] * u(cell + side % 2 * Index::unit(axis)) : 0;
        };
        divergence(cell) += metric.flux_difference(axis, cell, flow(2 * axis), flow(2 * axis + 1)) / cut.fraction;
    }
};

struct SubtractProduct {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> u, View<const double> change,
                                  View<const double> beta) const {
        for (int n = 0; n < u.components; ++n) u(i, j, k, n) -= beta(i, j, k) * change(i, j, k, n);
    }
};

void add_levels(DoubleVector& fields, const Stack& stack, const FieldSpec& spec) {
    for (int level = 0; level < stack.size(); ++level) fields.emplace_back(stack.layout(level), spec);
}

// The size of the terms that a divergence is made of on the coarsest level. Finer cells must not loosen its tolerance.
double scale_of(const std::vector<const FieldBase*>& velocity, const Stack& stack) {
    const auto largest_of = [](Point point) { return std::max({point.x, point.y, point.z}); };
    const detail::CouplingSizes& sizes = detail::CouplingSizes::of(stack.layout(0));
    const double inverse = stack.geometry(0).is_uniform() ? largest_of(stack.geometry(0).inverse_spacing())
                                                          : std::sqrt(largest_of(sizes.typical) * sizes.largest_share);
    return detail::largest_magnitude("norm_max", velocity) * inverse;
}

// On the coarsest level, for the same reason.
double largest_of(const Fields<const double>& divergence, const Stack& stack) {
    return divergence.empty() ? 0 : norm_max(divergence.on(stack.layout(0), Centring::cell(), "the divergence"));
}

// Rounding leaves a divergence a mean that no potential can remove, so the solve drops it. A larger one is refused.
SolveReport solve_for(const Unknown<double>& potential, const Coefficient& beta, const DoubleVector& divergence,
                      double scale, const SolveOptions& options) {
    SolveOptions lenient = options;
    lenient.remove_mean = true;
    lenient.absolute_tolerance = std::max(options.absolute_tolerance, 1e-14 * scale);
    SolveReport report = solve(Poisson{beta}, potential, divergence, lenient);
    for (const double mean : report.means_removed)
        if (!options.remove_mean && std::abs(mean) > 1e-12 * scale)
            detail::fail(
                "the velocity cannot be projected: the flow through the walls gives it a mean divergence of "
                "{:.3g} more than it is to have; balance that flow, give the potential a Dirichlet wall, or set "
                "remove_mean",
                mean);
    return report;
}

}  // namespace

SolveReport project_faces(const Fields<double>& velocity, const Unknown<double>& potential, const Coefficient& beta,
                          const SolveOptions& options, const Fields<const double>& divergence) {
    const Stack stack(potential.spec());
    if (stack.has_open_side())
        detail::fail("the potential '{}' of a projection cannot have an open side; an outlet is dirichlet()",
                     stack.name());
    const detail::LaunchBatch batch(stack.runtime().device());
    if (stack.centring() != Centring::cell() || stack.components() != 1)
        detail::fail("project_faces needs a potential on cells with one component, which field '{}' is not",
                     stack.name());
    const int dimensions = stack.geometry(0).dimensions();
    const auto on = [&](const Fields<double>& fields, int level, int axis) -> Field<double>& {
        return fields.on(stack.layout(level), Centring::face(axis), "the velocity");
    };
    const auto average_velocity = [&] {
        for (int axis = 0; axis < dimensions; ++axis)
            for (int level = stack.size() - 1; level > 0; --level)
                average_down(on(velocity, level, axis), on(velocity, level - 1, axis));
    };

    DoubleVector excess;
    DoubleVector gradient;
    std::vector<const FieldBase*> faces;
    add_levels(excess, stack, {.name = "divergence"});
    for (int axis = 0; axis < dimensions; ++axis) stack.require(velocity, Centring::face(axis), 1, "the velocity");
    average_velocity();
    for (int axis = 0; axis < dimensions; ++axis) {
        add_levels(gradient, stack, {.name = "gradient", .centring = Centring::face(axis)});
        for (int level = 0; level < stack.size(); ++level) {
            const Layout& layout = stack.layout(level);
            const auto add = [&](const auto& rise) {
                for_each_cell("divergence", updates(excess[level]), reads(on(velocity, level, axis)), rise);
            };
            if (layout.has_body())
                add(AddOpenRise{axis, layout.metric(), layout.cut_cells()});
            else
                detail::FluxScale::of(layout).with(
                    [&]<class Scale>(const Scale& scale) { add(AddRise<Scale>{axis, scale}); });

            faces.push_back(&on(velocity, level, axis));
        }
    }

    if (!divergence.empty()) stack.require(divergence, Centring::cell(), 1, "the divergence");
    for (int level = 0; level < stack.size() && !divergence.empty(); ++level)
        axpy(excess[level], -1, divergence.on(stack.layout(level), Centring::cell(), "the divergence"));

    SolveReport report =
        solve_for(potential, beta, excess, std::max(largest_of(divergence, stack), scale_of(faces, stack)), options);
    fluxes(Poisson{beta}, potential, gradient);
    for (int axis = 0; axis < dimensions; ++axis)
        for (int level = 0; level < stack.size(); ++level)
            detail::combine("project", on(velocity, level, axis), 1, on(velocity, level, axis), -1,
                            on(gradient, level, axis));
    average_velocity();
    return report;
}

SolveReport project_cells(const Unknown<double>& velocity, const Unknown<double>& potential, const Coefficient& beta,
                          const SolveOptions& options, const Fields<const double>& divergence) {
    const Stack stack(velocity.spec());
    const detail::LaunchBatch batch(stack.runtime().device());
    DoubleVector excess;
    DoubleVector gradient;
    add_levels(excess, stack, {.name = "divergence", .centring = Centring::node()});
    add_levels(gradient, stack, {.name = "gradient", .components = stack.components()});
    detail::nodal_divergence_less(velocity, divergence, excess);
    std::vector<const FieldBase*> cells;
    cells.reserve(stack.size());
    for (int level = 0; level < stack.size(); ++level) cells.push_back(&stack[level]);

    SolveReport report =
        solve_for(potential, beta, excess, std::max(largest_of(divergence, stack), scale_of(cells, stack)), options);
    nodal_gradient(potential, gradient);
    const auto on = [&](const auto& fields, int level) -> auto& {
        return fields.on(stack.layout(level), Centring::cell(), "the projection");
    };
    for (int level = stack.size() - 1; level >= 0; --level) {
        Field<double>& u = stack.to_write(level);
        if (beta.fields.empty())
            detail::combine("project", u, 1, u, -beta.number, gradient[level]);
        else
            for_each_cell("project", updates(u), reads(gradient[level]), reads(on(beta.fields, level)),
                          SubtractProduct{});
        if (level + 1 < stack.size()) average_down(stack[level + 1], u);
    }
    return report;
}

}  // namespace ashlar
