#pragma once

#include <functional>

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// A field with any type of value, which it does not own.
struct FieldToFill {
    template <FieldValue T>
    FieldToFill(const Field<T>& typed) : field(&typed) {}

    /// @cond LIBRARY
    const FieldBase* field;
    /// @endcond
};

/// Fills all ghosts, edges and corners included: from other boxes, around periodic sides, and beyond walls by the
/// field's boundaries at `time`, or else at the field's own time (see FieldBase). It unifies shared points too. The
/// field may be const, as old values are. Ghosts that no box covers stay as they are, so it throws on a hierarchy's
/// refined level that has any: use `AmrField::fill_ghosts` there. It also throws if the field has no values, or a wall
/// has no boundary. Collective.
template <FieldValue T>
void fill_ghosts(const Field<T>& field, std::optional<double> time = {});

/// The same for any fields in one exchange: `fill_ghosts({u, v, w})`. All their messages travel at once, and fields
/// alike in layout, centring, ghosts and type share one message per neighbouring rank. Collective.
void fill_ghosts(const std::vector<FieldToFill>& fields, std::optional<double> time = {});

/// As `fill_ghosts`, but allowed on a refined level, where the caller answers for the ghosts that lie over the level
/// below: they keep their values and count as filled. Collective.
void fill_ghosts_within_level(const std::vector<FieldToFill>& fields, std::optional<double> time = {});

/// Gives all copies of a face, edge or node, periodic images included, the value that its owner holds. Throws if the
/// field has no values. Collective.
template <FieldValue T>
void unify_shared_points(Field<T>& field);

}  // namespace ashlar
