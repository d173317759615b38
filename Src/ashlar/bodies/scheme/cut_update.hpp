#pragma once

#include "ashlar/amr/stored_fluxes.hpp"

namespace ashlar::detail::inline bodies {

/// The fluxes of one step or stage on a level with a body, as the kernels for whole cells give them.
struct CutFluxes {
    std::vector<Field<double>> faces;
    Field<double> wall;  ///< in the cut cells, through their walls

    bool is_at_centres = true;  ///< of the faces, and not at the centroids of their open parts

    /// Not yet written.
    CutFluxes(const Layout& layout, int components);

    /// Notes a field that the flux kernel reads. A value on a face is that of its open part, and a projected velocity
    /// balances only as it is. So a flux that is made from one must not be interpolated again.
    void follow(const FieldBase& read) { is_at_centres = is_at_centres && read.centring().nodal_axes() != 1; }

    /// Sets the new values, and records the fluxes. It uses up the fields. Collective.
    void apply(const char* label, AmrField<double>& field, const Level& level);
    /// The same for the rate of a stage.
    void apply(const char* label, AmrField<double>& field, const Stage& stage);
};

}  // namespace ashlar::detail::inline bodies
