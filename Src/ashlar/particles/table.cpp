#include "ashlar/particles/table.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"

namespace ashlar {

void ParticleTable::require_attribute(int number, std::uint32_t tag) const {
    if (!detail::has_attribute(attributes_, number, tag)) detail::refuse_attribute("a table of particles", tag);
}

std::int64_t ParticleTable::start_of(std::int64_t row) const {
    if (row < 0 || row >= size()) detail::fail("a table of {} particles has no row {}", size(), row);
    return row * width();
}

std::int64_t ParticleTable::add(Point position) {
    words_.resize(words_.size() + width());
    detail::Record{words_.data() + start_of(size() - 1)}.set_position(position);
    return size() - 1;
}

ParticleTable ParticleTable::sorted() const {
    std::vector<std::pair<std::int64_t, std::int64_t>> order;
    order.reserve(size());
    for (std::int64_t row = 0; row < size(); ++row) order.emplace_back(id(row), row);
    std::ranges::sort(order);
    std::vector<std::int64_t> words;
    words.reserve(words_.size());
    for (const auto& [id, row] : order) words.insert(words.end(), record(row).words, record(row).words + width());
    return ParticleTable(attributes_, std::move(words));
}

}  // namespace ashlar
