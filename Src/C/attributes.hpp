#pragma once

#include "ashlar/particles/kernel/field_argument.hpp"
#include "ashlar/particles/particle.hpp"
#include "ashlar/particles/shape.hpp"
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
    /// Unless it holds integers.
    ASHLAR_INLINE void set_real(const Particle& particle, double value) const {
        if (type == ValueType::float64)
            particle[as<double>()] = value;
        else
            particle[as<float>()] = float(value);
    }
};

AnyAttribute attribute_of(const Species& species, const std::string& name, const char* argument);
std::vector<AnyAttribute> attributes_of(const Species& species, Named<const char*> names);

/// Of a field or an AMR field of doubles.
template <class T>
detail::FieldArgument<T> argument_of(Handle handle) {
    if (kind_of(handle) == Kind::amr_field) return amr_field_of<double>(handle);
    return field_of<double>(handle, std::is_const_v<T> ? Use::read : Use::write);
}

inline std::optional<int> level_or_all(int level) { return level == ASHLAR_ALL ? std::nullopt : std::optional(level); }

inline Shape shape_of(Named<int> shape) {
    constexpr Shape shapes[] = {Shape::linear, Shape::nearest, Shape::quadratic, Shape::cubic, Shape::quartic};
    return shapes[one_of(shape, ASHLAR_LINEAR_SHAPE, ASHLAR_QUARTIC_SHAPE)];
}

}  // namespace ashlar::c
