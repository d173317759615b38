#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/multigrid/solve.hpp"

namespace ashlar {

/// Those of `alpha du/dt = div(beta grad u)`. Alpha is positive and belongs on cells; beta belongs on faces.
struct DiffusionCoefficients {
    Coefficient alpha = 1.0;
    Coefficient beta = 1.0;
};

/// Diffusion by backward Euler steps, level by level, with or without subcycling. It is stable at any step, and keeps
/// the integral of `alpha u` to round-off at any tolerance. When two levels synchronise, it diffuses the mismatch of
/// their fluxes by one more solve, across them and all finer levels. Where alpha varies, regrids keep that integral
/// only if the field has an `interpolator` and an `averaging_rule` that weight by it.
///
///     ImplicitDiffusion conduction(temperature);
///     sim.advance = [&](const Level& level) { conduction.step(level, {.beta = conductivity}); };
class ImplicitDiffusion final : public Follower {
public:
    /// For all components of a field on cells, which must outlive it. Its boundaries are those of a solve. Throws if
    /// the field is not on cells, or its hierarchy is built already. Collective.
    explicit ImplicitDiffusion(AmrField<double>& field) : ImplicitDiffusion(field, 0, field.spec().components) {}
    /// The same for `count` components from `first` on.
    ImplicitDiffusion(AmrField<double>& field, int first, int count);
    ~ImplicitDiffusion() override;

    /// Diffuses a level whose step has begun, for the length of that step: from the values that the step has written so
    /// far, or else from the old ones. Call it in every step of every level. The coefficients are needed only during
    /// the call. What crosses the walls is added to the field's `track_outflow`. Throws as `solve` does. Collective.
    SolveReport step(const Level& level, const DiffusionCoefficients& coefficients = {},
                     const SolveOptions& options = {});

    [[nodiscard]] Index ghosts() const override { return 1; }

private:
    struct LevelState;

    void make_level(const Level& level) override;
    void remake_level(const Level& level) override;
    void remove_finest_level() override;
    void prepare_shift(const Geometry& /*coarsest*/) const override {}
    void begin_step(const Level& /*level*/) override {}
    void synchronise(const Level& coarse) override;
    std::function<void()> savepoint() override;
    std::vector<SavedField> saved_fields() override { return {}; }  // it holds nothing between steps

    [[nodiscard]] Field<double> values_on(int level) const;
    [[nodiscard]] detail::FluxRegister& register_above(int coarse);
    void add_change(int level, const Coefficient& alpha, const Field<double>& start, Field<double>& source,
                    const std::vector<Field<double>>& fluxes);

    AmrField<double>& field_;
    int first_;
    int count_;
    std::vector<detail::Shared<LevelState>> levels_;
};

}  // namespace ashlar
