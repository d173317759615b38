// How an Iteration finds the round-off floor, and goes on from there.

#include <bit>
#include <utility>

#include "ashlar/linear/krylov/iteration.hpp"
#include "ashlar/linear/krylov/vectors.hpp"

namespace ashlar::detail::inline linear {
namespace {

// A step of this share of the largest value is no more than rounding that value causes.
constexpr double negligible_step = 4 * std::numeric_limits<double>::epsilon();
// How far steps may shrink while the residual is updated in single precision, whose errors they would then reach.
constexpr double single_precision_gain = 0x1p-20;

}  // namespace

// The residual is linear, so a large jitter shows what one of a last digit would do.
double Iteration::round_off_floor(const DoubleVector& values) {
    const std::shared_ptr<DoubleVector> jittered = make_values();
    jitter(*jittered, values);
    return system_.precision() * system_.residual(*jittered, scale_, spare_);
}

bool Iteration::is_at_floor() {
    const int waited = report_.iterations - milestone_iteration_;
    // An old estimate is enough to say no, unless the iteration is stuck.
    const bool is_stuck = waited % slow_iterations == 0 && std::has_single_bit(unsigned(waited / slow_iterations));
    if (!floor_ || norm_ <= 4 * *floor_ || is_stuck) floor_ = round_off_floor(*u_);
    return norm_ <= 4 * *floor_;
}

// Rounding leaves the residual of a singular problem a mean, which no step can remove. Conjugate directions would
// diverge once the rest is as small.
void Iteration::balance_residual() {
    for (int component = 0; component < system_.subject().components; ++component)
        if (preconditioner_.is_singular(component)) system_.take_mean(r_, component);
}

// Iterative refinement. At the floor the residual is the noise of rounding u, in the finest cells or at the stiffest
// wall, and a smooth error far above round-off can hide beneath it. So the iteration goes on until its steps are
// negligible, in rounds that each start from the true residual. Returns nothing if that has led away from the floor.
std::optional<SolveReport::Status> Iteration::refine() {
    method_->restart();
    conjugate_form_ = ApproximateInverse::Form::symmetric;
    update_reference();
    balance_residual();
    double largest_step = 0;
    double largest_of_last_round = HUGE_VAL;
    double first_norm = norm_;  // of the round
    for (;; balance_residual(), find_direction()) {
        const double step = take_krylov_step();
        accelerated_ = true;
        if (!std::isfinite(step)) return Status::diverged;
        largest_step = greater(largest_step, step);
        system_.synchronise(*u_);  // or else covered cells would depend on the boxes
        const double negligible = negligible_step * norm_max(*u_);
        const double resolved = single_precision_gain * largest_step;
        // A small step shows a small error only if the preconditioner is near the inverse.
        const bool is_telling = preconditioner_.can_stand_alone() || norm_ <= single_precision_gain * first_norm;
        const bool is_done = (is_telling && step <= greater(negligible, resolved)) || meets_target(norm_);
        if (!is_done && report_.iterations < options_.max_iterations) {
            report_.history.push_back(norm_);
            ++report_.iterations;
            continue;
        }

        measure();
        if (!meets_target(norm_) && !(norm_ <= 16 * round_off_floor(*u_))) return std::nullopt;
        best_ = u_;
        best_norm_ = norm_;
        report_.history.push_back(norm_);
        // A round that gains nothing on the last one has followed the rounding errors of the residual itself.
        if (is_done && (meets_target(norm_) || resolved <= negligible || largest_step > largest_of_last_round / 2))
            return Status::converged;
        if (report_.iterations >= options_.max_iterations) return Status::out_of_iterations;
        largest_of_last_round = std::exchange(largest_step, 0);
        first_norm = norm_;
        ++report_.iterations;
    }
}

}  // namespace ashlar::detail::inline linear
