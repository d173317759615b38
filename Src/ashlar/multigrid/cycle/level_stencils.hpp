#pragma once

#include "ashlar/multigrid/cycle/stencil.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// What Multigrid needs to know of some equations: a stencil on each level, and how the levels meet. All members that
/// take a level are collective.
class LevelStencils {
public:
    LevelStencils() = default;
    LevelStencils(const LevelStencils&) = delete;
    LevelStencils& operator=(const LevelStencils&) = delete;
    virtual ~LevelStencils() = default;

    /// For its layouts.
    [[nodiscard]] virtual const Stack& stack() const = 0;
    [[nodiscard]] virtual Centring centring() const = 0;
    [[nodiscard]] virtual int components() const = 0;
    /// Whether Jacobi steps follow each cycle.
    [[nodiscard]] virtual bool is_loose() const { return false; }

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
    /// Interpolates a correction to all points of `level`, and to the ghosts that its stencil reads.
    virtual void prolong(int level, const Field<float>& coarse, Field<float>& fine) = 0;

    /// Whether the stencils are for components along other directions than the operator's.
    [[nodiscard]] virtual bool turns_vectors() const { return false; }
    /// To those directions, or back.
    virtual void turn(Field<float>& /*vector*/, bool /*back*/) const {}
};

}  // namespace ashlar::detail::inline multigrid
