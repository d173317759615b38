#include "ashlar/linear/krylov/newton.hpp"

namespace ashlar::detail::inline linear {
namespace {

class Newton {
public:
    Newton(System& equations, const SolveOptions& options)
        : equations_(equations), options_(options), u_(equations.make_vector()), trial_(equations.make_vector()) {
        for (const Field<double>& level : u_)
            r_.emplace_back(level.layout(), FieldSpec{.name = level.name(), .components = level.components()},
                            Unwritten{});
    }

    Solution run(const LinearisedSolve& find_step);

private:
    using Status = SolveReport::Status;

    // The share of the residual that a linear solve may leave: no less than Newton's step will (Eisenstat and Walker,
    // 1996), nor than the tolerance needs.
    static constexpr double loosest_share = 0.1;
    static constexpr double tightest_share = 1e-4;

    bool search_along(const DoubleVector& step);
    double round_off_floor();

    System& equations_;
    const SolveOptions& options_;
    DoubleVector u_;
    DoubleVector trial_;
    FloatVector r_;
    double norm_ = 0;
};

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
    combine(trial_, u_, magnification * std::numeric_limits<double>::epsilon(), trial_);
    DoubleVector before = equations_.make_vector();
    DoubleVector after = equations_.make_vector();
    equations_.residual(u_, before);
    equations_.residual(trial_, after);
    combine(after, after, -1, before);
    return norm_max(after) / magnification;
}

Solution Newton::run(const LinearisedSolve& find_step) {
    SolveReport report;
    report.means_removed.resize(equations_.subject().components);
    equations_.load_guess(u_);
    const double source = equations_.largest_source(nullptr);
    if (!std::isfinite(source)) equations_.require_finite_source();
    norm_ = equations_.residual(u_, 1, r_);
    const double unit = source > 0 ? source : norm_;
    const double target = greater(options_.tolerance * source, options_.absolute_tolerance);
    const auto relative = [&](double norm) { return unit > 0 ? norm / unit : 0; };

    report.history.push_back(relative(norm_));
    for (double share = loosest_share; norm_ > target;) {
        if (report.iterations == options_.max_iterations) {
            report.status = Status::out_of_iterations;
            break;
        }
        SolveOptions inner = options_;
        inner.tolerance = 0;
        inner.absolute_tolerance = greater(share * norm_, lesser(target, norm_ / 2) / 2);
        inner.max_iterations = greater(options_.max_iterations, SolveOptions{}.max_iterations);
        const Solution step = find_step(u_, inner);
        report.inner_iterations += step.report.iterations;
        const double before = norm_;
        const bool has_gained = search_along(step.values);
        ++report.iterations;
        report.history.push_back(relative(norm_));
        share = greater(tightest_share, lesser(loosest_share, square(norm_ / before)));
        if (norm_ <= greater(target, before / 2)) continue;

        if (const double floor = round_off_floor(); norm_ <= 8 * floor) {
            report.round_off_floor = relative(floor);
            report.status = options_.accept_floor ? Status::converged : Status::stalled;
            break;
        }
        if (has_gained) continue;
        report.status = Status::diverged;
        break;
    }
    equations_.synchronise(u_);
    report.residual = norm_;
    report.relative_residual = relative(norm_);
    return {std::move(u_), std::move(report)};
}

}  // namespace

Solution solve_by_newton(System& equations, const LinearisedSolve& find_step, const SolveOptions& options) {
    return Newton(equations, options).run(find_step);
}

}  // namespace ashlar::detail::inline linear
