#include "stored_fluid.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/bodies/cutting/fingerprint.hpp"

namespace ashlar::command {

StoredFluid::StoredFluid(const StoredState& state, int level, const Box& cells) {
    if (std::ranges::count(state.contents().components, volume_fraction_name, &StoredComponent::name) == 0) return;
    number_ = state.component(volume_fraction_name);
    fractions_ = state.read(level, number_, cells);
}

void require_known_fluid(const StoredState& state) {
    if (state.contents().values.contains(detail::fingerprint_name))
        detail::fail("'{}' is a checkpoint of a run with a body, and does not say which cells are fluid; use a plot",
                     state.path());
}

}  // namespace ashlar::command
