#include "ashlar/bodies/surface/triangle_tree.hpp"

#include <algorithm>
#include <numeric>

namespace ashlar::detail::inline bodies {
namespace {

constexpr int leaf_triangles = 8;
constexpr int bits_per_axis = 10;

// Puts two zeros between the bits.
std::uint32_t spread_bits(std::uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

// Splits runs of triangles where the highest bit of their Morton codes changes.
class TreeBuilder {
public:
    explicit TreeBuilder(std::vector<Triangle>& triangles) : triangles_(triangles), codes_(triangles.size()) {}

    std::vector<TriangleTree::Node> build() {
        const int count = int(triangles_.size());
        add(0, count);
        nodes_.push_back({{}, {}, 0, count});
        return std::move(nodes_);
    }

private:
    // Within the run's own bounds, so that a fine detail of a large surface gets codes of its own.
    void sort(int first, int end) {
        const auto place_of = [&](int n) { return triangles_[n].corners[0].point(); };
        Point lo = place_of(first);
        Point hi = lo;
        for (int n = first; n < end; ++n) {
            lo = lowest(lo, place_of(n));
            hi = highest(hi, place_of(n));
        }
        const double scale = ((1 << bits_per_axis) - 1) / std::max({hi.x - lo.x, hi.y - lo.y, hi.z - lo.z, 1e-100});
        std::vector<std::uint64_t> keys;
        keys.reserve(end - first);
        for (int n = first; n < end; ++n) {
            const Point at = scale * (place_of(n) - lo);
            const auto bits = [](double x) { return std::uint64_t{spread_bits(std::uint32_t(x))}; };
            keys.push_back((bits(at.x) | bits(at.y) << 1 | bits(at.z) << 2) << 32 | std::uint64_t(n - first));
        }
        std::ranges::sort(keys);
        const std::vector<Triangle> unsorted(triangles_.begin() + first, triangles_.begin() + end);
        for (int n = first; const std::uint64_t key : keys) {
            codes_[n] = std::uint32_t(key >> 32);
            triangles_[n++] = unsorted[std::uint32_t(key)];
        }
    }

    int split(int first, int end) {
        if (codes_[first] == codes_[end - 1]) sort(first, end);
        const std::uint32_t bit = std::bit_floor(codes_[first] ^ codes_[end - 1]);
        if (bit == 0) return std::midpoint(first, end);
        const auto is_low = [bit](std::uint32_t code) { return (code & bit) == 0; };
        return int(std::partition_point(codes_.begin() + first, codes_.begin() + end, is_low) - codes_.begin());
    }

    void add(int first, int end) {
        const std::size_t own = nodes_.size();
        nodes_.emplace_back();
        constexpr float far = std::numeric_limits<float>::max();
        Vertex lo{far, far, far};
        Vertex hi{-far, -far, -far};
        const auto take_in = [&](const Vertex& at) {
            lo = {lesser(lo.x, at.x), lesser(lo.y, at.y), lesser(lo.z, at.z)};
            hi = {greater(hi.x, at.x), greater(hi.y, at.y), greater(hi.z, at.z)};
        };
        if (end - first <= leaf_triangles) {
            for (int n = first; n < end; ++n) std::ranges::for_each(triangles_[n].corners, take_in);
        } else {
            const int middle = split(first, end);
            add(first, middle);
            const std::size_t second = nodes_.size();
            add(middle, end);
            for (const std::size_t child : {own + 1, second}) {
                take_in(nodes_[child].lo);
                take_in(nodes_[child].hi);
            }
        }
        nodes_[own] = {lo, hi, int(nodes_.size()), first};
    }

    std::vector<Triangle>& triangles_;
    std::vector<std::uint32_t> codes_;
    std::vector<TriangleTree::Node> nodes_;
};

}  // namespace

std::vector<TriangleTree::Node> TriangleTree::build(std::vector<Triangle>& triangles) {
    return TreeBuilder(triangles).build();
}

}  // namespace ashlar::detail::inline bodies
