#pragma once

#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline amr {

/// How the cells around a place give the value there, if a body cuts them.
struct CutProbe {
    enum class Kind : std::uint8_t { not_on_level, among_whole_cells, beside_wall, in_body };

    Kind kind = Kind::not_on_level;
    Index cell{};
    /// Beside a wall: for the 27 cells around that one, with x fastest. It is a linear fit, within the fluid.
    double weights[27]{};

    /// Collective.
    static CutProbe at(const Layout& layout, Point place);
};

}  // namespace ashlar::detail::inline amr
