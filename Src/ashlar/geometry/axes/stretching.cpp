#include "ashlar/geometry/axes/stretching.hpp"

#include <algorithm>
#include <cmath>
#include <list>

namespace ashlar::detail::inline geometry {
namespace {

// Never destroyed, because a program's static objects may have geometries.
std::list<Stretching>& known_stretchings() {
    static auto* const all = new std::list<Stretching>;
    return *all;
}

}  // namespace

const Stretching* Stretching::of(Nodes nodes) {
    for (const Stretching& known : known_stretchings())
        if (known.nodes_ == nodes) return &known;
    known_stretchings().push_back(Stretching(std::move(nodes)));
    return &known_stretchings().back();
}

const Stretching* Stretching::at(const void* address) {
    for (const Stretching& known : known_stretchings())
        if (&known == address) return &known;
    return nullptr;
}

double Stretching::node(int axis, std::int64_t n, std::int64_t cells) const {
    const std::vector<double>& known = nodes_[axis];
    const std::int64_t count = std::ssize(known) - 1;
    const std::int64_t cell = n * count / cells;
    const double share = double(n * count % cells) / double(cells);
    if (share == 0) return known[cell];

    const auto width = [&](std::int64_t of) { return known[of + 1] - known[of]; };
    const std::int64_t before = std::max<std::int64_t>(cell - 1, 0);
    const std::int64_t after = std::min(cell + 1, count - 1);
    const double growth = after == before ? 0 : std::log(width(after) / width(before)) / double(after - before);
    return known[cell] + width(cell) * (growth == 0 ? share : std::expm1(growth * share) / std::expm1(growth));
}

}  // namespace ashlar::detail::inline geometry
