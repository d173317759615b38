// Where an Iteration starts from, and what its tolerance is a share of.

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/linear/krylov/iteration.hpp"
#include "ashlar/linear/krylov/reports.hpp"
#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/mesh/assign.hpp"

namespace ashlar::detail::inline linear {

void Iteration::start() {
    system_.balance_pockets(options_, report_);
    const double largest_guess = system_.load_guess(*u_);
    has_guess_ = largest_guess != 0;
    const std::shared_ptr<DoubleVector> guess = u_;
    source_ = system_.largest_source(nullptr);
    if (!std::isfinite(source_)) system_.require_finite_source();

    bool is_singular = false;
    for (int component = 0; component < system_.subject().components; ++component)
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
                 system_.subject().name);
        // The largest terms of the equations give a rough bound on the floor, which spares most guesses its estimate.
        guess_may_be_at_floor_ = norm_ * std::abs(system_.unit()) <= 64 * epsilon * largest_guess;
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
        fail("the equation for '{}' overflows at its walls; rescale it", system_.subject().name);
}

void Iteration::remove_means() {
    const std::shared_ptr<DoubleVector> held = make_values();
    DoubleVector& residual = *held;
    system_.residual(*u_, residual);
    std::vector<double> means(system_.subject().components);
    for (int component = 0; component < system_.subject().components; ++component)
        if (preconditioner_.is_singular(component))
            system_.shift(component).high = means[component] = system_.mean(residual, component);

    if (options_.remove_mean) {
        report_.means_removed = means;
        // The tolerance is a share of what is left, which is known only to the last digit of what was there.
        small_enough_ = greater(small_enough_, 2 * epsilon * source_);
        if (std::ranges::any_of(means, [&](double mean) { return std::abs(mean) > source_ / 100; })) {
            system_.residual(*u_, residual);
            for (int component = 0; component < system_.subject().components; ++component)
                if (preconditioner_.is_singular(component))
                    system_.shift(component).low = system_.mean(residual, component);
            source_ = system_.largest_source(nullptr);
        }
        return measure();
    }
    // What crosses the walls counts by its total, which unlike its residual does not grow in finer cells.
    take_magnitudes(residual);
    for (int component = 0; component < system_.subject().components; ++component) {
        const double mean = std::abs(means[component]);
        const double size = greater(source_, system_.mean(residual, component));
        hidden_mean_ = greater(hidden_mean_, mean);
        if (mean > greater(greater(options_.tolerance / 2, 4 * epsilon) * size, small_enough_ / 2))
            refuse_unbalanced(system_.subject().name, system_.subject().first_component + component, means[component],
                              size);
    }
    measure();
}

// In an implicit step, a background such as room temperature is in the right-hand side and in the mass term alike. So
// the tolerance is a share of their difference, if that is smaller. It is known once u is close.
void Iteration::update_reference() {
    if (system_.has_mass_term()) reference_ = lesser(source_, system_.largest_source(u_.get()));
}

}  // namespace ashlar::detail::inline linear
