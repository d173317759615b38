#include "ashlar/linear/krylov/reports.hpp"

#include <cmath>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"

namespace ashlar::detail::inline linear {

void validate(const SolveOptions& options) {
    const auto is_tolerance = [](double value) { return std::isfinite(value) && value >= 0; };
    if (!is_tolerance(options.tolerance) || !is_tolerance(options.absolute_tolerance) || options.max_iterations < 0)
        fail(
            "a solve was given tolerance = {}, absolute_tolerance = {} and max_iterations = {}; each must be "
            "finite and not negative",
            options.tolerance, options.absolute_tolerance, options.max_iterations);
    if (options.restart < 1) fail("a solve was given restart = {}; it must be at least 1", options.restart);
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

std::string message_for(const SolveReport& report, const std::string& subject, const SolveOptions& options,
                        const char* advice) {
    if (report.converged())
        return fmt::format("the solve for {} converged in {} iterations, to a relative residual of {:.2g}{}", subject,
                           report.iterations, report.relative_residual,
                           report.round_off_floor > 0 ? ", which is the round-off floor" : "");
    const auto missed = [&](const char* how, const std::string& remedy) {
        return fmt::format(
            "the solve for {} {} after {} iterations; its best relative residual, which the field now "
            "has, is {:.2g}, and the tolerance is {:.2g}; {}",
            subject, how, report.iterations, report.relative_residual, options.tolerance, remedy);
    };
    if (report.status == SolveReport::Status::stalled)
        return missed("stalled at the round-off floor",
                      fmt::format("rounding the solution to double precision alone can leave {:.2g}, so ask for no "
                                  "less, or leave accept_floor on",
                                  report.round_off_floor));

    if (report.status == SolveReport::Status::diverged) return missed("was diverging", advice);
    return missed("ran out of iterations",
                  std::string("if the report's history still falls, raise max_iterations; if not, ") + advice);
}

SolveReport passed_or_thrown(SolveReport report, const SolveOptions& options) {
    if (!report.converged() && options.must_converge) throw SolveError(std::move(report));
    return report;
}

void refuse_unbalanced(const std::string& name, int component, double mean, double size) {
    fail(
        "the equation for '{}' has no solution: nothing fixes the level of component {}, so the right-hand "
        "side must balance what crosses the walls, but its mean is {:.3g} too large, which is {:.3g} of its "
        "size; correct it, or set remove_mean in the options",
        name, numbered(component), mean, std::abs(mean) / size);
}

}  // namespace ashlar::detail::inline linear
