#pragma once

/// @file
/// From particles to a density on the mesh: the amounts that they spread over each point, per unit volume. A density
/// has the same bits for any order of particles, boxes, ranks and threads. Its integral, taking the mean of the points
/// of each cell that no finer level covers, is the sum of the amounts, and an even density stays even across the
/// edges of levels. A wall mirrors the particles. Where the field's boundary for the component is `dirichlet(0)`, their
/// images have the opposite sign, and the integral lacks what they cancel. Both calls are collective, and throw if the
/// field is of another hierarchy or lacks the component, or an amount is not finite.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/deposit/amounts.hpp"
#include "ashlar/particles/for_each_particle.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar {

/// For `deposit`.
struct DepositOptions {
    Shapes shape = Shape::linear;
    int component = 0;  ///< of the density
    double factor = 1;  ///< on every amount
    bool adds = false;  ///< to what the field holds, as for a second species
};

/// Sets one component of `density`, on all levels and with any centring, from an attribute. Throws if the species does
/// not have it.
template <class T>
void deposit(const Species& species, Attribute<T> amount, AmrField<double>& density,
             const DepositOptions& options = {}) {
    detail::deposit_attribute(species, amount.number, amount.tag, density, options);
}

/// The same for the amount that a kernel returns. It takes a ConstParticle, as in `for_each_particle`.
template <class... ArgumentsThenKernel>
void deposit(const char* label, const Species& species, AmrField<double>& density, const DepositOptions& options,
             const ArgumentsThenKernel&... all) {
    if constexpr (detail::is_sound_launch<std::tuple<ConstParticle>, false, ArgumentsThenKernel...>()) {
        detail::prepare_deposit(species);
        detail::deposit_amounts(species, detail::results_of<double>(label, species, all...), density, options);
    }
}

}  // namespace ashlar
