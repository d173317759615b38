#pragma once

#include <variant>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

class Species;

using AnyField = std::variant<const Field<double>*, const Field<float>*, const Field<int>*>;

/// What an output shows: the same fields, in the same order, on each level. It refers to them and copies nothing.
struct Snapshot {
    struct Level {
        std::vector<AnyField> fields;  ///< all on one layout
        std::int64_t steps = 0;
    };

    std::vector<Level> levels;  ///< coarsest first
    double time = 0;
    std::vector<const Species*> species{};  ///< of the hierarchy that has those levels
};

}  // namespace ashlar
