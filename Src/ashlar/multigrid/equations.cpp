#include "ashlar/multigrid/equations.hpp"

namespace ashlar {

Equation::Equation(const Poisson& given) : kind(Kind::poisson), a(0), alpha(0.0), b(-1), beta(given.beta) {}

Equation::Equation(const Helmholtz& given)
    : kind(Kind::helmholtz), a(given.a), alpha(given.alpha), b(given.b), beta(given.beta) {}

Equation::Equation(const Viscous& given)
    : kind(Kind::viscous), a(1), alpha(given.alpha), b(given.b), beta(given.eta), kappa(given.kappa) {}

Equation::Equation(const SevenPoint& given)
    : kind(Kind::seven_point), a(0), alpha(0.0), b(1), beta(1.0), stencil(given.coefficients) {}

}  // namespace ashlar
