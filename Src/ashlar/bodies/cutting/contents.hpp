#pragma once

#include "ashlar/bodies/shapes/shape.hpp"

namespace ashlar::detail::inline bodies {

/// The Content of each place. Throws, with the place, where the shape is not defined.
DeviceArray<std::uint8_t> contents_of(const Runtime& runtime, const BodyShape& shape, const Places& places);

/// Cells, sorted into those that need cutting and those that do not.
struct SortedCells {
    /// For each: `CutCells::whole`, `CutCells::covered`, or `CutCells::first_cut` plus its place among the `mixed`.
    DeviceArray<int> slots;
    DeviceArray<Index> mixed;

    /// Those of `places` that lie outside the domain count as whole.
    SortedCells(const Runtime& runtime, const Places& places, const DeviceArray<std::uint8_t>& contents);
};

}  // namespace ashlar::detail::inline bodies
