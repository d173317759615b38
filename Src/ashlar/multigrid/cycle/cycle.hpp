#pragma once

#include "ashlar/linear/krylov/preconditioner.hpp"
#include "ashlar/multigrid/cycle/grids.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"

namespace ashlar::detail::inline multigrid {

/// A field for a cycle's values on the level itself. Its absent ghosts are zero, and stay so. Collective.
Field<float> make_cycle_field(const Layout& layout, Centring centring);

/// A V-cycle in single precision, with two sweeps on the way down and two on the way up, for one component on one
/// level. It knows the equation only as a PackedStencil.
class Cycle {
public:
    using Form = Preconditioner::Form;

    /// With `takes_guesses`, it keeps what `improve` needs. Collective.
    Cycle(LevelStencil level_stencil, bool takes_guesses);
    Cycle(Cycle&&) noexcept;
    Cycle& operator=(Cycle&&) noexcept;
    ~Cycle();

    /// Sets `u` to an estimate of the solution for `f`. All three fields are from `make_cycle_field`. Collective.
    void solve(Form form, Field<float>& f, Field<float>& u, Field<float>& spare);
    /// The same from a guess in `u` and one layer of its ghosts, whose values at absent points serve as boundary
    /// values. `f` is changed.
    void improve(Form form, Field<float>& f, Field<float>& u, Field<float>& spare);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ashlar::detail::inline multigrid
