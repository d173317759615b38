#pragma once

#include "ashlar/bodies/body.hpp"
#include "ashlar/sim/loop/tagger.hpp"

namespace ashlar::detail::inline sim {

/// The body of the keys `body.*`, or else `fallback`. If there is one, the hierarchy gets it, `fields` its fractions,
/// and `rules` the tags of its wall. Collective.
Body read_body_keys(Inputs& inputs, const Hierarchy& hierarchy, const Body& fallback, DeclaredFields& fields,
                    Tagger& rules);

}  // namespace ashlar::detail::inline sim
