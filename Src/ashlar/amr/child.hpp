#pragma once

#include "ashlar/base/box.hpp"

namespace ashlar {

/// A fine point that an interpolator is asked for.
struct Child {
    Index parent;  ///< the coarse point at or below it
    Index offset;  ///< from the parent's first child: 0 to `ratio` - 1
    Index ratio;   ///< between the two levels
    int component;
};

}  // namespace ashlar
