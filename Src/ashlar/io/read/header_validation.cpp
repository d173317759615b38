#include "ashlar/io/read/header_validation.hpp"

#include <algorithm>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::detail::inline io {
namespace {

Geometry refined_to(const Geometry& coarse, const Geometry& fine, std::size_t level) {
    const std::optional<Index> ratio = find_ratio(coarse, fine);
    if (!ratio)
        fail("the cells of level {}, {}, are no whole refinement of the level below", level, to_string(fine.domain()));
    return coarse.refined(*ratio);
}

}  // namespace

std::int64_t validated(std::string_view what, std::int64_t value, std::int64_t lowest, std::int64_t highest) {
    if (value < lowest || value > highest) fail("{} is {}, and must be from {} to {}", what, value, lowest, highest);
    return value;
}

bool is_sound_name(std::string_view name) {
    return name.size() <= longest_stored_name &&
           std::ranges::none_of(name, [](char c) { return c != '\t' && is_control_character(c); });
}

std::int64_t capped_size(const Box& points) {
    const Index extent = points.extent();
    return double(extent.x) * extent.y * extent.z < 0x1p62 ? points.size() : std::int64_t{1} << 62;
}

BoxTree append_level(std::vector<StoredLevel>& levels, StoredLevel level) {
    const std::size_t number = levels.size();
    if (number > 0) level.geometry = refined_to(levels.back().geometry, level.geometry, number);
    const Box domain = level.geometry.domain();
    for (const Box& box : level.boxes)
        if (box.empty() || !domain.contains(box))
            fail("level {} has the box {}, which is not within its cells, {}", number, to_string(box),
                 to_string(domain));

    BoxTree tree(level.boxes);
    for (int box = 0; box < std::ssize(level.boxes); ++box)
        tree.for_each_overlap(level.boxes[box], [&](int other, const Box& cells) {
            if (other != box)
                fail("the boxes {} and {} of level {} overlap", to_string(level.boxes[box]), to_string(cells), number);
        });
    levels.push_back(std::move(level));
    return tree;
}

}  // namespace ashlar::detail::inline io
