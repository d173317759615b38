#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// One evaluation of the right-hand side of du/dt = f(u, t), on one level.
class Stage {
public:
    const Level& level;
    double time;      ///< that the values stand for, and at which walls are taken during the stage
    double duration;  ///< the step times this stage's weight, which is what `record_fluxes` needs

    /// What `field` is in this stage, with its ghosts filled. Throws unless the RungeKutta was given that field.
    [[nodiscard]] const Field<double>& values(const AmrField<double>& field) const {
        return *values_[number_of(field)];
    }
    /// Its du/dt, for the program to write, as `apply_fluxes` does. It has no ghosts. Throws likewise.
    [[nodiscard]] Field<double>& rate(const AmrField<double>& field) const { return *rates_[number_of(field)]; }

private:
    friend class RungeKutta;
    Stage(const Level& on, double at, double counts_for, const std::vector<AmrField<double>*>& fields)
        : level(on), time(at), duration(counts_for), fields_(fields) {}

    [[nodiscard]] std::size_t number_of(const AmrField<double>& field) const;

    const std::vector<AmrField<double>*>& fields_;
    std::vector<const Field<double>*> values_;
    std::vector<Field<double>*> rates_;
};

/// Explicit steps of order 2 (Heun), 3 (Shu and Osher) or 4 (the classical one). The first two preserve strong
/// stability. The ghosts of a finer level get, from the rates of the level below, what each stage would have there.
///
///     sim.advance = [&](const Level& level) {
///         stepper.step(level, [&](const Stage& stage) {
///             apply_fluxes("advect", u, stage, reads(stage.values(u), Reach{2}), flux);
///         });
///     };
class RungeKutta {
public:
    /// The fields are of one hierarchy, and must outlive it. Throws for another order, for no fields, and for a field
    /// that is null, is listed twice or does not evolve.
    RungeKutta(std::vector<AmrField<double>*> fields, int order);

    /// Writes the new values of a level whose step has begun. `rates` sets the rate of every field. Throws if it leaves
    /// one out, if the step has written a field already, or if ghosts need the level below and this object has not
    /// stepped it. Collective.
    void step(const Level& level, const std::function<void(const Stage&)>& rates);

private:
    /// Of a level's latest step, while a finer one needs them.
    struct Rates;

    detail::GhostFill plan_fill(const Level& level, int stage, std::size_t field, double time);
    /// Gives a stage its values, with their ghosts, and room for its rates.
    void prepare(Stage& stage, int number, bool starts_from_old);
    void finish(const Level& level);

    std::vector<AmrField<double>*> fields_;
    int order_;
    std::vector<detail::Shared<Rates>> levels_;
};

}  // namespace ashlar
