#include "ashlar/multigrid/solve.hpp"

#include <map>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/linear/krylov/iteration.hpp"
#include "ashlar/linear/krylov/reports.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/multigrid/edge/curl_curl_solver.hpp"
#include "ashlar/multigrid/setup/prepared.hpp"
#include "ashlar/multigrid/setup/signature.hpp"

namespace ashlar {

namespace {

using detail::DoubleVector;
using detail::Part;
using detail::Prepared;
using detail::Problem;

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

SolveReport solve_parts(const Problem& problem, const SolveOptions& options,
                        const std::function<Prepared&(Part)>& prepare) {
    const std::string name = fmt::format("'{}'", problem.stack.name());
    SolveReport report;
    std::vector<std::pair<Part, DoubleVector>> solved;  // stored only when no part can be refused any more
    for (const Part part : problem.parts()) {
        Prepared& prepared = prepare(part);
        detail::Solution solution = detail::Iteration(*prepared.discretisation, prepared.cycle, options).run();
        solved.emplace_back(part, std::move(solution.values));
        if (solution.report.status > report.status)
            report.message =
                detail::message_for(solution.report,
                                    part.count < problem.stack.components()
                                        ? fmt::format("component {} of {}", detail::numbered(part.first), name)
                                        : name,
                                    options, prepared.discretisation->advice());
        detail::merge(report, std::move(solution.report));
    }
    for (const auto& [part, values] : solved)
        problem.stack.store(values, part, problem.stack.to_write(), "the unknown");
    if (report.converged()) report.message = detail::message_for(report, name, options, "");
    return detail::passed_or_thrown(std::move(report), options);
}

}  // namespace

SolveReport solve(const Equation& equation, const Unknown<double>& u, const Fields<const double>& rhs,
                  const SolveOptions& options) {
    detail::validate(options);
    const detail::LaunchBatch batch(u.spec().device());
    const auto problem = Problem::of(equation, u.spec(), &rhs);
    std::optional<Prepared> latest;
    return solve_parts(*problem, options, [&](Part part) -> Prepared& { return latest.emplace(*problem, part); });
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
    detail::validate(options);
    const detail::LaunchBatch batch(u.spec().device());
    detail::Stack stack(u.spec());
    detail::Signature signature(equation, stack);
    if (kept_ && signature.matches(kept_->signature)) {
        kept_->problem->take_data(std::move(stack), rhs);
    } else {
        kept_ = nullptr;  // first, to make room
        kept_on_edges_ = nullptr;
        kept_ = std::make_shared<Kept>(std::move(signature), equation, u, rhs);
    }
    return solve_parts(*kept_->problem, options, [&](Part part) -> Prepared& {
        const auto [prepared, is_new] = kept_->parts.try_emplace(part.first, *kept_->problem, part);
        if (!is_new) prepared->second.discretisation->take_data();
        return prepared->second;
    });
}

SolveReport solve(const CurlCurl& equation, const EdgeUnknown<double>& u, const EdgeFields<const double>& rhs,
                  const SolveOptions& options) {
    return Solver().solve(equation, u, rhs, options);
}

SolveReport Solver::solve(const CurlCurl& equation, const EdgeUnknown<double>& u, const EdgeFields<const double>& rhs,
                          const SolveOptions& options) {
    detail::validate(options);
    const detail::LaunchBatch batch(u.x.spec().device());
    detail::EdgeStacks stacks = detail::stacks_of(u);
    if (!kept_on_edges_ || !kept_on_edges_->serves(equation, stacks)) {
        kept_ = nullptr;
        kept_on_edges_ = nullptr;
        kept_on_edges_ = std::make_shared<detail::CurlCurlSolver>(equation, detail::stacks_of(u));
    }
    return kept_on_edges_->solve(std::move(stacks), rhs, options);
}

void apply(const CurlCurl& equation, const EdgeUnknown<const double>& u, const EdgeFields<double>& result) {
    const detail::LaunchBatch batch(u.x.spec().device());
    detail::CurlCurlSystem(equation, detail::stacks_of(u)).store_left_side(result);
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
