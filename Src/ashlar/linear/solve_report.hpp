#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ashlar/base/error.hpp"

namespace ashlar {

/// How a solve combines the corrections that its preconditioner gives. Each iteration applies that once.
enum class Krylov : std::uint8_t {
    automatic,  ///< `cg` for an equation that is known to be symmetric, and otherwise `gmres`
    cg,         ///< conjugate gradients, for a symmetric and definite equation; it keeps one direction
    bicgstab,   ///< for any; it keeps three vectors, and its residual does not fall steadily
    gmres,      ///< flexible GMRES, for any; it keeps two vectors for each iteration since it last restarted
};

/// When a solve is to stop, and what counts as failure.
struct SolveOptions {
    /// The residual to reach, in the maximum norm over all levels, as a share of the largest source. That is the
    /// smaller of max|rhs| and max|rhs - a alpha u|, both averaged down to the coarsest level.
    double tolerance = 1e-10;
    /// A residual that is small enough whatever the right-hand side.
    double absolute_tolerance = 0;
    /// The most iterations. One is a multigrid cycle, or a call of another preconditioner.
    int max_iterations = 200;
    /// Whether a singular problem may be made solvable by taking a constant from its right-hand side.
    bool remove_mean = false;
    /// Whether a solve has converged once u is right to round-off, though its residual is above the tolerance.
    bool accept_floor = true;
    /// If not, a solve that misses its tolerance says so only in its report.
    bool must_converge = true;
    Krylov method = Krylov::automatic;
    /// After so many iterations, GMRES forgets its directions.
    int restart = 30;
};

/// How a solve went. Where components are solved in turn, each figure is that of the worst.
struct SolveReport {
    /// Why it stopped.
    enum class Status : std::uint8_t {
        converged,
        stalled,  ///< at the round-off floor, which `accept_floor` does not allow
        out_of_iterations,
        diverged,
    };

    Status status = Status::converged;
    int iterations = 0;                 ///< of the Krylov method; for `solve_nonlinear`, Newton's steps
    double residual = 0;                ///< of the u that was returned, computed in double precision
    double relative_residual = 0;       ///< in the terms of `tolerance`; with no source, relative to the first
    std::vector<double> history;        ///< the relative residual of the guess, and after each iteration
    double round_off_floor = 0;         ///< the relative residual that rounding u can cause; 0 if the tolerance was met
    std::vector<double> means_removed;  ///< from the right-hand side, for each component
    std::string message;                ///< all of this in a sentence, with advice after a failure
    int inner_iterations = 0;           ///< of `solve_nonlinear`: those of the Krylov method, in all steps

    [[nodiscard]] bool converged() const { return status == Status::converged; }
};

/// A solve missed its tolerance. The unknown holds its best iterate.
class SolveError : public Error {
public:
    explicit SolveError(SolveReport report) : Error(report.message), report_(std::move(report)) {}

    [[nodiscard]] const SolveReport& report() const { return report_; }

private:
    SolveReport report_;
};

}  // namespace ashlar
