#pragma once

#include <limits>

#include "ashlar/linear/krylov/approximate_inverse.hpp"
#include "ashlar/linear/krylov/methods.hpp"
#include "ashlar/linear/krylov/system.hpp"
#include "ashlar/linear/solve_report.hpp"

namespace ashlar::detail::inline linear {

struct Solution {
    DoubleVector values;
    SolveReport report;  ///< without its message
};

/// Solves a System's equations from the unknown's values.
///
/// Each iteration corrects for the residual by one call of the preconditioner. As long as a cycle gains enough, nothing
/// more is done. Once one does not, a KrylovMethod combines the corrections. Only a residual found in double precision
/// ends it. If round-off hides the residual before it meets the tolerance, the size of the corrections says when to
/// stop.
class Iteration {
public:
    Iteration(System& equations, ApproximateInverse& preconditioner, const SolveOptions& options)
        : system_(equations),
          options_(options),
          preconditioner_(preconditioner),
          u_(make_values()),
          r_(preconditioner_.make_values()),
          correction_(preconditioner_.make_values()),
          spare_(preconditioner_.make_values()),
          accelerated_(options.method != Krylov::automatic || !preconditioner.can_stand_alone()),
          method_(KrylovMethod::of(options.method != Krylov::automatic ? options.method
                                   : equations.is_symmetric()          ? Krylov::cg
                                                                       : Krylov::gmres,
                                   options.restart, preconditioner)) {
        report_.means_removed.resize(equations.subject().components);
    }

    /// Returns the best iterate. Collective.
    Solution run();

private:
    using Status = SolveReport::Status;

    static constexpr double epsilon = std::numeric_limits<double>::epsilon();
    // After so many iterations without halving the residual, the iteration looks for the cause.
    static constexpr int slow_iterations = 3;

    // One that nothing else refers to, with any values.
    [[nodiscard]] std::shared_ptr<DoubleVector> make_values();
    [[nodiscard]] double target() const { return greater(options_.tolerance * reference_, small_enough_); }

    [[nodiscard]] bool meets_target(double norm) const { return norm <= target() - lesser(hidden_mean_, target() / 2); }

    // In iteration_start.cpp.
    void start();
    void measure_zero();
    void remove_means();
    void update_reference();

    void measure();
    void measure_if_in_doubt();
    void apply_correction(DoubleVector& trial, double times, std::optional<double> jacobi_weight);
    void find_effect(std::optional<double> jacobi_weight = {});
    void find_direction();
    bool take_plain_step();
    [[nodiscard]] bool does_better_unscaled() const;
    bool advance();

    double move_by(double length);
    double take_krylov_step();
    bool centre(DoubleVector& values);
    std::optional<Status> verdict();

    // In iteration_floor.cpp.
    double round_off_floor(const DoubleVector& values);
    bool is_at_floor();
    void balance_residual();

    std::optional<Status> refine();

    System& system_;
    const SolveOptions& options_;
    ApproximateInverse& preconditioner_;
    SolveReport report_;

    std::vector<std::shared_ptr<DoubleVector>> vectors_;  // all that it has made
    std::shared_ptr<DoubleVector> u_;
    std::shared_ptr<DoubleVector> best_;
    double norm_ = 0;   // of the residual of u_
    double drift_ = 0;  // how far it may be from the true one, for having been updated rather than measured
    double best_norm_ = 0;
    double source_ = 0;     // the size of the right-hand side
    double reference_ = 0;  // what the tolerance is a share of
    double small_enough_ = options_.absolute_tolerance;
    double hidden_mean_ = 0;  // taken from the right-hand side unasked, being within the tolerance

    FloatVector r_;
    double scale_ = 1;  // of r_: a power of two that keeps it well within the range of a float
    FloatVector correction_;
    FloatVector spare_;
    bool accelerated_;

    std::unique_ptr<KrylovMethod> method_;
    // What holds back a system is usually the coupling of its components, which no better cycle would mend. So it keeps
    // to the cheapest while that gains enough.
    ApproximateInverse::Form conjugate_form_ =
        system_.subject().components > 1 ? ApproximateInverse::Form::light : ApproximateInverse::Form::symmetric;
    bool was_unscaled_ = false;  // the latest of the accelerated steps

    double milestone_ = 0;
    int milestone_iteration_ = 0;
    std::optional<double> floor_;
    bool has_guess_ = false;
    bool guess_may_be_at_floor_ = false;
};

}  // namespace ashlar::detail::inline linear
