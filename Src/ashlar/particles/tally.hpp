#pragma once

#include <cstdint>

namespace ashlar {

/// The particles of a species, over all ranks and all time: `created` is always the sum of the others.
struct Tally {
    std::int64_t created = 0;
    std::int64_t present = 0;
    std::int64_t absorbed = 0;
    std::int64_t removed = 0;

    friend bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace ashlar
