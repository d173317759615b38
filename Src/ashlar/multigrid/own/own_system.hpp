#pragma once

#include "ashlar/linear/krylov/system.hpp"
#include "ashlar/multigrid/own/left_side.hpp"
#include "ashlar/multigrid/setup/level_values.hpp"

namespace ashlar::detail::inline multigrid {

/// The equations that a program's Operator states. What it does not say of itself is found by trying it.
class OwnSystem : public System {
public:
    /// `left` must outlive it. Collective.
    OwnSystem(const LeftSide& left, const Fields<const double>& rhs);

    /// For linear equations, before they are solved: finds their size, and which components are singular. Collective.
    void probe();
    [[nodiscard]] const std::vector<bool>& singular() const { return singular_; }
    /// Throws, naming the place, if the left-hand side is NaN or infinite for `u`, which is `what`. Collective.
    void require_finite_for(DoubleVector& u, const char* what);
    /// Sets `r` to the right-hand side less this left-hand side.
    void residual_of(const DoubleVector& left, DoubleVector& r);

    [[nodiscard]] const Stack& stack() const { return left_.stack(); }
    [[nodiscard]] DoubleVector make_vector() const override { return left_.make_vector(); }
    double load_guess(DoubleVector& u) const override { return stack().load({0, stack().components()}, u); }
    [[nodiscard]] double unit() const override { return unit_; }
    [[nodiscard]] bool has_mass_term() const override { return false; }
    [[nodiscard]] bool is_symmetric() const override { return false; }
    [[nodiscard]] const char* advice() const override;
    void require_finite_source() const override;
    void synchronise(DoubleVector& values) override;
    double mean(DoubleVector& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    using System::residual;
    void residual(DoubleVector& u, DoubleVector& r) override;
    void residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) override;
    double largest_source(const DoubleVector* u) override;

protected:
    virtual DoubleVector left_side(DoubleVector& u) { return left_(u); }
    void prepare_residual(DoubleVector& u) override;
    // Finds the unit, and returns the left-hand side for values of plus or minus `size`. Messages call those `what`.
    DoubleVector apply_to_noise(double size, const char* what);

private:
    void subtract_from_source(DoubleVector& left);

    const LeftSide& left_;
    LevelValues rhs_;
    double unit_ = 1;
    std::vector<bool> singular_;
    DoubleVector prepared_;
};

/// The equations for a step of Newton's method from `u`, whose right-hand side is the `residual` there.
class Linearised final : public OwnSystem {
public:
    /// `at_u` is the left-hand side there. The others must outlive it. Collective.
    Linearised(const LeftSide& left, const DoubleVector& u, DoubleVector at_u, const DoubleVector& residual);

    double load_guess(DoubleVector& step) const override;
    [[nodiscard]] double precision() const override { return nudge; }

private:
    // The share of u by which it is moved: the error of a difference is least at about the root of a rounding.
    static constexpr double nudge = 0x1p-26;

    DoubleVector left_side(DoubleVector& step) override;

    const DoubleVector& u_;
    DoubleVector at_u_;
    double size_;  // of u, or of a step if that is larger
};

}  // namespace ashlar::detail::inline multigrid
