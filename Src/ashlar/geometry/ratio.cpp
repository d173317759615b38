#include "ashlar/geometry/ratio.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar {

std::optional<Index> find_ratio(const Geometry& coarse, const Geometry& fine) {
    const Index ratio = floor_divide(fine.domain().extent(), coarse.domain().extent());
    // In 64 bits, because the domains may be those of a damaged file.
    for (int axis = 0; axis < 3; ++axis)
        if (std::int64_t{coarse.domain().lo[axis]} * ratio[axis] != fine.domain().lo[axis]) return std::nullopt;
    if (coarse.dimensions() != fine.dimensions() || coarse.domain().extent() * ratio != fine.domain().extent())
        return std::nullopt;
    return ratio;
}

Index ratio_between(const Geometry& coarse, const Geometry& fine) {
    if (const std::optional<Index> ratio = find_ratio(coarse, fine)) return *ratio;
    detail::fail("the domain {} is not a refinement of the domain {}", to_string(fine.domain()),
                 to_string(coarse.domain()));
}

}  // namespace ashlar
