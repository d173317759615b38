#include "ashlar/multigrid/iteration.hpp"

#include <limits>
#include <utility>

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/vectors.hpp"

namespace ashlar::detail {
namespace {

using Status = SolveReport::Status;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
// A cycle that leaves more of the residual than this would do better with conjugate directions.
constexpr double slow_cycle = 0.2;
// Iterations without halving the residual, after which the round-off floor is considered.
constexpr int patience = 3;
constexpr double hopeless_growth = 1e12;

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

    void start();
    void remove_means();
    void measure();
    void advance();
    void take_conjugate_step();
    void move_by(double factor);
    bool centre(Wide& values);
    double round_off_floor();
    std::optional<Status> verdict();

    System& system_;
    const SolveOptions& options_;
    Preconditioner& preconditioner_;
    SolveReport report_;

    std::shared_ptr<Wide> u_;
    std::shared_ptr<Wide> best_;
    double norm_ = 0;  // of the residual of u_
    double best_norm_ = 0;
    double reference_ = 0;
    double small_enough_ = options_.absolute_tolerance;
    double hidden_mean_ = 0;  // taken from the right-hand side unasked, being within the tolerance

    Narrow r_;
    double scale_ = 1;  // of r_: a power of two that keeps it well within the range of a float
    Narrow correction_;
    Narrow spare_;
    bool accelerated_ = false;
    std::optional<Direction> previous_;

