#pragma once

/// @file
/// Totals over the wall of each body, by its number. Each piece counts once, on the finest level that has it, and no
/// result depends on boxes, ranks or threads. Both calls are collective, and throw if the field lacks values or that
/// component.

#include "ashlar/amr/amr_field.hpp"

namespace ashlar {

/// The integral of what a field on cells holds in the cut ones. Of `wall_fluxes`, it is the flow of heat into each
/// body, or the viscous force on it.
std::vector<double> wall_integral(const AmrField<double>& field, int component = 0);

/// The force of a pressure on nodes, or of one on cells with a layer of fresh ghosts.
std::vector<Point> pressure_forces(const AmrField<double>& pressure, int component = 0);

}  // namespace ashlar
