#include "ashlar/multigrid/setup/problem.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/multigrid/setup/coupling_sizes.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr const char* rhs_role = "the right-hand side";

}  // namespace

Problem::Problem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : stack(std::move(unknown)),
      a(equation.a),
      b(equation.b),
      rhs(given_rhs != nullptr ? LevelValues::of(stack, *given_rhs, rhs_role) : LevelValues::of(stack, 0)),
      alpha(LevelValues::of_coefficient(stack, equation.alpha, Centring::cell(), "alpha")) {
    if (!std::isfinite(a) || !std::isfinite(b) || (a != 0 && b != 0 && (a < 0) != (b < 0)))
        fail(
            "the equation for '{}' has a = {} and b = {}; they must be finite and not of opposite signs, which would "
            "make it indefinite",
            stack.name(), a, b);
}

void Problem::take_data(Stack unknown, const Fields<const double>& given_rhs) {
    stack = std::move(unknown);
    rhs = LevelValues::of(stack, given_rhs, rhs_role);
}

std::vector<Part> Problem::parts() const {
    std::vector<Part> parts;
    parts.reserve(stack.components());
    for (int component = 0; component < stack.components(); ++component) parts.push_back({component, 1});
    return parts;
}

void Problem::store_wall_fluxes(const Fields<double>& /*cells*/) const {
    fail("field '{}' is not on the cells of a mesh with a body, so it has no fluxes through one", stack.name());
}

Point Problem::off_diagonal_factors(int level) const {
    const Geometry& geometry = stack.geometry(level);
    const auto along = [&](int axis) {
        const bool is_own_neighbour = geometry.periodic()[axis] != 0 && geometry.domain().extent()[axis] == 1;
        const double coupling =
            geometry.is_uniform() ? square(geometry.inverse_spacing()[axis]) : geometry.active()[axis];
        return is_own_neighbour ? 0 : std::abs(b) * coupling;
    };
    return {along(0), along(1), along(2)};
}

double Problem::unit() const {
    const CouplingSizes& sizes = CouplingSizes::of(stack.layout(stack.size() - 1));
    double diagonal = std::abs(a) * alpha.largest() * sizes.largest_share;
    for (int axis = 0; axis < 3; ++axis)
        diagonal += 2 * off_diagonal_factors(stack.size() - 1)[axis] * sizes.largest[axis] * largest_beta(axis);
    if (!std::isfinite(diagonal)) fail("the coefficients of the equation for '{}' overflow; rescale it", stack.name());
    return std::ldexp(a < 0 || b < 0 ? -1.0 : 1.0, std::isnormal(diagonal) ? -std::ilogb(diagonal) : 0);
}

}  // namespace ashlar::detail::inline multigrid
