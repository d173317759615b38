#pragma once

#include <memory>

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

/// The values of a whole field, ghosts included, as they are now. They are copied only when the field is written.
class FieldSnapshot {
public:
    explicit FieldSnapshot(const FieldBase& field);

    /// Gives them to that field, or to another of the same layout and spec.
    void restore(FieldBase& field) const;

private:
    std::shared_ptr<Allocation> values_;
    std::vector<std::optional<Index>> fresh_ghosts_;
};

}  // namespace ashlar::detail::inline mesh
