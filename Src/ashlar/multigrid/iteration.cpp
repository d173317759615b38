#include "ashlar/multigrid/iteration.hpp"

#include <limits>
#include <utility>

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/vectors.hpp"

namespace ashlar::detail {
namespace {

using Status = SolveReport::Status;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
// A cycle that leaves more of the residual than this would do better with conjugate directions.
constexpr double slow_cycle = 0.2;
// After so many iterations without halving the residual, the iteration looks for the cause.
constexpr int slow_iterations = 3;
constexpr double hopeless_growth = 1e12;
// A step of this share of the largest value is no more than rounding that value causes.
constexpr double negligible_step = 4 * epsilon;
// How far steps may shrink while the residual is updated in single precision, whose errors they would then reach.
constexpr double single_precision_gain = 0x1p-20;

class Iteration {
public:
    Iteration(System& system, Preconditioner& preconditioner, const SolveOptions& options)
        : system_(system),
          options_(options),
          preconditioner_(preconditioner),
          u_(make_values()),
          r_(preconditioner_.make_values()),
          correction_(preconditioner_.make_values()),
          spare_(preconditioner_.make_values()) {
        report_.means_removed.resize(system.part().count);
    }

    Solution run();

private:
    // A correction, and the change that it makes to the residual.
    struct Direction {
        Narrow step;
        Narrow effect;
        double curvature;
    };

    [[nodiscard]] std::shared_ptr<Wide> make_values() const {
        return std::make_shared<Wide>(system_.stack().make(system_.part()));
    }
    [[nodiscard]] double target() const { return greater(options_.tolerance * reference_, small_enough_); }

    [[nodiscard]] bool meets_target(double norm) const { return norm <= target() - lesser(hidden_mean_, target() / 2); }

    void start();
    void measure_zero();
    void remove_means();
    void measure();
    void update_reference();
    double try_correction(Wide& trial);
    void find_effect();
    void find_direction();
    bool take_plain_step();
    [[nodiscard]] bool does_better_unscaled() const;
    bool advance();
    double conjugate();
    void keep_direction();
    void move_by(double factor);
    bool centre(Wide& values);
    double round_off_floor(const Wide& values);
    bool is_at_floor();
    std::optional<Status> verdict();
    void balance_residual();
    double step_below_floor();
    std::optional<Status> refine();

    System& system_;
    const SolveOptions& options_;
    Preconditioner& preconditioner_;
    SolveReport report_;

    std::shared_ptr<Wide> u_;
    std::shared_ptr<Wide> best_;
    double norm_ = 0;  // of the residual of u_
    double best_norm_ = 0;
    double source_ = 0;     // the size of the right-hand side
    double reference_ = 0;  // what the tolerance is a share of
    double small_enough_ = options_.absolute_tolerance;
    double hidden_mean_ = 0;  // taken from the right-hand side unasked, being within the tolerance

    Narrow r_;
    double scale_ = 1;  // of r_: a power of two that keeps it well within the range of a float
    Narrow correction_;
    Narrow spare_;
    bool accelerated_ = false;
    bool was_unscaled_ = false;  // the latest of the accelerated steps
    std::optional<Direction> previous_;
    double curvature_ = 0;  // of the latest direction

