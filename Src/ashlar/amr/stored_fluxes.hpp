#pragma once

/// @file
/// `apply_fluxes` and `record_fluxes` for fluxes that a program has stored on faces. Boxes that share a face must hold
/// the same flux there. Each call is collective, and throws unless the faces are those of each axis in turn, on the
/// level's layout, with values for each of the field's components.

#include "ashlar/amr/runge_kutta.hpp"

namespace ashlar {

/// A field on the faces of each active axis: `{x, y}`, or what `make_faces` gave. It does not own them.
struct FaceFields {
    template <std::same_as<Field<double>>... Faces>
    FaceFields(const Faces&... faces) : by_axis{&faces...} {}
    FaceFields(const std::vector<Field<double>>& faces);

    /// @cond LIBRARY
    std::vector<const Field<double>*> by_axis;
    /// @endcond
};

/// For each active axis, a field on its faces that is not yet written.
std::vector<Field<double>> make_faces(const Layout& layout, int components = 1);

/// A whole conservative step of a level.
template <std::floating_point T>
void apply_stored_fluxes(AmrField<T>& field, const Level& level, const FaceFields& fluxes);

/// The rate of a Runge-Kutta stage.
void apply_stored_fluxes(AmrField<double>& field, const Stage& stage, const FaceFields& fluxes);

/// For a program's own update, which applied them for `duration`.
template <std::floating_point T>
void record_stored_fluxes(AmrField<T>& field, int level, double duration, const FaceFields& fluxes);

}  // namespace ashlar
