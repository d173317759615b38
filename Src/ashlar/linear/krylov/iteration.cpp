#include "ashlar/linear/krylov/iteration.hpp"

#include <utility>

#include "ashlar/linear/krylov/vectors.hpp"

namespace ashlar::detail::inline linear {
namespace {

// A cycle that leaves more of the residual than this would do better with a Krylov method.
constexpr double slow_cycle = 0.2;
constexpr double hopeless_growth = 1e12;

}  // namespace

std::shared_ptr<DoubleVector> Iteration::make_values() {
    for (const std::shared_ptr<DoubleVector>& vector : vectors_)
        if (vector.use_count() == 1) return vector;
    return vectors_.emplace_back(std::make_shared<DoubleVector>(system_.make_vector()));
}

void Iteration::measure() {
    drift_ = 0;
    norm_ = system_.residual(*u_, scale_, r_);
    if (!std::isnormal(norm_)) return;
    const int exponent = std::ilogb(norm_) + std::ilogb(scale_);
    if (exponent >= -48 && exponent <= 20) return;
    scale_ = std::ldexp(1.0, -std::ilogb(norm_));
    norm_ = system_.residual(*u_, scale_, r_);
}

// Along the correction, whose effect is in `spare_`. The residual is updated, not measured. The best iterate is never
// written over. Returns the largest change.
double Iteration::move_by(double length) {
    const std::shared_ptr<DoubleVector> from = u_;
    if (u_ == best_) u_ = make_values();
    const StepSizes sizes = take_step(*u_, *from, length * system_.unit() / scale_, correction_, r_, length, spare_,
                                      system_.partial_volumes());
    // A step is rounded after its effect was found, and the operator's diagonal is about 1 in these units.
    drift_ += std::numeric_limits<float>::epsilon() * (std::abs(length) * sizes.step / scale_ + norm_);
    norm_ = sizes.residual / scale_;
    return std::abs(length * system_.unit() / scale_) * sizes.step;
}

// An updated residual drifts from the true one by the rounding of single precision, and knows nothing of the floor. So
// it is believed only while it is far from both, and never that it meets the target.
void Iteration::measure_if_in_doubt() {
    const bool is_believed = std::isfinite(norm_) && norm_ > 8 * drift_ && floor_ && norm_ > 8 * *floor_;
    if (!is_believed || meets_target(norm_) || norm_ <= options_.tolerance * source_) measure();
}

// Sets `trial` to u with `times` the correction. Given a `jacobi_weight`, it first adds such a step to the correction,
// for the residual in `spare_`.
void Iteration::apply_correction(DoubleVector& trial, double times, std::optional<double> jacobi_weight) {
    const double factor = times * system_.unit() / scale_;
    if (!jacobi_weight) return combine(trial, *u_, factor, correction_);
    take_jacobi_step(trial, *u_, factor, correction_, *jacobi_weight, spare_, *system_.jacobi_diagonal());
}

// Leaves in `spare_` what the correction would take from the residual. The residual is linear, so a magnified
// correction shows that free of the data, the walls and the noise of rounding u.
void Iteration::find_effect(std::optional<double> jacobi_weight) {
    constexpr double magnification = 0x1p30;
    const std::shared_ptr<DoubleVector> trial = make_values();
    apply_correction(*trial, magnification, jacobi_weight);
    system_.store_residual(*trial, -scale_ / magnification, spare_);
}

// Leaves a correction in `correction_`, and its effect in `spare_`.
void Iteration::find_direction() {
    FloatVector& source = method_->source(r_);
    preconditioner_.apply(conjugate_form_, source, correction_, spare_);
    find_effect();
    for (const double weight : system_.jacobi_weights()) {
        combine(spare_, source, -1, spare_);
        find_effect(weight);
    }
}

// Takes the correction of a cycle as it is, and returns true, if that gains enough.
bool Iteration::take_plain_step() {
    const bool has_kept_residual = preconditioner_.apply(ApproximateInverse::Form::fast, r_, correction_, spare_);
    const std::shared_ptr<DoubleVector> trial = make_values();
    std::optional<double> last_weight;
    for (const double weight : system_.jacobi_weights()) {
        apply_correction(*trial, 1, std::exchange(last_weight, weight));
        system_.store_residual(*trial, scale_, spare_);
    }
    apply_correction(*trial, 1, last_weight);
    const double trial_norm = system_.residual(*trial, scale_, spare_);

    // The first cycle may well leave more: it turns a smooth error into a rough one, whose residual is larger.
    const double allowed = report_.iterations == 0 ? 1 : slow_cycle;
    if (std::isfinite(trial_norm) && !meets_target(trial_norm) && trial_norm > allowed * norm_) {
        if (!has_kept_residual) system_.store_residual(*u_, scale_, r_);
        return false;
    }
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
    if (system_.subject().levels == 1 || !(is_stuck || was_unscaled_)) return false;
    FloatVector rest = preconditioner_.make_values();
    combine(rest, r_, -1, spare_);
    return norm_max(rest) <= norm_max(r_) / 2;
}

// Returns false, with a direction found but not yet taken, if it has met the round-off floor.
bool Iteration::advance() {
    const bool is_first = report_.iterations == 0;
    if (report_.iterations > slow_iterations && norm_ > report_.history.end()[-1 - slow_iterations] / 4)
        conjugate_form_ = ApproximateInverse::Form::symmetric;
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
        method_->restart();
        move_by(1);
    } else {
        take_krylov_step();
    }
    measure_if_in_doubt();
    accelerated_ = true;
    return true;
}

// Moves along the direction that has been found, and returns by how much. The residual is updated, not measured.
double Iteration::take_krylov_step() {
    const std::optional<double> length = method_->length(correction_, spare_, r_);
    if (!length) return 0;
    const double step = move_by(*length);
    if (accelerated_) method_->keep(correction_, spare_);  // or else it came from the other form of cycle
    return step;
}

// Returns whether any component is singular, and so has moved.
bool Iteration::centre(DoubleVector& values) {
    system_.centre_pockets(values);
    bool moved = false;
    for (int component = 0; component < system_.subject().components; ++component) {
        if (!preconditioner_.is_singular(component)) continue;
        rescale(values, component, 1, -system_.mean(values, component));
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
        if (!has_advanced) status = system_.precision() > epsilon ? Status::stalled : refine();
    }
    const bool has_moved = centre(*best_);
    for (int component = 0; component < system_.subject().components && has_moved && !options_.remove_mean; ++component)
        system_.shift(component) = {};
    // Short of convergence, the best norm may be an updated one.
    if (has_moved || status != Status::converged) best_norm_ = system_.residual(*best_, scale_, r_);
    system_.synchronise(*best_);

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
