#pragma once

#include "ashlar/geometry/region.hpp"
#include "ashlar/geometry/tiling.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// The cells of one level that ask to be refined. None at first; `tag_where` adds to them.
class Tags {
public:
    explicit Tags(const Layout& layout) : marks_(layout, {.name = "tags"}) {}

    /// Non-zero in a tagged cell.
    [[nodiscard]] Field<int>& marks() { return marks_; }

    /// @cond LIBRARY
    /// The tiles within `buffer` cells of this rank's tags. They are found on the device, which sends back one flag
    /// per tile. `tiling` is of the tags' own level.
    [[nodiscard]] Region tiles(const Tiling& tiling, int buffer) const;
    /// @endcond

private:
    Field<int> marks_;
};

}  // namespace ashlar
