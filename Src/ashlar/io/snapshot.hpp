#pragma once

#include <variant>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

class Species;

/// A field with any type of value.
using AnyField = std::variant<const Field<double>*, const Field<float>*, const Field<int>*>;

/// What an output shows: the same fields, in the same order, on each level. It refers to them and copies nothing.
/// Writing it throws unless the fields have values, their components have distinct names, and each level refines the
/// one before by 1, 2 or 4 per axis.
struct Snapshot {
    /// One level of it.
    struct Level {
        std::vector<AnyField> fields;  ///< all on one layout
        std::int64_t steps = 0;
    };

    std::vector<Level> levels;  ///< coarsest first
    double time = 0;
    std::vector<const Species*> species{};  ///< of the hierarchy that has those levels
};

}  // namespace ashlar
