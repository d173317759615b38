#pragma once

// What both formats of plot do with particles.

#include "ashlar/io/files/value_types.hpp"
#include "ashlar/particles/table.hpp"

namespace ashlar::detail::inline io {

/// No column of a plot holds 64-bit integers, so an identifier is split over `id` and `cpu`.
struct SplitId {
    static constexpr int low_bits = 31;

    std::int32_t id;
    std::int32_t cpu;

    static SplitId of(std::int64_t whole) {
        return {std::int32_t(whole % (std::int64_t{1} << low_bits)), std::int32_t(whole >> low_bits)};
    }
    [[nodiscard]] std::int64_t joined() const { return cpu * (std::int64_t{1} << low_bits) + id; }
};

/// Exact for every type.
inline double value_of(ConstRecord particle, const std::vector<AttributeSpec>& attributes, int number) {
    return with_type(attributes[number].type, [&]<class T>(T /*zero*/) -> double { return particle.get<T>(number); });
}

}  // namespace ashlar::detail::inline io
