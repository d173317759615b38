#include "ashlar/amr/ratio.hpp"

#include "ashlar/base/fail.hpp"

namespace ashlar {

Index ratio_between(const Geometry& coarse, const Geometry& fine) {
    const Index ratio = floor_divide(fine.domain().extent(), coarse.domain().extent());
    if (coarse.dimensions() != fine.dimensions() || coarse.domain().refined(ratio) != fine.domain())
        detail::fail("the domain {} is not a refinement of the domain {}", to_string(fine.domain()),
                     to_string(coarse.domain()));
    return ratio;
}

}  // namespace ashlar
