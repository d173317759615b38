#include "ashlar/bodies/surface/shells.hpp"

#include <algorithm>

#include "ashlar/base/numerics/disjoint_sets.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// For each triangle, the first of those that its corners join it to.
std::vector<int> first_in_shells(const std::vector<Triangle>& triangles) {
    DisjointSets shells(triangles.size());
    // A hash table of the first triangle at each vertex.
    std::vector<int> users(std::bit_ceil(3 * triangles.size() + 1), -1);
    for (int n = 0; n < std::ssize(triangles); ++n)
        for (const Vertex& corner : triangles[n].corners) {
            std::size_t place = corner.hash();
            const auto has_corner = [&](int other) { return std::ranges::count(triangles[other].corners, corner) > 0; };
            for (place &= users.size() - 1; users[place] >= 0 && !has_corner(users[place]);)
                place = (place + 1) & (users.size() - 1);
            if (users[place] < 0) users[place] = n;
            shells.join(n, users[place]);
        }
    return std::move(shells).lowest_members();
}

struct Shell {
    Point start;
    Point lo = start;
    Point hi = start;
    double volume = 0;  // negative if it faces inwards
    bool is_turned = false;

    void add(const Triangle& triangle) {
        const auto from_start = [&](int n) { return triangle.corners[n].point() - start; };
        volume += inner(from_start(0), cross(from_start(1), from_start(2))) / 6;
        for (const Vertex& corner : triangle.corners) {
            lo = lowest(lo, corner.point());
            hi = highest(hi, corner.point());
        }
    }
    [[nodiscard]] bool surrounds(const Shell& other) const {
        const Point room = lowest(other.lo - lo, hi - other.hi);
        return lesser(room.x, lesser(room.y, room.z)) >= 0;
    }
};

}  // namespace

void orient_shells(std::vector<Triangle>& triangles) {
    std::vector<int> numbers = first_in_shells(triangles);
    std::vector<Shell> shells;
    for (int n = 0; n < std::ssize(triangles); ++n) {
        const bool is_first = numbers[n] == n;
        numbers[n] = is_first ? int(shells.size()) : numbers[numbers[n]];
        if (is_first) shells.push_back({triangles[n].corners[0].point()});
        shells[numbers[n]].add(triangles[n]);
    }
    const auto faces_inwards = [](const Shell& shell) { return shell.volume < 0; };
    if (std::ranges::all_of(shells, faces_inwards) || std::ranges::none_of(shells, faces_inwards)) return;

    std::vector<std::pair<double, int>> by_size;
    by_size.reserve(shells.size());
    for (const Shell& shell : shells) by_size.emplace_back(-std::abs(shell.volume), int(by_size.size()));
    std::ranges::sort(by_size);
    std::vector<const Shell*> larger[2];  // by the way that they face
    for (const auto& [size, number] : by_size) {
        Shell& shell = shells[number];
        const std::vector<const Shell*>& opposed = larger[int{!faces_inwards(shell)}];
        const auto around = std::ranges::find_if(opposed, [&](const Shell* other) { return other->surrounds(shell); });
        shell.is_turned = around != opposed.end() ? (*around)->is_turned : faces_inwards(shell);
        larger[int{faces_inwards(shell)}].push_back(&shell);
    }
    for (std::size_t n = 0; n < triangles.size(); ++n)
        if (shells[numbers[n]].is_turned) std::swap(triangles[n].corners[0], triangles[n].corners[1]);
}

}  // namespace ashlar::detail::inline bodies
