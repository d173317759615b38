#include "ashlar/formula/walls.hpp"

#include "ashlar/mesh/exchange/wall_functions.hpp"

namespace ashlar {
namespace {

struct FormulaCondition {
    double a;
    double b;
    Formula::Evaluator value;

    ASHLAR_INLINE WallCondition operator()(Wall wall) const { return {a, b, value(wall.position, wall.time)}; }
};

}  // namespace

Boundary robin(double a, double b, const Formula& value) {
    static_cast<void>(Boundary(robin(a, b, 0)));  // for its checks
    value.require_variables(4, "a wall, with its place and time,");
    struct Owner {
        Formula formula;
        detail::VaryingCondition<double, FormulaCondition> condition;

        Owner(const Formula& kept, const FormulaCondition& kernel) : formula(kept), condition(kernel) {}
    };
    const auto owner = std::make_shared<Owner>(value, FormulaCondition{a, b, value.evaluator()});
    return {Boundary::Kind::varying, {}, std::shared_ptr<const detail::BoundaryFunction>(owner, &owner->condition)};
}

}  // namespace ashlar
