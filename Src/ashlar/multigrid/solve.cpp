#include "ashlar/multigrid/solve.hpp"

#include <map>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/linear/krylov/iteration.hpp"
#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/multigrid/cycle/multigrid.hpp"
#include "ashlar/multigrid/setup/signature.hpp"

namespace ashlar {

namespace {

using detail::DoubleVector;
using detail::Part;
using detail::Problem;
using Status = SolveReport::Status;

void validate(const SolveOptions& options) {
    const auto is_tolerance = [](double value) { return std::isfinite(value) && value >= 0; };
    if (!is_tolerance(options.tolerance) || !is_tolerance(options.absolute_tolerance) || options.max_iterations < 0)
        detail::fail(
            "a solve was given tolerance = {}, absolute_tolerance = {} and max_iterations = {}; each must be "
            "finite and not negative",
            options.tolerance, options.absolute_tolerance, options.max_iterations);
}

// A part that took fewer iterations than the others keeps its last residual in the merged history.
void merge(SolveReport& all, SolveReport part) {
    if (!all.history.empty()) {
        const std::size_t length = std::max(all.history.size(), part.history.size());
        all.history.resize(length, all.history.back());
        part.history.resize(length, part.history.back());
        for (std::size_t n = 0; n < length; ++n) part.history[n] = std::fmax(part.history[n], all.history[n]);
    }
    all.history = std::move(part.history);
    all.status = std::max(all.status, part.status);
    all.iterations = std::max(all.iterations, part.iterations);
    all.residual = std::max(all.residual, part.residual);
    all.relative_residual = std::max(all.relative_residual, part.relative_residual);
    all.round_off_floor = std::max(all.round_off_floor, part.round_off_floor);
    all.means_removed.insert(all.means_removed.end(), part.means_removed.begin(), part.means_removed.end());
}

std::string message_for(const SolveReport& report, const std::string& subject, const SolveOptions& options) {
    if (report.converged())
        return fmt::format("the solve for {} converged in {} iterations, to a relative residual of {:.2g}{}", subject,
                           report.iterations, report.relative_residual,
                           report.round_off_floor > 0 ? ", which is the round-off floor" : "");
    const auto missed = [&](const char* how, const std::string& advice) {
        return fmt::format(
            "the solve for {} {} after {} iterations; its best relative residual, which the field now "
            "has, is {:.2g}, and the tolerance is {:.2g}; {}",
            subject, how, report.iterations, report.relative_residual, options.tolerance, advice);
    };
    if (report.status == Status::stalled)
        return missed("stalled at the round-off floor",
                      fmt::format("rounding the solution to double precision alone can leave {:.2g}, so ask for no "
                                  "less, or leave accept_floor on",
                                  report.round_off_floor));
    const std::string causes =
        "look for a part of the domain that zero coefficients cut off, or a large jump in viscosity that crosses the "
        "edge of a level";
    if (report.status == Status::diverged) return missed("was diverging", causes);
    return missed("ran out of iterations",
                  "if the report's history still falls, raise max_iterations; if not, " + causes);
}

void store_residual(const Problem& problem, bool negated, const Fields<double>& result, const char* reader) {
    const detail::Stack& stack = problem.stack;
    stack.require(result, stack.centring(), stack.components(), "the result");
    for (const Part part : problem.parts()) {
        const auto discretisation = problem.discretise(part);
        for (int level = 0; level < stack.size(); ++level) stack[level].require_values(reader);
        DoubleVector u = discretisation->make_vector();
        stack.load(part, u);
        DoubleVector r = stack.make(part);
        discretisation->impose_walls(u);
        discretisation->residual(u, r);
        for (Field<double>& level : r) {
            if (negated) rescale(level, -1);
            if (stack.centring() == Centring::cell()) detail::weigh_by_fractions(level, true);
        }
        discretisation->synchronise(r);
        stack.store(r, part, result, "the result");
    }
}

// A part of a problem, set up.
struct Prepared {
    std::unique_ptr<detail::Discretisation> discretisation;
    detail::Multigrid preconditioner;

