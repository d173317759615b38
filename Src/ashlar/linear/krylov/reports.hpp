#pragma once

// What every solve does before and after its iterations.

#include "ashlar/linear/solve_report.hpp"

namespace ashlar::detail::inline linear {

/// Throws if they make no sense.
void validate(const SolveOptions& options);

/// Adds the report of some components that were solved by themselves.
void merge(SolveReport& all, SolveReport part);

/// `subject` names the unknown, and `advice` says what to try if the solve is not converging.
std::string message_for(const SolveReport& report, const std::string& subject, const SolveOptions& options,
                        const char* advice);

/// Returns the report, or throws it if the options call for that.
SolveReport passed_or_thrown(SolveReport report, const SolveOptions& options);

/// For a singular problem whose right-hand side, of that `size`, has a `mean` too much.
[[noreturn]] void refuse_unbalanced(const std::string& name, int component, double mean, double size);

}  // namespace ashlar::detail::inline linear
