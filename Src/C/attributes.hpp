#pragma once

#include "ashlar/particles/particle.hpp"
#include "convert.hpp"

namespace ashlar::c {

static_assert(ASHLAR_FLOAT == int(ValueType::float32) && ASHLAR_INT == int(ValueType::int32));

/// An attribute of any type, found by its name.
struct AnyAttribute {
    int number;
    std::uint32_t tag;
    ValueType type;

    template <class T>
    [[nodiscard]] ASHLAR_INLINE Attribute<T> as() const {
        return {number, tag};
    }

    ASHLAR_INLINE double of(ConstParticle particle) const {
        if (type == ValueType::float64) return particle[as<double>()];
        return type == ValueType::float32 ? particle[as<float>()] : double(particle[as<int>()]);
    }
};

AnyAttribute attribute_of(const Species& species, const std::string& name, const char* argument);
std::vector<AnyAttribute> attributes_of(const Species& species, Named<const char*> names);

inline std::optional<int> level_or_all(int level) { return level == ASHLAR_ALL ? std::nullopt : std::optional(level); }

}  // namespace ashlar::c
