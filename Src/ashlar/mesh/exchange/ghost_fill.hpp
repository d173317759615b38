#pragma once

#include <array>
#include <functional>
#include <memory>

#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline mesh {

template <class T>
class CopySource;
class GhostsFromBelow;

/// Says that a field is a component of a vector. When those along the active axes are filled together, `finish` gets
/// them before the walls are filled.
struct VectorPart {
    using Finish = void (*)(const std::array<const Field<double>*, 3>& components, Index ratio);

    const void* vector = nullptr;  ///< its owner's list of the components, which here only tells vectors apart
    int axis = 0;
    Finish finish = nullptr;
    Index ratio = 1;  ///< to the level below
};

/// A field whose ghosts are to be filled.
struct GhostFill {
    const FieldBase* values;
    const FieldSpec* spec;  ///< for the boundaries: its own, or that of a field of the same centring and components
    std::optional<double> time;    ///< for the boundaries; without it, that of the values
    bool is_within_level = false;  ///< the ghosts over the level below come from `from_below`, or stay as they are
    Shared<const GhostsFromBelow> from_below{};
    /// If set, the field is of doubles, and `meanwhile` is to write these values to it while they travel to other
    /// ranks.
    const CopySource<double>* foreseen = nullptr;
    VectorPart part{};
};

/// One exchange for all. `meanwhile` runs when only ghosts from other ranks and beyond walls are missing; but where
/// values are `foreseen`, it runs before the copies between this rank's boxes. Collective.
void fill_together(const std::vector<GhostFill>& fills, const std::function<void()>& meanwhile = {});

/// The copies between boxes alone, for the library's own fields: it fills the ghosts that a box covers, and unifies
/// shared points. Collective.
template <FieldValue T>
void exchange_ghosts(Field<T>& field);

/// Sets the other ghosts, those beyond walls included. Collective.
template <FieldValue T>
void set_absent(Field<T>& field, std::type_identity_t<T> value);

/// On any rank. One without boxes may have missed a write, so it cannot tell by itself. Collective.
bool has_stale_ghosts(const FieldBase& field);

/// The advice that ends a message about stale ghosts.
std::string how_to_fill_ghosts(const Layout& layout);

}  // namespace ashlar::detail::inline mesh
