#include "ashlar/io/read/reader.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/io/read/header_validation.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"

namespace ashlar::detail::inline io {

void Reader::add_level(StoredLevel level) { trees_.push_back(append_level(contents_.levels, std::move(level))); }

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

}  // namespace ashlar::detail::inline io
