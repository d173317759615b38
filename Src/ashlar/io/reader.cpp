#include "ashlar/io/reader.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/base/fail.hpp"
#include "ashlar/io/snapshot_reading.hpp"

namespace ashlar::detail {
namespace {

bool refines(const Geometry& coarse, const Geometry& fine) {
    const Index ratio = ratio_between(coarse, fine);
    return fine.dimensions() == coarse.dimensions() && ratio.smallest() >= 1 &&
           coarse.refined(ratio).domain() == fine.domain();
}

}  // namespace

void Reader::add_level(StoredLevel level) {
    const std::size_t number = contents_.levels.size();
    const Box domain = level.geometry.domain();
    if (number > AmrSettings::deepest_level) fail("it has more than the limit of {} levels", number);
    if (number > 0 && !refines(contents_.levels.back().geometry, level.geometry))
        fail("the cells of level {}, {}, are no whole refinement of the level below", number, to_string(domain));
    for (const Box& box : level.boxes)
        if (box.empty() || !domain.contains(box))
            fail("level {} has the box {}, which is not within its cells, {}", number, to_string(box),
                 to_string(domain));

    const BoxTree& tree = trees_.emplace_back(level.boxes);
    for (int box = 0; box < std::ssize(level.boxes); ++box)
        tree.for_each_overlap(level.boxes[box], [&](int other, const Box& cells) {
            if (other != box)
                fail("the boxes {} and {} of level {} overlap", to_string(level.boxes[box]), to_string(cells), number);
        });
    contents_.levels.push_back(std::move(level));
}

std::vector<int> cells_of(const Box& domain, int dimensions) {
    std::vector<int> cells(dimensions);
    for (int axis = 0; axis < dimensions; ++axis)
        cells[axis] = int(std::clamp<std::int64_t>(std::int64_t{domain.hi[axis]} - domain.lo[axis] + 1, 0,
                                                   std::numeric_limits<int>::max()));
    return cells;
}

AttributeSpec stored_attribute(const std::string& name, ValueType type) {
    return {name, type, {}, attribute_tag(name, type)};
}

Record append_particle(std::vector<std::int64_t>& words, std::size_t attributes, std::int64_t id,
                       std::span<const double> position) {
    const std::size_t start = words.size();
    words.resize(start + Record::fixed_words + attributes);
    const Record particle{words.data() + start};
    const auto along = [&](std::size_t axis) { return axis < position.size() ? position[axis] : 0.5; };
    particle.id() = id;
    particle.set_position({along(0), along(1), along(2)});
    return particle;
}

}  // namespace ashlar::detail
