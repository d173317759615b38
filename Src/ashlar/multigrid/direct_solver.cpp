#include "ashlar/multigrid/direct_solver.hpp"

#include <algorithm>

#include "ashlar/device/fft/library.hpp"
#include "ashlar/fft/poisson/inverse_laplacian.hpp"
#include "ashlar/linear/krylov/reports.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/setup/constant_equation.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar {
namespace {

constexpr const char* direct_solver = "a DirectSolver";

// What the values on the walls add to the equations of the cells beside them.
struct AddWallTerms {
    Box domain;
    Point low;
    Point high;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> sum, View<const double> source) const {
        const auto along = [&](int axis, int index) {
            return choose(index == domain.lo[axis], low[axis], 0.0) + choose(index == domain.hi[axis], high[axis], 0.0);
        };
        sum(i, j, k) = source(i, j, k) + (along(0, i) + along(1, j) + along(2, k));
    }
};

AddWallTerms wall_terms_of(const detail::Stack& stack, int component, double b) {
    const Geometry& geometry = stack.geometry(0);
    double terms[6]{};
    for (const Side side : walls_of(geometry)) {
        const Boundary& wall = stack.walls().at(side, component);
        const double spacing = geometry.spacing()[side.axis];
        if (wall.kind == Boundary::Kind::condition && !stack.is_homogeneous())
            terms[side.number()] = b * wall.condition.offset(spacing) / square(spacing);
    }
    return {geometry.domain(), {terms[0], terms[2], terms[4]}, {terms[1], terms[3], terms[5]}};
}

}  // namespace

struct DirectSolver::State {
    using Inverses = std::vector<std::shared_ptr<detail::InverseLaplacian>>;

    DirectSolverSpec options;
    Inverses inverses{};  // for each component of the latest solve

    void prepare(const detail::Stack& stack);
    DeviceArray<double> modes_of(detail::ConstantEquation equation, const detail::Stack& stack,
                                 const Field<double>& rhs, int component, bool remove_mean, double& mean) const;
};

void DirectSolver::State::prepare(const detail::Stack& stack) {
    const Geometry& geometry = stack.geometry(0);
    geometry.require_uniform(direct_solver);
    if (stack.size() > 1)
        detail::fail("field '{}' has {} levels, and a DirectSolver takes one; use solve", stack.name(), stack.size());
    Inverses known = inverses;
    Inverses chosen;
    for (int component = 0; component < stack.components(); ++component) {
        const detail::Ends ends =
            detail::ends_of(geometry, stack.walls(), component, stack.name(), direct_solver, true);
        const bool is_open = std::ranges::find(ends, detail::End::open) != ends.end();
        const bool is_spectral =
            options.derivatives == Derivatives::automatic ? is_open : options.derivatives == Derivatives::spectral;
        const AddWallTerms terms = wall_terms_of(stack, component, 1);
        if ((is_open || is_spectral) && (terms.low != Point{} || terms.high != Point{}))
            detail::fail(
                "field '{}' has a wall whose value or gradient is not zero; a DirectSolver can take that only "
                "with the stencil's derivatives and no open side",
                stack.name());
        const auto found = std::ranges::find_if(known, [&](const auto& inverse) {
            return inverse->pencils().runtime() == stack.runtime() && inverse->is_for(geometry, ends, is_spectral);
        });
        chosen.push_back(found != known.end() ? *found
                                              : known.emplace_back(std::make_shared<detail::InverseLaplacian>(
                                                    stack.runtime(), geometry, ends, is_spectral)));
    }
    inverses = std::move(chosen);
    inverses.front()->pencils().require_suitable(stack[0], direct_solver);
}

DeviceArray<double> DirectSolver::State::modes_of(detail::ConstantEquation equation, const detail::Stack& stack,
                                                  const Field<double>& rhs, int component, bool remove_mean,
                                                  double& mean) const {
    detail::InverseLaplacian& inverse = *inverses[component];
    std::optional<Field<double>> with_walls;
    if (const AddWallTerms terms = wall_terms_of(stack, component, equation.b);
        terms.low != Point{} || terms.high != Point{})
        for_each_cell("multigrid: wall terms",
                      writes(with_walls.emplace(rhs.layout(), FieldSpec{.name = rhs.name()}, Unwritten{})),
                      reads(rhs.subfield(component)), terms);
    const Field<double>& source = with_walls ? *with_walls : rhs;
    const int own = with_walls ? 0 : component;

    detail::Reduction magnitudes(stack.runtime().device());
    DeviceArray<double> modes = inverse.pencils().forward(source, own, magnitudes);
    inverse.apply(equation.a, equation.b, modes);
    const double largest = detail::largest_magnitude(stack.runtime(), magnitudes.folded<detail::Largest>());
    if (!std::isfinite(largest)) {
        detail::require_finite(rhs, "the right-hand side", "");
        detail::fail("the equation for '{}' overflows at its walls; rescale it", stack.name());
    }
    if (equation.a != 0 || !inverse.leaves_mean_free()) return modes;
    mean = sum(source, own) / double(source.layout().cell_count());
    if (!remove_mean && std::abs(mean) > SolveOptions{}.tolerance / 2 * largest)
        detail::refuse_unbalanced(stack.name(), component, mean, largest);
    return modes;
}

DirectSolver::DirectSolver(DirectSolverSpec options) : state_(std::make_shared<State>(State{options})) {
    detail::require_fft(direct_solver);
}
DirectSolver::DirectSolver(DirectSolver&&) noexcept = default;
DirectSolver& DirectSolver::operator=(DirectSolver&&) noexcept = default;
DirectSolver::~DirectSolver() = default;

std::vector<double> DirectSolver::solve(const Equation& equation, const Unknown<double>& u,
                                        const Fields<const double>& rhs) {
    return solve(equation, u, rhs, state_->options.remove_mean);
}

std::vector<double> DirectSolver::solve(const Equation& equation, const Unknown<double>& u,
                                        const Fields<const double>& rhs, bool remove_mean) {
    const detail::ConstantEquation constant = detail::ConstantEquation::of(equation, direct_solver);
    const detail::Stack stack(u.spec(), Centring::cell());
    state_->prepare(stack);
    stack.require(rhs, Centring::cell(), stack.components(), "the right-hand side");
    const Field<double>& source = rhs.on(stack.layout(0), Centring::cell(), "the right-hand side");

    std::vector<double> means(stack.components());
    std::vector<DeviceArray<double>> modes;  // stored only when no component can be refused any more
    modes.reserve(means.size());
    for (int n = 0; n < stack.components(); ++n)
        modes.push_back(state_->modes_of(constant, stack, source, n, remove_mean, means[n]));
    for (int n = 0; n < stack.components(); ++n)
        state_->inverses[n]->pencils().backward(std::move(modes[n]), stack.to_write(0), n);
    return means;
}

}  // namespace ashlar
