#pragma once

#include "ashlar/amr/stored_fluxes.hpp"

namespace ashlar::detail::inline bodies {

/// The fluxes of one step or stage on a level with a body, as the kernels for whole cells give them.
struct CutFluxes {
    std::vector<Field<double>> faces;  ///< at their centres
    Field<double> wall;                ///< in the cut cells, through their walls

    /// Not yet written.
    CutFluxes(const Layout& layout, int components);

    /// Sets the new values, and records the fluxes. It uses up the fields. Collective.
    void apply(const char* label, AmrField<double>& field, const Level& level);
    /// The same for the rate of a stage.
    void apply(const char* label, AmrField<double>& field, const Stage& stage);
};

}  // namespace ashlar::detail::inline bodies
