#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/cell/diffusion.hpp"
#include "ashlar/multigrid/cell/seven_point.hpp"
#include "ashlar/multigrid/cell/stress.hpp"
#include "ashlar/multigrid/node/node_discretisation.hpp"

namespace ashlar::detail::inline multigrid {

std::unique_ptr<Problem> Problem::of(const Equation& equation, const UnknownSpec& unknown,
                                     const Fields<const double>* rhs) {
    Stack stack(unknown);
    if (stack.centring() != Centring::cell()) {
        if (equation.kind != Equation::Kind::poisson)
            fail("field '{}' is on nodes, where the only equation is Poisson", stack.name());
        return std::make_unique<NodeProblem>(equation, std::move(stack), rhs);
    }
    if (equation.kind == Equation::Kind::seven_point) {
        stack.layout(0).require_no_body("a SevenPoint equation");
        return std::make_unique<SevenPointProblem>(equation, std::move(stack), rhs);
    }
    if (equation.kind == Equation::Kind::viscous)
        return std::make_unique<StressProblem>(equation, std::move(stack), rhs);
    return std::make_unique<DiffusionProblem>(equation, std::move(stack), rhs);
}

}  // namespace ashlar::detail::inline multigrid
