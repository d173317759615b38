#pragma once

#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/kernel/nan_check.hpp"

namespace ashlar::detail::inline mesh {

struct Access {
    const FieldBase* field;
    FieldBase* written;  ///< the same field, or null
    bool is_read;
    Index reach;
    void (*check_written)(const char* label, const FieldBase& field) = nullptr;
    Shared<const GhostFill> fill{};  ///< that the launcher is to make
};

/// Gives the kernel a View<T>, where T may be const.
template <class T>
struct FieldAccess : Access {};

/// For a second launch with the same argument.
template <class T>
FieldAccess<T> filled(FieldAccess<T> access) {
    access.fill = nullptr;
    return access;
}

}  // namespace ashlar::detail::inline mesh