    double milestone_ = 0;
    int milestone_iteration_ = 0;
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
    const bool has_guess = stack.load(system_.part(), *u_) != 0;
    const std::shared_ptr<Wide> guess = has_guess ? std::exchange(u_, make_values()) : nullptr;
    if (has_guess)
        for (Field<double>& level : *u_) fill(level, 0);
    system_.impose_walls(*u_);
    measure();
    if (!std::isfinite(norm_)) {
        for (int level = 0; level < stack.size(); ++level)
            require_finite(*system_.problem().rhs.field(level), "the right-hand side", stack.place_of(level));
        fail("the equation for '{}' overflows at its walls; rescale it", stack.name());
    }
    reference_ = norm_;
    remove_means();
    // Zero solves a problem with no data to speak of, and no guess need be improved towards it.
    if (has_guess && reference_ > small_enough_) {
        u_ = guess;
        centre(*u_);  // a large constant would cost digits
        system_.impose_walls(*u_);
        measure();
        if (!std::isfinite(norm_))
            fail("the residual of the values in '{}' overflows; start from smaller ones", stack.name());
    }
    best_ = u_;
    best_norm_ = milestone_ = norm_;
}

void Iteration::remove_means() {
    std::optional<Wide> residual;
    for (int component = 0; component < system_.part().count; ++component) {
        if (!preconditioner_.is_singular(component)) continue;
        if (!residual) system_.residual(*u_, residual.emplace(system_.stack().make(system_.part())));
        const double mean = system_.mean(*residual, component);
        system_.shift(component) = mean;
        if (options_.remove_mean)
            report_.means_removed[component] = mean;
        else if (std::abs(mean) <= greater(target() / 2, 4 * epsilon * reference_))
            hidden_mean_ = greater(hidden_mean_, std::abs(mean));
        else
            fail(
                "the equation for '{}' has no solution: nothing fixes the level of component {}, so the right-hand "
                "side must balance what crosses the walls, but its mean is {:.3g} too large, which is {:.3g} of its "
                "size; correct it, or set remove_mean in the options",
                system_.stack().name(), system_.part().first + component, mean, std::abs(mean) / reference_);
    }
    if (residual) measure();
    if (!residual || !options_.remove_mean) return;
    // The tolerance is a share of what is left, which is known only to the last digit of what was there.
    small_enough_ = greater(small_enough_, 2 * epsilon * reference_);
    reference_ = norm_;
}

// The best iterate is never written over.
void Iteration::move_by(double factor) {
    const std::shared_ptr<Wide> from = u_;
    if (u_ == best_) u_ = make_values();
    combine(*u_, *from, factor * system_.problem().unit() / scale_, correction_);
}

void Iteration::advance() {
    preconditioner_.apply(accelerated_ ? Cycle::Form::symmetric : Cycle::Form::fast, r_, correction_, spare_);
    const std::shared_ptr<Wide> trial = make_values();
    const auto try_correction = [&] {
        combine(*trial, *u_, system_.problem().unit() / scale_, correction_);
        return system_.residual(*trial, scale_, spare_);
    };
    double trial_norm = try_correction();
    for (const double weight : system_.jacobi_weights()) {
        system_.add_jacobi_step(weight, spare_, correction_);
        trial_norm = try_correction();
    }
    // The first cycle may well leave more: it turns a smooth error into a rough one, whose residual is larger.
    const double allowed = report_.iterations == 0 ? 1 : slow_cycle;
    if (std::isfinite(trial_norm) && trial_norm > target() - hidden_mean_ &&
        (accelerated_ || trial_norm > allowed * norm_)) {
        take_conjugate_step();
        accelerated_ = true;
        return;
    }
    u_ = trial;
    norm_ = trial_norm;
    std::swap(r_, spare_);
    if (std::isnormal(norm_) && norm_ * scale_ < 0x1p-48) measure();
}

// The trial of the correction has shown its effect, so no operator without wall values is needed. The new residual
// is orthogonal to the last two steps, whether or not the equations and the cycle are symmetric.
void Iteration::take_conjugate_step() {
    Narrow& effect = spare_;
    combine(effect, r_, -1, spare_);
    if (previous_) {
        const double share = dot(previous_->step, effect) / previous_->curvature;
        combine(correction_, correction_, -share, previous_->step);
        combine(effect, effect, -share, previous_->effect);
    }
    const double curvature = dot(correction_, effect);
    if (!std::isnormal(curvature)) {
        previous_.reset();
        return;
    }
    move_by(dot(correction_, r_) / curvature);
    measure();

    if (!accelerated_) return;  // this step came from the other form of cycle
    if (!previous_) previous_ = {preconditioner_.make_values(), preconditioner_.make_values(), 0};
    std::swap(previous_->step, correction_);
    std::swap(previous_->effect, effect);
    previous_->curvature = curvature;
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
double Iteration::round_off_floor() {
    Wide jittered = system_.stack().make(system_.part());
    jitter(jittered, *best_);
    return epsilon * system_.residual(jittered, scale_, spare_);
}

std::optional<Status> Iteration::verdict() {
    if (!std::isfinite(norm_) || norm_ > hopeless_growth * best_norm_) return Status::diverged;
    if (norm_ < best_norm_) {
        best_ = u_;
        best_norm_ = norm_;
    }
    if (norm_ <= target() - hidden_mean_) return Status::converged;
    if (norm_ <= milestone_ / 2) {
        milestone_ = norm_;
        milestone_iteration_ = report_.iterations;
    }
    const int waited = report_.iterations - milestone_iteration_;
    if (waited > 0 && waited % patience == 0 && best_norm_ <= 4 * round_off_floor()) return Status::stalled;
    if (report_.iterations >= options_.max_iterations) return Status::out_of_iterations;
    return std::nullopt;
}

Solution Iteration::run() {
    start();
    const auto relative = [&](double norm) { return reference_ > 0 ? norm / reference_ : 0; };
    std::optional<Status> status;
    for (;; ++report_.iterations) {
        report_.history.push_back(relative(norm_));
        status = verdict();
        if (status) break;
        advance();
    }
    if (centre(*best_)) {
        for (int component = 0; const double mean : report_.means_removed) system_.shift(component++) = mean;
        best_norm_ = system_.residual(*best_, scale_, r_);
    }
    system_.synchronise(*best_);
    // Centring rounds every value, which can undo a convergence that was at the floor.
    report_.status = best_norm_ <= target()        ? Status::converged
                     : status == Status::converged ? Status::stalled
                                                   : *status;
    report_.residual = best_norm_;
    report_.relative_residual = relative(best_norm_);
    if (!report_.converged()) report_.round_off_floor = relative(round_off_floor());
    return {std::move(*best_), std::move(report_)};
}

}  // namespace

Solution iterate(System& system, Preconditioner& preconditioner, const SolveOptions& options) {
    return Iteration(system, preconditioner, options).run();
}

}  // namespace ashlar::detail
