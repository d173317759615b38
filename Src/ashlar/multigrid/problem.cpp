#include "ashlar/multigrid/problem.hpp"

#include "ashlar/base/fail.hpp"

namespace ashlar::detail {
namespace {

constexpr const char* rhs_role = "the right-hand side";

}  // namespace

Problem::Problem(const Equation& equation, const UnknownSpec& unknown, const Fields<const double>* given_rhs)
    : stack(unknown),
      is_viscous(equation.kind == Equation::Kind::viscous),
      a(equation.a),
      b(equation.b),
      rhs(given_rhs != nullptr ? LevelValues::of(stack, *given_rhs, rhs_role) : LevelValues::of(stack, 0)),
      alpha(LevelValues::of_coefficient(stack, equation.alpha, Centring::cell(), "alpha")) {
    const int dimensions = stack.geometry(0).dimensions();
    if (!std::isfinite(a) || !std::isfinite(b) || (a != 0 && b != 0 && (a < 0) != (b < 0)))
        fail(
            "the equation for '{}' has a = {} and b = {}; they must be finite and not of opposite signs, which would "
            "make it indefinite",
            stack.name(), a, b);
    if (is_on_nodes() && equation.kind != Equation::Kind::poisson)
        fail("field '{}' is on nodes, where the only equation is Poisson", stack.name());
    if (is_viscous && stack.components() != dimensions)
        fail("the velocity '{}' has {} components, but the viscous equation needs one for each of the {} dimensions",
             stack.name(), stack.components(), dimensions);

    if (is_on_nodes()) beta.push_back(LevelValues::of_coefficient(stack, equation.beta, Centring::cell(), "beta"));
    for (int axis = 0; axis < 3 && !is_on_nodes(); ++axis) {
        const auto on_faces = [&](const Coefficient& given, const char* role) {
            return axis < dimensions ? LevelValues::of_coefficient(stack, given, Centring::face(axis), role)
                                     : LevelValues::of(stack, 0);
        };
        beta.push_back(on_faces(equation.beta, is_viscous ? "eta" : "beta"));
        kappa.push_back(on_faces(equation.kappa, "kappa"));
    }
}

void Problem::take_data(Stack unknown, const Fields<const double>& given_rhs) {
    stack = std::move(unknown);
    rhs = LevelValues::of(stack, given_rhs, rhs_role);
}

std::vector<Part> Problem::parts() const {
    if (is_viscous) return {{0, stack.components()}};
    std::vector<Part> parts;
    parts.reserve(stack.components());
    for (int component = 0; component < stack.components(); ++component) parts.push_back({component, 1});
    return parts;
}

Point Problem::link_factors(int level) const {
    const Geometry& geometry = stack.geometry(level);
    const auto along = [&](int axis) {
        const bool links_to_itself = geometry.periodic()[axis] != 0 && geometry.domain().extent()[axis] == 1;
        return links_to_itself ? 0 : std::abs(b) * square(geometry.inverse_spacing()[axis]);
    };
    return {along(0), along(1), along(2)};
}

double Problem::unit() const {
    double diagonal = std::abs(a) * alpha.largest();
    for (int axis = 0; axis < 3; ++axis)
        diagonal += 2 * link_factors(stack.size() - 1)[axis] *
                    (is_on_nodes() ? beta.front().largest() : beta[axis].largest() + kappa[axis].largest());
    if (!std::isfinite(diagonal)) fail("the coefficients of the equation for '{}' overflow; rescale it", stack.name());
    return std::ldexp(a < 0 || b < 0 ? -1.0 : 1.0, std::isnormal(diagonal) ? -std::ilogb(diagonal) : 0);
}

}  // namespace ashlar::detail
