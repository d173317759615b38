#pragma once

#include <variant>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline io {

/// What a checkpoint of a hierarchy holds.
struct Declared {
    using AnyAmrField = AnyOf<AmrField>;

    /// Throws if two have one name.
    explicit Declared(Hierarchy whole);

    /// Throws unless the checkpoint has the same domain, fields, species and values, in whatever order.
    void require_match(const CheckpointIndex& index) const;

    Hierarchy hierarchy;
    std::map<std::string, AnyAmrField> fields;
    std::map<std::string, Species*> species;
    std::vector<std::string> field_names;  ///< in order of declaration
};

// Without their parts.
FieldEntry entry_for(const Declared::AnyAmrField& field);
SpeciesEntry entry_for(const Species& species);

}  // namespace ashlar::detail::inline io
