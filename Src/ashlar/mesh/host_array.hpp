#pragma once

#include "ashlar/base/box.hpp"

namespace ashlar {

/// A contiguous copy of a part of a field: to Fortran, `a(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3), components)`.
/// Along an inactive axis it has the one index 0, and so no neighbours.
template <class T>
struct HostArray {
    T* data;     ///< good only while the routine runs
    Box points;  ///< all that the routine may touch: its own points, and as many more as it declared by `Reach`
    int components;

    T& operator()(int i, int j, int k, int component = 0) const {
        return data[points.size() * component + points.ordinal({i, j, k})];
    }
};

}  // namespace ashlar
