#include "ashlar/linear/krylov/newton.hpp"

#include <utility>

namespace ashlar::detail::inline linear {
namespace {

class Newton {
public:
    Newton(System& equations, const LinearisedSolve& find_step, const SolveOptions& options)
        : equations_(equations),
          find_step_(find_step),
          options_(options),
          u_(equations.make_vector()),
          trial_(equations.make_vector()) {
        for (const Field<double>& level : u_)
            r_.emplace_back(level.layout(), FieldSpec{.name = level.name(), .components = level.components()},
                            Unwritten{});
    }

    Solution run();

private:
    using Status = SolveReport::Status;

    static constexpr double epsilon = std::numeric_limits<double>::epsilon();

    // The share of the residual that a linear solve may leave: no less than Newton's step will (Eisenstat and Walker,
    // 1996), nor than the tolerance needs.
    static constexpr double loosest_share = 0.1;
    static constexpr double tightest_share = 1e-4;

    Solution find_step(double share);
    bool search_along(const DoubleVector& step);
    double round_off_floor();
    Status refine();
    Status iterate();

    System& equations_;
    const LinearisedSolve& find_step_;
    const SolveOptions& options_;
    DoubleVector u_;
    DoubleVector trial_;
    FloatVector r_;
    double norm_ = 0;
    double target_ = 0;
    SolveReport report_;  // whose residuals are absolute until the end
};

// Newton's step, but for that share of the residual.
Solution Newton::find_step(double share) {
    SolveOptions inner = options_;
    inner.tolerance = 0;
    inner.absolute_tolerance = greater(share * norm_, lesser(target_, norm_ / 2) / 2);
    inner.max_iterations = greater(options_.max_iterations, SolveOptions{}.max_iterations);
    Solution step = find_step_(u_, inner);
    report_.inner_iterations += step.report.iterations;
    ++report_.iterations;
    return step;
}

// Halves the step until it gains something. One that leads to a NaN gains nothing.
bool Newton::search_along(const DoubleVector& step) {
    constexpr int most_halvings = 20;
    const double scale = std::ldexp(1.0, -std::ilogb(norm_));
    std::optional<double> squares;
    for (int halvings = 0; halvings <= most_halvings; ++halvings) {
        const double length = std::ldexp(1.0, -halvings);
        combine(trial_, u_, length, step);
        const double norm = equations_.residual(trial_, scale, r_);
        if (!std::isfinite(norm)) continue;
        // A moving front may well raise the largest residual, so the sum of the squares has the last word.
        if (norm > norm_ / 2) {
            const double trial_squares = dot(r_, r_);
            if (!squares) {
                equations_.store_residual(u_, scale, r_);
                squares = dot(r_, r_);
            }
            if (!(trial_squares < (1 - 1e-4 * length) * *squares)) continue;
        }
        std::swap(u_, trial_);
        norm_ = norm;
        return true;
    }
    return false;
}

// The change in the residual that a jitter of u's last digit would make.
double Newton::round_off_floor() {
    constexpr double magnification = 0x1p20;
    jitter(trial_, u_);
    combine(trial_, u_, magnification * epsilon, trial_);
    DoubleVector before = equations_.make_vector();
    DoubleVector after = equations_.make_vector();
    equations_.residual(u_, before);
    equations_.residual(trial_, after);
    combine(after, after, -1, before);
    return norm_max(after) / magnification;
}

// At the floor the residual is the noise of rounding u, and a smooth error may hide beneath it. So whole steps are
// taken, each for far less than the noise, until they are negligible or no longer shrink.
SolveReport::Status Newton::refine() {
    for (double last_size = HUGE_VAL; report_.iterations < options_.max_iterations;) {
        const Solution step = find_step(0x1p-20);
        const bool is_resolved = step.report.residual <= greater(target_, 0x1p-10 * norm_);
        combine(trial_, u_, 1, step.values);
        const double norm = equations_.residual(trial_, 1, r_);
        if (std::isfinite(norm)) {
            std::swap(u_, trial_);
            norm_ = norm;
        }
        report_.history.push_back(norm_);
        if (norm_ <= target_) return Status::converged;
        const double size = norm_max(step.values);
        if (size > 4 * epsilon * norm_max(u_) && size <= std::exchange(last_size, size) / 2) continue;

        report_.round_off_floor = round_off_floor();
        if (!is_resolved || !(norm <= 16 * report_.round_off_floor)) return Status::diverged;
        return options_.accept_floor ? Status::converged : Status::stalled;
    }
    return Status::out_of_iterations;
}

SolveReport::Status Newton::iterate() {
    const double first_size = norm_max(u_);
    for (double share = loosest_share; norm_ > target_;) {
        if (report_.iterations == options_.max_iterations) return Status::out_of_iterations;
        const double before = norm_;
        const bool has_gained = search_along(find_step(share).values);
        report_.history.push_back(norm_);
        share = greater(tightest_share, lesser(loosest_share, square(norm_ / before)));
        // Towards a root of zero with no tolerance, the floor would shrink with u for ever.
        if (target_ == 0 && norm_ <= epsilon * report_.history.front() && norm_max(u_) <= epsilon * first_size) break;
        if (norm_ <= greater(target_, before / 2)) continue;
        if (norm_ <= 8 * round_off_floor()) return refine();
        if (!has_gained) return Status::diverged;
    }
    return Status::converged;
}

Solution Newton::run() {
    report_.means_removed.resize(equations_.subject().components);
    equations_.load_guess(u_);
    const double source = equations_.largest_source(nullptr);
    if (!std::isfinite(source)) equations_.require_finite_source();
    norm_ = equations_.residual(u_, 1, r_);
    target_ = greater(options_.tolerance * source, options_.absolute_tolerance);
    report_.history.push_back(norm_);
    report_.status = iterate();
    equations_.synchronise(u_);

    const double unit = source > 0 ? source : report_.history.front();
    const auto relative = [&](double norm) { return unit > 0 ? norm / unit : 0; };
    for (double& norm : report_.history) norm = relative(norm);
    report_.round_off_floor = relative(report_.round_off_floor);
    report_.residual = norm_;
    report_.relative_residual = relative(norm_);
    return {std::move(u_), std::move(report_)};
}

}  // namespace

Solution solve_by_newton(System& equations, const LinearisedSolve& find_step, const SolveOptions& options) {
    return Newton(equations, find_step, options).run();
}

}  // namespace ashlar::detail::inline linear
