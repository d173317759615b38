#pragma once

#include <optional>

#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline particles {

struct NonFiniteAttribute {
    std::string name;
    std::int64_t particle;  ///< the lowest identifier
};

/// The first attribute that is NaN or infinite in any particle, if there is one. It costs one pass over the real
/// attributes, or nothing if none has been written since a call found them finite. Collective.
std::optional<NonFiniteAttribute> first_non_finite_attribute(const Species& species);

}  // namespace ashlar::detail::inline particles
