#pragma once

#include "ashlar/multigrid/cycle/cycle_shape.hpp"
#include "ashlar/multigrid/cycle/grids.hpp"
#include "ashlar/multigrid/cycle/stencil.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// A field for a cycle's values on the level itself. Its absent ghosts are zero, and stay so. Collective.
Field<float> make_cycle_field(const Layout& layout, Centring centring, int components);

/// What a cycle does on each grid that is not small.
struct Sweeps {
    int down;  ///< before it turns to the coarser grids
    int up;
    bool is_symmetric = false;

    /// The field that the first sweep reads.
    [[nodiscard]] Field<float>& start_of(Field<float>& u, Field<float>& spare) const {
        return (down + up) % 2 == 0 ? u : spare;
    }
};

/// A V-cycle in single precision for some components on one level, which share its grids and its launches. It knows the
/// equation only as a PackedStencil.
class Cycle {
public:
    /// With `takes_guesses`, it keeps what `improve` needs. `sizes` has an entry for each component. Collective.
    Cycle(LevelStencil level_stencil, Part components, CycleShape shape, std::span<const StencilSizes> sizes,
          bool takes_guesses);
    Cycle(Cycle&&) noexcept;
    Cycle& operator=(Cycle&&) noexcept;
    ~Cycle();

    /// Sets its components of `u` to an estimate of the solution for `f`. All three fields are from `make_cycle_field`.
    /// Collective.
    void solve(const Sweeps& sweeps, Field<float>& f, Field<float>& u, Field<float>& spare);
    /// The same from a guess in `sweeps.start_of(u, spare)` and one layer of its ghosts, whose values at absent points
    /// serve as boundary values. `f` is changed.
    void improve(const Sweeps& sweeps, Field<float>& f, Field<float>& u, Field<float>& spare);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ashlar::detail::inline multigrid
