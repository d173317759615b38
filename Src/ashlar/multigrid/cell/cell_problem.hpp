#pragma once

#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/linear/krylov/operator.hpp"
#include "ashlar/multigrid/setup/problem.hpp"

namespace ashlar::detail::inline multigrid {

/// An equation on cells, `a alpha u + div F = rhs`. Derived classes give the kernels for their flux F.
class CellProblem : public Problem {
public:
    /// One component of u on one level, with its ghosts. `component` counts from the first of `part`, as do the
    /// components of `u` and of what is written.
    struct Operand {
        Part part;
        int level;
        int component;
        const Field<double>& u;
    };

    [[nodiscard]] std::unique_ptr<Discretisation> discretise(Part part) const final;
    void store_fluxes(const Fields<double>& faces) const final;

    /// With `shift` taken from the right-hand side.
    virtual void residual(const Operand& on, Shift shift, Field<double>& r) const = 0;
    /// Returns the `magnitude_bits` of this rank's largest residual.
    virtual std::uint64_t residual(const Operand& on, Shift shift, double scale, Field<float>& r) const = 0;
    /// Records the fluxes through the faces between two levels, on this level's side of their register.
    virtual void record_fluxes(const Operand& on, const FluxSheets& sheets) const = 0;
    virtual void fluxes(const Operand& on, int axis, Field<double>& faces) const = 0;

    /// The preconditioner takes each component's equation for diffusion with the coefficient beta, and along the axis
    /// that is 1 in `axis`, if any, with `4/3 beta + bulk`.
    struct Stiffening {
        Index axis;
        const LevelValues& bulk;
    };
    [[nodiscard]] virtual Stiffening stiffening(int component) const = 0;
    /// Whether a flux reads the diagonal neighbours of a cell.
    [[nodiscard]] virtual bool reads_edges() const = 0;

    std::vector<LevelValues> beta;  ///< on the faces of each axis

protected:
    CellProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs, const char* beta_name);

    [[nodiscard]] std::vector<LevelValues> on_faces(const Coefficient& given, const char* name) const;
};

}  // namespace ashlar::detail::inline multigrid
