#include "ashlar/linear/krylov/iteration.hpp"

#include <utility>

#include "ashlar/linear/krylov/vectors.hpp"

namespace ashlar::detail::inline linear {
namespace {

// A cycle that leaves more of the residual than this would do better with conjugate directions.
constexpr double slow_cycle = 0.2;
constexpr double hopeless_growth = 1e12;

}  // namespace

void Iteration::measure() {
    norm_ = operator_.residual(*u_, scale_, r_);
    if (!std::isnormal(norm_)) return;
    const int exponent = std::ilogb(norm_) + std::ilogb(scale_);
    if (exponent >= -48 && exponent <= 20) return;
    scale_ = std::ldexp(1.0, -std::ilogb(norm_));
    norm_ = operator_.residual(*u_, scale_, r_);
}

// The best iterate is never written over.
void Iteration::move_by(double factor) {
    const std::shared_ptr<DoubleVector> from = u_;
    if (u_ == best_) u_ = make_values();
    combine(*u_, *from, factor * operator_.unit() / scale_, correction_);
}

// Returns the norm of the residual of `trial`, which is u with the correction. That residual is left in `spare_`.
double Iteration::try_correction(DoubleVector& trial) {
    combine(trial, *u_, operator_.unit() / scale_, correction_);
    return operator_.residual(trial, scale_, spare_);
}

// Leaves in `spare_` what the correction would take from the residual. The residual is linear, so a magnified
// correction shows that free of the data, the walls and the noise of rounding u.
void Iteration::find_effect() {
    constexpr double magnification = 0x1p30;
    DoubleVector trial = operator_.make_vector();
    combine(trial, *u_, magnification * operator_.unit() / scale_, correction_);
    operator_.residual(trial, -scale_ / magnification, spare_);
}

// Leaves a correction in `correction_`, and its effect in `spare_`.
void Iteration::find_direction() {
    preconditioner_.apply(Preconditioner::Form::symmetric, r_, correction_, spare_);
    for (const double weight : operator_.jacobi_weights()) {
        find_effect();
        combine(spare_, r_, -1, spare_);
        operator_.add_jacobi_step(weight, spare_, correction_);
    }
    find_effect();
}

// Takes the correction of a cycle as it is, and returns true, if that gains enough.
bool Iteration::take_plain_step() {
    preconditioner_.apply(Preconditioner::Form::fast, r_, correction_, spare_);
    const std::shared_ptr<DoubleVector> trial = make_values();
    double trial_norm = try_correction(*trial);
    for (const double weight : operator_.jacobi_weights()) {
        operator_.add_jacobi_step(weight, spare_, correction_);
        trial_norm = try_correction(*trial);
    }
    // The first cycle may well leave more: it turns a smooth error into a rough one, whose residual is larger.
    const double allowed = report_.iterations == 0 ? 1 : slow_cycle;
    if (std::isfinite(trial_norm) && !meets_target(trial_norm) && trial_norm > allowed * norm_) return false;
    u_ = trial;
    norm_ = trial_norm;
    std::swap(r_, spare_);
    if (std::isnormal(norm_) && norm_ * scale_ < 0x1p-48) measure();
    return true;
}

// The finest of many levels have too little volume to steer conjugate steps, which may then leave their residual as it
// is, though the correction by itself would reduce it.
bool Iteration::does_better_unscaled() const {
    constexpr int span = 2 * slow_iterations;
    const bool is_stuck = report_.iterations >= span && norm_ > report_.history.end()[-1 - span] / 2;
    if (operator_.subject().levels == 1 || !(is_stuck || was_unscaled_)) return false;
    FloatVector rest = preconditioner_.make_values();
    combine(rest, r_, -1, spare_);
    return norm_max(rest) <= norm_max(r_) / 2;
}

// Returns false, with a direction found but not yet taken, if it has met the round-off floor.
bool Iteration::advance() {
    const bool is_first = report_.iterations == 0;
    bool has_met_floor = (accelerated_ || (is_first && guess_may_be_at_floor_)) && is_at_floor();
    if (accelerated_ || has_met_floor) {
        accelerated_ = true;
        find_direction();
    } else {
        if (take_plain_step()) return true;
        has_met_floor = !is_first && is_at_floor();
        find_effect();
    }
    if (has_met_floor) return false;

    was_unscaled_ = does_better_unscaled();
    if (was_unscaled_) {
        previous_.reset();
        move_by(1);
    } else if (const double length = conjugate(); length != 0) {
        move_by(length);
        if (accelerated_) keep_direction();  // or else it came from the other form of cycle
    }
    measure();
    accelerated_ = true;
    return true;
}

// Makes `correction_`, whose effect is in `spare_`, conjugate to the last step, and returns how far to go along it. The
// new residual is then orthogonal to both steps, whether or not the equations and the cycle are symmetric.
double Iteration::conjugate() {
    FloatVector& effect = spare_;
    if (previous_) {
        const double share = dot(previous_->step, effect) / previous_->curvature;
        combine(correction_, correction_, -share, previous_->step);
        combine(effect, effect, -share, previous_->effect);
    }
    curvature_ = dot(correction_, effect);
    if (std::isnormal(curvature_)) return dot(correction_, r_) / curvature_;
    previous_.reset();
    return 0;
}

void Iteration::keep_direction() {
    if (!previous_) previous_ = {preconditioner_.make_values(), preconditioner_.make_values(), 0};
    std::swap(previous_->step, correction_);
    std::swap(previous_->effect, spare_);
    previous_->curvature = curvature_;
}

// Returns whether any component is singular, and so has moved.
bool Iteration::centre(DoubleVector& values) {
    bool moved = false;
    for (int component = 0; component < operator_.subject().components; ++component) {
        if (!preconditioner_.is_singular(component)) continue;
        rescale(values, component, 1, -operator_.mean(values, component));
        moved = true;
    }
    return moved;
}

std::optional<SolveReport::Status> Iteration::verdict() {
    if (!std::isfinite(norm_) || norm_ > hopeless_growth * best_norm_) return Status::diverged;
    if (norm_ <= options_.tolerance * source_) update_reference();
    if (norm_ < best_norm_ || meets_target(norm_)) {
        best_ = u_;
        best_norm_ = norm_;
    }
    if (meets_target(norm_)) return Status::converged;
    if (norm_ <= milestone_ / 2) {
        milestone_ = norm_;
        milestone_iteration_ = report_.iterations;
    }
    if (report_.iterations >= options_.max_iterations) return Status::out_of_iterations;
    return std::nullopt;
}

Solution Iteration::run() {
    start();
    std::optional<Status> status;
    while (!status) {
        report_.history.push_back(norm_);
        status = verdict();
        if (status) break;
        const bool has_advanced = advance();
        ++report_.iterations;
        if (!has_advanced) status = refine();
    }
    if (centre(*best_)) {
        for (int component = 0; component < operator_.subject().components && !options_.remove_mean; ++component)
            operator_.shift(component) = {};
        best_norm_ = operator_.residual(*best_, scale_, r_);
    }
    operator_.synchronise(*best_);

    // With no source there is no tolerance either, and residuals are told as shares of the first.
    const double unit = reference_ > 0 ? reference_ : report_.history.front();
    const auto relative = [&](double norm) { return unit > 0 ? norm / unit : 0; };
    for (double& norm : report_.history) norm = relative(norm);
    const bool is_short = !(best_norm_ <= target());
    report_.status = is_short && status == Status::converged && !options_.accept_floor ? Status::stalled : *status;
    report_.residual = best_norm_;
    report_.relative_residual = relative(best_norm_);
    if (is_short) report_.round_off_floor = relative(round_off_floor(*best_));
    return {std::move(*best_), std::move(report_)};
}

}  // namespace ashlar::detail::inline linear
