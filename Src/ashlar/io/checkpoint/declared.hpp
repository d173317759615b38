#pragma once

#include <variant>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline io {

/// What a checkpoint of a hierarchy holds.
struct Declared {
    /// Throws if two have one name.
    explicit Declared(Hierarchy whole);

    /// Throws unless the checkpoint has the same domain, fields, species and values, in whatever order. It
    /// may lack the fields whose specs allow that.
    void require_match(const CheckpointIndex& index) const;

    /// Throws unless they are what its spec says.
    static const FieldBase& values_of(const SavedField& field, const Level& level);

    Hierarchy hierarchy;
    std::vector<SavedField> fields;  ///< in order of declaration, with those that are not `saved`
    std::map<std::string, Species*> species;
};

// Without their parts.
FieldEntry entry_for(const SavedField& field, const Geometry& geometry);
SpeciesEntry entry_for(const Species& species);

}  // namespace ashlar::detail::inline io
