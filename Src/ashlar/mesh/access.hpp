#pragma once

/// @file
/// The arguments by which a kernel says what it touches. They refer to their fields, so make them in the call. The
/// launcher checks them: see `for_each_cell`.

#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/kernel/field_access.hpp"

namespace ashlar {

/// How many layers of ghosts a kernel reads: `Reach{1}`, or per axis `Reach{{2, 0, 0}}`.
struct Reach {
    Index layers = 0;
};

/// The kernel gets a `View<const T>`. The field must have values, and fresh ghosts as far as `reach`.
template <FieldValue T>
detail::FieldAccess<const T> reads(const Field<T>& field, Reach reach = {}) {
    return {{&field, nullptr, true, reach.layers * field.geometry().active()}};
}

/// As `fill_ghosts(field, time)` and then `reads`, with the same result. All such fields of a launch share one
/// exchange, during which `for_each_cell` and `for_each_tile` compute the points that need nothing from other ranks.
/// The kernel must read no further from its own point than `reach`. The launch becomes collective. On a refined level,
/// give the `AmrField` instead.
template <FieldValue T>
detail::FieldAccess<const T> fills(const Field<T>& field, Reach reach, std::optional<double> time = {}) {
    detail::FieldAccess<const T> access = reads(field, reach);
    access.fill = std::make_shared<detail::GhostFill>(detail::GhostFill{&field, &field.spec(), time});
    return access;
}

/// The kernel gets a `View<T>`, and sets the point that it was called for.
template <FieldValue T>
detail::FieldAccess<T> writes(Field<T>& field) {
    return {{&field, &field, false, 0, detail::check_for_nan<T>}};
}

/// As `writes`, for a kernel that also reads that point.
template <FieldValue T>
detail::FieldAccess<T> updates(Field<T>& field) {
    return {{&field, &field, true, 0, detail::check_for_nan<T>}};
}

/// For a subfield that is made in the call.
template <FieldValue T>
detail::FieldAccess<T> writes(Field<T>&& subfield) {
    return writes(subfield);
}

/// The same.
template <FieldValue T>
detail::FieldAccess<T> updates(Field<T>&& subfield) {
    return updates(subfield);
}

/// The points that a kernel runs over, where they are not those of its first written (or else first) field. It comes
/// from `over` or `with_ghosts`, and gives the kernel no view.
struct Over {
    /// @cond LIBRARY
    const Layout* layout;
    Centring centring;
    Index ghosts;
    /// @endcond
};

/// The points of a layout with this centring, and `ghosts` layers around each box. The layers that a kernel writes
/// count as fresh.
inline Over over(const Layout& layout, Centring centring = {}, Index ghosts = 0) {
    const Index active = layout.geometry().active();
    return {&layout, {centring.nodal * active}, ghosts * active};
}

/// The field's points and all of its ghosts.
inline Over with_ghosts(const FieldBase& field) { return over(field.layout(), field.centring(), field.ghosts()); }

/// Memory private to a tile, for `for_each_tile`. The kernel gets a `View<T>` of the points with this centring
/// around the tile's cells, and `halo` layers more, whose values start unspecified.
template <class T = double>
struct Scratch {
    int components = 1;
    Centring centring{};
    Index halo = 0;
};

}  // namespace ashlar
