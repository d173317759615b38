#pragma once

#include "ashlar/linear/krylov/system.hpp"
#include "ashlar/multigrid/cycle/level_stencils.hpp"
#include "ashlar/multigrid/setup/problem.hpp"

namespace ashlar::detail::inline multigrid {

/// The System for one Part of a Problem, with what multigrid needs of it. Components count from the part's first.
class Discretisation : public System, public LevelStencils {
public:
    Discretisation(const Problem& problem, Part part)
        : System({problem.stack.name(), problem.stack.size(), part.count, part.first}),
          problem_(problem),
          part_(part),
          below_(stack().below(part)) {}

    [[nodiscard]] const Stack& stack() const final { return problem_.stack; }
    [[nodiscard]] Centring centring() const final { return stack().centring(); }
    [[nodiscard]] int components() const final { return part_.count; }
    [[nodiscard]] bool is_loose() const final { return jacobi_diagonal() != nullptr; }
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

    [[nodiscard]] const char* advice() const override {
        return "look for a part of the domain that zero coefficients cut off, or a large jump in viscosity that "
               "crosses "
               "the edge of a level";
    }

protected:
    [[nodiscard]] const std::optional<Field<double>>& below() const { return below_; }

private:
    const Problem& problem_;
    Part part_;
    std::optional<Field<double>> below_;
};

}  // namespace ashlar::detail::inline multigrid