    double milestone_ = 0;
    int milestone_iteration_ = 0;
    std::optional<double> floor_;
    bool has_guess_ = false;
};

void Iteration::measure() {
    norm_ = system_.residual(*u_, scale_, r_);
    if (!std::isnormal(norm_)) return;
    const int exponent = std::ilogb(norm_) + std::ilogb(scale_);
    if (exponent >= -48 && exponent <= 20) return;
    scale_ = std::ldexp(1.0, -std::ilogb(norm_));
    norm_ = system_.residual(*u_, scale_, r_);
}

void Iteration::start() {
    const Stack& stack = system_.stack();
    has_guess_ = stack.load(system_.part(), *u_) != 0;
    const std::shared_ptr<Wide> guess = u_;
    source_ = system_.largest_source(nullptr);
    for (int level = 0; level < stack.size() && !std::isfinite(source_); ++level)
        require_finite(*system_.problem().rhs.field(level), "the right-hand side", stack.place_of(level));

    bool is_singular = false;
    for (int component = 0; component < system_.part().count; ++component)
        is_singular = is_singular || preconditioner_.is_singular(component);
    if (!has_guess_ || is_singular || source_ <= small_enough_) {
        measure_zero();
        if (is_singular) remove_means();
        // Zero solves a problem with no data to speak of, and no guess need be improved towards it.
        has_guess_ = has_guess_ && norm_ > small_enough_;
    }
    if (has_guess_) {
        u_ = guess;
        centre(*u_);  // a large constant would cost digits
        system_.impose_walls(*u_);
        measure();
        if (!std::isfinite(norm_))
            fail("the residual of the values in '{}' overflows; start from smaller ones, or rescale its walls",
                 stack.name());
    }
    reference_ = source_;
    best_ = u_;
    best_norm_ = milestone_ = norm_;
}

void Iteration::measure_zero() {
    if (has_guess_) {
        u_ = make_values();
        for (Field<double>& level : *u_) fill(level, 0);
    }
    system_.impose_walls(*u_);
    measure();
    if (!std::isfinite(norm_) || !std::isfinite(source_))
        fail("the equation for '{}' overflows at its walls; rescale it", system_.stack().name());
}

void Iteration::remove_means() {
    Wide residual = system_.stack().make(system_.part());
    system_.residual(*u_, residual);
    std::vector<double> means(system_.part().count);
    for (int component = 0; component < system_.part().count; ++component)
        if (preconditioner_.is_singular(component))
            system_.shift(component).high = means[component] = system_.mean(residual, component);

    if (options_.remove_mean) {
        system_.residual(*u_, residual);
        for (int component = 0; component < system_.part().count; ++component)
            if (preconditioner_.is_singular(component))
                system_.shift(component).low = system_.mean(residual, component);
        report_.means_removed = means;
        // The tolerance is a share of what is left, which is known only to the last digit of what was there.
        small_enough_ = greater(small_enough_, 2 * epsilon * source_);
        source_ = system_.largest_source(nullptr);
        return measure();
    }
    // What crosses the walls counts by its total, which unlike its residual does not grow in finer cells.
    take_magnitudes(residual);
    for (int component = 0; component < system_.part().count; ++component) {
        const double mean = std::abs(means[component]);
        const double size = greater(source_, system_.mean(residual, component));
        hidden_mean_ = greater(hidden_mean_, mean);
        if (mean > greater(greater(options_.tolerance / 2, 4 * epsilon) * size, small_enough_ / 2))
            fail(
                "the equation for '{}' has no solution: nothing fixes the level of component {}, so the right-hand "
                "side must balance what crosses the walls, but its mean is {:.3g} too large, which is {:.3g} of its "
                "size; correct it, or set remove_mean in the options",
                system_.stack().name(), system_.part().first + component, means[component], mean / size);
    }
    measure();
}

// In an implicit step, a background such as room temperature is in the right-hand side and in the mass term alike. So
// the tolerance is a share of their difference, if that is smaller. It is known once u is close.
void Iteration::update_reference() {
    if (system_.problem().a != 0) reference_ = lesser(source_, system_.largest_source(u_.get()));
}

// The best iterate is never written over.
void Iteration::move_by(double factor) {
    const std::shared_ptr<Wide> from = u_;
    if (u_ == best_) u_ = make_values();
    combine(*u_, *from, factor * system_.problem().unit() / scale_, correction_);
}

// Returns the norm of the residual of `trial`, which is u with the correction. That residual is left in `spare_`.
double Iteration::try_correction(Wide& trial) {
    combine(trial, *u_, system_.problem().unit() / scale_, correction_);
    return system_.residual(trial, scale_, spare_);
}

// Leaves in `spare_` what the correction would take from the residual. The residual is linear, so a magnified
// correction shows that free of the data, the walls and the noise of rounding u.
void Iteration::find_effect() {
    constexpr double magnification = 0x1p30;
    Wide trial = system_.stack().make(system_.part());
    combine(trial, *u_, magnification * system_.problem().unit() / scale_, correction_);
    system_.residual(trial, -scale_ / magnification, spare_);
}

// Leaves a correction in `correction_`, and its effect in `spare_`.
void Iteration::find_direction() {
    preconditioner_.apply(Cycle::Form::symmetric, r_, correction_, spare_);
    for (const double weight : system_.jacobi_weights()) {
        find_effect();
        combine(spare_, r_, -1, spare_);
        system_.add_jacobi_step(weight, spare_, correction_);
    }
    find_effect();
}

// Takes the correction of a cycle as it is, and returns true, if that gains enough.
bool Iteration::take_plain_step() {
    preconditioner_.apply(Cycle::Form::fast, r_, correction_, spare_);
    const std::shared_ptr<Wide> trial = make_values();
    double trial_norm = try_correction(*trial);
    for (const double weight : system_.jacobi_weights()) {
        system_.add_jacobi_step(weight, spare_, correction_);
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
    if (system_.stack().size() == 1 || !(is_stuck || was_unscaled_)) return false;
    Narrow rest = preconditioner_.make_values();
    combine(rest, r_, -1, spare_);
    return norm_max(rest) <= norm_max(r_) / 2;
}

// Returns false, with a direction found but not yet taken, if it has met the round-off floor.
bool Iteration::advance() {
    const bool is_first = report_.iterations == 0;
    bool has_met_floor = (accelerated_ || (is_first && has_guess_)) && is_at_floor();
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
    Narrow& effect = spare_;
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
bool Iteration::centre(Wide& values) {
    bool moved = false;
    for (int component = 0; component < system_.part().count; ++component) {
        if (!preconditioner_.is_singular(component)) continue;
        rescale(values, component, 1, -system_.mean(values, component));
        moved = true;
    }
    return moved;
}

// The residual is linear, so a large jitter shows what one of a last digit would do.
double Iteration::round_off_floor(const Wide& values) {
    Wide jittered = system_.stack().make(system_.part());
    jitter(jittered, values);
    return epsilon * system_.residual(jittered, scale_, spare_);
}

bool Iteration::is_at_floor() {
    const int waited = report_.iterations - milestone_iteration_;
    // An old estimate is enough to say no, unless the iteration is stuck.
    if (!floor_ || norm_ <= 4 * *floor_ || (waited > 0 && waited % slow_iterations == 0)) floor_ = round_off_floor(*u_);
    return norm_ <= 4 * *floor_;
}

std::optional<Status> Iteration::verdict() {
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

// Rounding leaves the residual of a singular problem a mean, which no step can remove. Conjugate directions would
// diverge once the rest is as small.
void Iteration::balance_residual() {
    for (int component = 0; component < system_.part().count; ++component) {
        if (!preconditioner_.is_singular(component)) continue;
        std::vector<Field<float>> shares = preconditioner_.make_levels();
        double total = 0;
        double volume = 0;
        for (int level = 0; level < std::ssize(shares); ++level) {
            system_.find_volumes(level, shares[level]);
            total += shares[level].geometry().cell_volume() * sum(r_[component][level]);
            volume += shares[level].geometry().cell_volume() * sum(shares[level]);
        }
        for (int level = 0; level < std::ssize(shares); ++level)
            combine(r_[component][level], r_[component][level], -total / volume, shares[level]);
    }
}

// Moves along the direction that has been found, and returns by how much. The residual is updated, not measured.
double Iteration::step_below_floor() {
    const double length = conjugate();
    if (length == 0) return 0;

    move_by(length);
    combine(r_, r_, -length, spare_);
    norm_ = norm_max(r_) / scale_;
    const double step = std::abs(length * system_.problem().unit() / scale_) * norm_max(correction_);
    if (accelerated_) keep_direction();
    return step;
}

// Iterative refinement. At the floor the residual is the noise of rounding u, in the finest cells or at the stiffest
// wall, and a smooth error far above round-off can hide beneath it. So the iteration goes on until its steps are
// negligible, in rounds that each start from the true residual. Returns nothing if that has led away from the floor.
std::optional<Status> Iteration::refine() {
    previous_.reset();
    update_reference();
    balance_residual();
    double largest_step = 0;
    double largest_of_last_round = HUGE_VAL;
    for (;; balance_residual(), find_direction()) {
        const double step = step_below_floor();
        accelerated_ = true;
        if (!std::isfinite(step)) return Status::diverged;
        largest_step = greater(largest_step, step);
        const double negligible = negligible_step * norm_max(*u_);
        const double resolved = single_precision_gain * largest_step;
        const bool is_done = step <= greater(negligible, resolved) || meets_target(norm_);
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
        ++report_.iterations;
    }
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
        for (int component = 0; component < system_.part().count && !options_.remove_mean; ++component)
            system_.shift(component) = {};
        best_norm_ = system_.residual(*best_, scale_, r_);
    }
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

}  // namespace

Solution iterate(System& system, Preconditioner& preconditioner, const SolveOptions& options) {
    return Iteration(system, preconditioner, options).run();
}

}  // namespace ashlar::detail
