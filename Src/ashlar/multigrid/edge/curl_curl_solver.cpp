#include "ashlar/multigrid/edge/curl_curl_solver.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/linear/krylov/iteration.hpp"
#include "ashlar/linear/krylov/reports.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

std::vector<Signature> signatures_of(const CurlCurl& equation, const EdgeStacks& stacks) {
    std::vector<Signature> all;
    all.reserve(stacks.size());
    for (const Stack& stack : stacks)
        all.emplace_back(Helmholtz{.alpha = equation.alpha, .beta = equation.beta}, stack);
    return all;
}

}  // namespace

CurlCurlSolver::CurlCurlSolver(const CurlCurl& equation, EdgeStacks stacks)
    : signatures_(signatures_of(equation, stacks)), equations_(equation, std::move(stacks)), cycles_(equations_) {}

bool CurlCurlSolver::serves(const CurlCurl& equation, const EdgeStacks& stacks) const {
    return std::ranges::equal(signatures_, signatures_of(equation, stacks), &Signature::matches);
}

SolveReport CurlCurlSolver::solve(EdgeStacks stacks, const EdgeFields<const double>& rhs, const SolveOptions& options) {
    const std::string subject =
        fmt::format("'{}', '{}' and '{}'", stacks[0].name(), stacks[1].name(), stacks[2].name());
    equations_.take_data(std::move(stacks), rhs);
    Solution solution = Iteration(equations_, cycles_, options).run();
    equations_.store(solution.values);
    solution.report.message = message_for(solution.report, subject, options, equations_.advice());
    return passed_or_thrown(std::move(solution.report), options);
}

}  // namespace ashlar::detail::inline multigrid
