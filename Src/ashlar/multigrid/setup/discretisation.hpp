#pragma once

#include "ashlar/linear/krylov/operator.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"
#include "ashlar/multigrid/setup/problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The Operator for one Part of a Problem, with what multigrid needs of it. Components count from the part's first.
class Discretisation : public Operator {
public:
    Discretisation(const Problem& problem, Part part)
        : Operator({problem.stack.name(), problem.stack.size(), part.count, part.first}),
          problem_(problem),
          part_(part),
          below_(stack().below(part)) {}

    [[nodiscard]] const Stack& stack() const { return problem_.stack; }
    [[nodiscard]] Part part() const { return part_; }

    /// Call after the problem has been given another unknown and right-hand side.
    virtual void take_data() {
        start_anew(stack().name());
        below_.reset();
        below_ = stack().below(part_);
    }

    [[nodiscard]] DoubleVector make_vector() const override { return stack().make(part_); }
    double load_guess(DoubleVector& u) const final { return stack().load(part_, u); }
    [[nodiscard]] double unit() const final { return problem_.unit(); }
    [[nodiscard]] bool has_mass_term() const final { return problem_.a != 0; }
    void require_finite_source() const final {
        for (int level = 0; level < stack().size(); ++level)
            require_finite(*problem_.rhs.field(level), "the right-hand side", stack().place_of(level));
    }

    /// Whether a wall condition involves the value of u somewhere on `level`, even where the coarsest level misses it.
    [[nodiscard]] virtual bool is_held(int level, int component) const = 0;
    /// How large the entries of `assemble_stencil` are.
    [[nodiscard]] virtual StencilSizes stencil_sizes(int level, int component) const = 0;
    /// For some components, stencils like the equations of `level` by itself, times the problem's unit.
    virtual LevelStencil assemble_stencil(int level, Part components) = 0;
    /// Restricts the `fine` residual into the `coarse` one. `spare` is like that, and does not keep its values.
    /// `diffusion` is the share of its diagonal that is not mass.
    virtual void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& spare,
                                double diffusion) = 0;
    /// Interpolates a correction to all points of `level`, and a layer of ghosts.
    virtual void prolong(int level, const Field<float>& coarse, Field<float>& fine) = 0;

    /// Whether the stencils are for components along other directions than the operator's.
    [[nodiscard]] virtual bool turns_vectors() const { return false; }
    /// To those directions, or back.
    virtual void turn(Field<float>& /*vector*/, bool /*back*/) const {}

protected:
    [[nodiscard]] const std::optional<Field<double>>& below() const { return below_; }

private:
    const Problem& problem_;
    Part part_;
    std::optional<Field<double>> below_;
};

}  // namespace ashlar::detail::inline multigrid
