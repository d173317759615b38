#pragma once

#include <cstring>
#include <span>

#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail::inline io {

/// As NumPy calls it.
inline const char* name_of(ValueType type) {
    return type == ValueType::int32 ? "int32" : type == ValueType::float32 ? "float32" : "float64";
}

/// Fills `into` from as many values of `type` at the start of `bytes`.
inline void widen(std::span<const std::byte> bytes, ValueType type, std::span<double> into) {
    with_type(type, [&](auto value) {
        for (std::size_t n = 0; n < into.size(); ++n) {
            std::memcpy(&value, &bytes[n * sizeof value], sizeof value);
            into[n] = value;
        }
    });
}

}  // namespace ashlar::detail::inline io
