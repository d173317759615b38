#include "ashlar/multigrid/own/left_side.hpp"

#include <utility>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/face_fluxes.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"

namespace ashlar::detail::inline multigrid {

namespace {

// What fills the ghosts that an Operator is shown.
Boundaries walls_for(const Operator& given, const Stack& stack) {
    Boundaries walls = stack.walls();
    if (given.ghosts == 0) return walls;
    for (const Side side : walls_of(stack.geometry(0)))
        for (int component = 0; component < stack.components(); ++component) {
            Boundary wall = walls.at(side, component);
            if (wall.kind == Boundary::Kind::untouched)
                fail("field '{}' has an untouched boundary at {}, so nothing fills the ghosts for its Operator",
                     stack.name(), name_of(side));
            if (!stack.is_homogeneous()) continue;
            if (wall.function)
                fail(
                    "field '{}' has a kernel for its boundary at {}, which cannot be made homogeneous for an Operator; "
                    "give the Unknown walls with no values instead",
                    stack.name(), name_of(side));
            if (std::exchange(wall.condition.value, 0) != 0) walls.on(side, component, wall);
        }
    return walls;
}

bool has_idle_rank(const Stack& stack) {
    bool is_idle = false;
    for (int level = 0; level < stack.size(); ++level) is_idle = is_idle || stack.layout(level).local_count() == 0;
    return stack.runtime().ranks().max(int{is_idle}) > 0;
}

// A rank with no boxes may have run no part of an Operator that works box by box.
void follow_other_ranks(Operand& on) {
    const int own = int{bool(on.given_result)} + 2 * int{!on.given_fluxes.empty()};
    const int given = on.u.runtime().ranks().max(own);
    if (on.u.layout().local_count() > 0) return;
    if (given % 2 == 1) on.result().mark_written();
    for (int axis = 0; axis < on.u.geometry().dimensions() && given >= 2; ++axis) on.flux(axis).mark_written();
}

}  // namespace

LeftSide::LeftSide(const Operator& given, const Stack& stack)
    : given_(given),
      stack_(stack),
      spec_{.name = stack.name(),
            .components = stack.components(),
            .component_names = stack[0].spec().component_names,
            .ghosts = given.ghosts,
            .boundaries = walls_for(given, stack),
            .along = stack[0].spec().along},
      below_(stack.below({0, stack.components()})),
      has_idle_rank_(has_idle_rank(stack)) {
    if (!given.apply) fail("the Operator for '{}' has no function to `apply`", stack.name());
    stack.layout(0).require_no_body("an Operator");
    if (stack.has_open_side())
        fail("field '{}' has an open side, and nothing says what an Operator is beyond that", stack.name());
}

DoubleVector LeftSide::make_vector() const {
    DoubleVector values;
    for (int level = 0; level < stack_.size(); ++level) values.emplace_back(stack_.layout(level), spec_, Unwritten{});
    return values;
}

// As for the built-in equations, the coarse values are extrapolated past walls.
void LeftSide::complete(DoubleVector& u) const {
    constexpr Interpolation method = Interpolation::quadratic;
    const FieldSpec plain{.components = spec_.components, .along = spec_.along};
    for (int level = stack_.size() - 1; level > 0; --level)
        average_down_by(PointWeights::By::fluid, u[level], u[level - 1]);
    for (int level = 0; level < stack_.size() && given_.ghosts > 0; ++level) {
        Field<double>& fine = u[level];
        GhostFill fill{.values = &fine, .spec = &spec_, .time = stack_.time(), .is_within_level = true};
        if (const Field<double>* coarse = level > 0 ? &u[level - 1] : below_ ? &*below_ : nullptr)
            fill.from_below = std::make_shared<InterpolationPlan::Run<double>>(
                InterpolationPlan::for_ghosts(coarse->layout(), fine, method, nullptr), Blend<double>{coarse->views(0)},
                plain, stack_.time(), fine.views_to_fill(), nullptr,
                InterpolationPlan::for_far_side(coarse->layout(), fine, method, nullptr));
        fill_together({fill});
    }
}

DoubleVector LeftSide::operator()(DoubleVector& u) const {
    const char* reader = "the solver, after the Operator has asked for it,";
    complete(u);
    std::vector<Operand> operands;
    operands.reserve(u.size());
    for (int level = 0; level < stack_.size(); ++level) {
        Operand& on = operands.emplace_back(stack_.number_of(level), u[level]);
        given_.apply(on);
        if (has_idle_rank_) follow_other_ranks(on);
        if (!on.given_result && on.given_fluxes.empty())
            fail("the Operator for '{}' has set neither a result nor fluxes{}", stack_.name(), stack_.place_of(level));
        if (on.given_result) on.given_result->require_values(reader);
        for (const Field<double>& faces : on.given_fluxes) faces.require_values(reader);
        if (on.given_fluxes.size() != operands.front().given_fluxes.size())
            fail("the Operator for '{}' has set fluxes on some levels only", stack_.name());
    }
    for (std::size_t level = operands.size() - 1; level > 0; --level)
        for (std::size_t axis = 0; axis < operands[level].given_fluxes.size(); ++axis)
            average_down(operands[level].given_fluxes[axis], operands[level - 1].given_fluxes[axis]);
    DoubleVector left;
    for (Operand& on : operands) {
        const bool has_result = bool(on.given_result);
        Field<double>& sum = left.emplace_back(std::move(on.result()));
        if (!on.given_fluxes.empty()) subtract_divergence(sum, has_result ? &sum : nullptr, -1, on.given_fluxes);
    }

    return left;
}

void LeftSide::linearise_about(DoubleVector& u) const {
    if (!given_.linearise) return;
    complete(u);
    for (int level = 0; level < stack_.size(); ++level) given_.linearise(Operand(stack_.number_of(level), u[level]));
}

}  // namespace ashlar::detail::inline multigrid