    Prepared(const Problem& problem, Part part)
        : discretisation(problem.discretise(part)), preconditioner(*discretisation) {}

    detail::Solution solve(const SolveOptions& options) {
        return detail::Iteration(*discretisation, preconditioner, options).run();
    }
};

SolveReport solve_parts(const Problem& problem, const SolveOptions& options,
                        const std::function<detail::Solution(Part)>& solve_part) {
    const std::string name = fmt::format("'{}'", problem.stack.name());
    SolveReport report;
    std::vector<std::pair<Part, DoubleVector>> solved;  // stored only when no part can be refused any more
    for (const Part part : problem.parts()) {
        detail::Solution solution = solve_part(part);
        solved.emplace_back(part, std::move(solution.values));
        if (solution.report.status > report.status)
            report.message = message_for(solution.report,
                                         part.count < problem.stack.components()
                                             ? fmt::format("component {} of {}", detail::numbered(part.first), name)
                                             : name,
                                         options);
        merge(report, std::move(solution.report));
    }
    for (const auto& [part, values] : solved)
        problem.stack.store(values, part, problem.stack.to_write(), "the unknown");
    if (report.converged()) report.message = message_for(report, name, options);
    if (!report.converged() && options.must_converge) throw SolveError(std::move(report));
    return report;
}

}  // namespace

SolveReport solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                  const SolveOptions& options) {
    validate(options);
    const detail::LaunchBatch batch(u.spec().device());
    const auto problem = Problem::of(equation, u.spec(), &rhs);
    return solve_parts(*problem, options, [&](Part part) { return Prepared(*problem, part).solve(options); });
}

struct Solver::Kept {
    detail::Signature signature;
    std::unique_ptr<Problem> problem;
    std::map<int, Prepared> parts;  // by their first components

    Kept(detail::Signature of, const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs)
        : signature(std::move(of)), problem(Problem::of(equation, u.spec(), &rhs)) {}
};

Solver::Solver() = default;
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

SolveReport Solver::solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                          const SolveOptions& options) {
    validate(options);
    const detail::LaunchBatch batch(u.spec().device());
    detail::Stack stack(u.spec());
    detail::Signature signature(equation, stack);
    if (kept_ && signature.matches(kept_->signature)) {
        kept_->problem->take_data(std::move(stack), rhs);
    } else {
        kept_.reset();  // first, to make room
        kept_ = std::make_unique<Kept>(std::move(signature), equation, u, rhs);
    }
    return solve_parts(*kept_->problem, options, [&](Part part) {
        const auto [prepared, is_new] = kept_->parts.try_emplace(part.first, *kept_->problem, part);
        if (!is_new) prepared->second.discretisation->take_data();
        return prepared->second.solve(options);
    });
}

void apply(const Equation& equation, const Unknown<const double>& u, const Fields<double>& result) {
    const detail::LaunchBatch batch(u.spec().device());
    store_residual(*Problem::of(equation, u.spec(), nullptr), true, result, "apply");
}

void residual(const Equation& equation, const Unknown<const double>& u, const Fields<const double>& rhs,
              const Fields<double>& result) {
    const detail::LaunchBatch batch(u.spec().device());
    store_residual(*Problem::of(equation, u.spec(), &rhs), false, result, "residual");
}

void fluxes(const Equation& equation, const Unknown<const double>& u, const Fields<double>& faces) {
    const detail::LaunchBatch batch(u.spec().device());
    Problem::of(equation, u.spec(), nullptr)->store_fluxes(faces);
}

void wall_fluxes(const Equation& equation, const Unknown<const double>& u, const Fields<double>& cells) {
    const detail::LaunchBatch batch(u.spec().device());
    Problem::of(equation, u.spec(), nullptr)->store_wall_fluxes(cells);
}

}  // namespace ashlar
