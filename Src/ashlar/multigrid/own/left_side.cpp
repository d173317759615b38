#include "ashlar/multigrid/own/left_side.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/face_fluxes.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"

namespace ashlar::detail::inline multigrid {

LeftSide::LeftSide(const Operator& given, const Stack& stack)
    : given_(given),
      stack_(stack),
      spec_{.name = stack.name(),
            .components = stack.components(),
            .component_names = stack[0].spec().component_names,
            .ghosts = given.ghosts,
            .boundaries = stack.walls(),
            .along = stack[0].spec().along},
      below_(stack.below({0, stack.components()})) {
    if (!given.apply) fail("the Operator for '{}' has no function to `apply`", stack.name());
    stack.layout(0).require_no_body("an Operator");
    if (stack.has_open_side())
        fail("field '{}' has an open side, and nothing says what an Operator is beyond that", stack.name());
    if (!stack.is_homogeneous()) return;
    DoubleVector zero = make_vector();
    for (Field<double>& level : zero) fill(level, 0);
    at_zero_ = (*this)(zero);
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
        const bool has_result = on.given_result.has_value();
        Field<double>& sum = left.emplace_back(std::move(on.result()));
        if (!on.given_fluxes.empty()) subtract_divergence(sum, has_result ? &sum : nullptr, -1, on.given_fluxes);
    }
    if (!at_zero_.empty()) combine(left, left, -1, at_zero_);
    return left;
}

void LeftSide::linearise_about(DoubleVector& u) const {
    if (!given_.linearise) return;
    complete(u);
    for (int level = 0; level < stack_.size(); ++level) given_.linearise(Operand(stack_.number_of(level), u[level]));
}

}  // namespace ashlar::detail::inline multigrid
