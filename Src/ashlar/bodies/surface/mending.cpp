#include "ashlar/bodies/surface/mending.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>
#include <tuple>

#include "ashlar/base/box.hpp"
#include "ashlar/base/hash.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/surface/shells.hpp"

namespace ashlar::detail::inline bodies {
namespace {

using VertexBits = std::array<std::uint32_t, 3>;

// Adding zero turns -0 into 0.
VertexBits bits_of(const Vertex& vertex) {
    return std::bit_cast<VertexBits>(Vertex{vertex.x + 0.0F, vertex.y + 0.0F, vertex.z + 0.0F});
}

// An edge and its reverse cancel in this sum, so a sound surface is known in one pass, with no table of edges.
bool is_closed(const std::vector<Triangle>& triangles) {
    std::uint64_t sum = 0;
    for (const Triangle& triangle : triangles) {
        const std::uint64_t names[3] = {triangle.corners[0].hash(), triangle.corners[1].hash(),
                                        triangle.corners[2].hash()};
        for (int n = 0; n < 3; ++n)
            sum += mix_bits(names[n] + 3 * names[(n + 1) % 3]) - mix_bits(names[(n + 1) % 3] + 3 * names[n]);
    }
    return sum == 0;
}

// Triangles by the numbers of their corners.
class IndexedSurface {
public:
    explicit IndexedSurface(const std::vector<Triangle>& triangles) : facets_(triangles.size()) {
        std::vector<std::pair<VertexBits, std::size_t>> all;
        all.reserve(3 * triangles.size());
        for (const Triangle& triangle : triangles)
            for (const Vertex& corner : triangle.corners) all.emplace_back(bits_of(corner), all.size());
        std::ranges::sort(all);
        for (const auto& [bits, place] : all) {
            if (vertices_.empty() || bits != bits_of(vertices_.back()))
                vertices_.push_back(std::bit_cast<Vertex>(bits));
            facets_[place / 3][place % 3] = int(vertices_.size()) - 1;
        }
        drop_needless_facets();
    }

    // Joins the ends of open edges that differ only by the rounding of a file's digits.
    void weld() {
        double size = 0;
        for (const Vertex& vertex : vertices_) size = greater(size, length_of(vertex.point()));
        const double tolerance = greater(4e-6 * size, 1e-30);
        std::vector<int> joined(vertices_.size());
        std::iota(joined.begin(), joined.end(), 0);
        // The first vertex in a cube of that size stands for those in and around it.
        std::map<std::array<int, 3>, int> firsts;
        const auto join = [&](int vertex) {
            const Point at = (1 / tolerance) * vertices_[vertex].point();
            const Index cube(int(std::floor(at.x)), int(std::floor(at.y)), int(std::floor(at.z)));
            bool has_joined = false;
            for_each_point(Box{cube, cube}.grown(1), [&](Index near) {
                const auto found = firsts.find({near.x, near.y, near.z});
                if (has_joined || found == firsts.end()) return;
                joined[vertex] = found->second;
                has_joined = true;
            });
            if (!has_joined) firsts[{cube.x, cube.y, cube.z}] = vertex;
        };
        for_each_edge([&](std::span<const Use> uses) {
            if (uses.size() % 2 == 0) return;
            join(uses.front().low);
            join(uses.front().high);
        });
        for (Facet& facet : facets_)
            for (int& corner : facet) corner = joined[corner];
        drop_needless_facets();
    }

    // Turns the facets of each shell the way that most of them face.
    void orient() {
        struct Link {
            int facet = -1;
            bool disagrees = false;
        };
        std::vector<std::array<Link, 3>> links(facets_.size());
        for_each_edge([&](std::span<const Use> uses) {
            for (int n = 0; n < 2 && uses.size() == 2; ++n)
                links[uses[n].facet][uses[n].side] = {uses[1 - n].facet, uses[0].rises == uses[1].rises};
        });
        std::vector<int> turns(facets_.size(), -1);
        for (int seed = 0; seed < std::ssize(facets_); ++seed) {
            if (turns[seed] >= 0) continue;
            turns[seed] = 0;
            std::vector<int> shell{seed};
            std::size_t turned = 0;
            for (std::size_t n = 0; n < shell.size(); ++n) {
                turned += turns[shell[n]];
                for (const Link link : links[shell[n]]) {
                    if (link.facet < 0 || turns[link.facet] >= 0) continue;
                    turns[link.facet] = turns[shell[n]] ^ int { link.disagrees };
                    shell.push_back(link.facet);
                }
            }
            for (const int facet : shell)
                if ((turns[facet] == 1) != (2 * turned > shell.size())) std::swap(facets_[facet][0], facets_[facet][1]);
        }
    }

    void require_closed(const std::string& path) const {
        std::size_t count = 0;
        Use first{};
        for_each_edge([&](std::span<const Use> uses) {
            if (2 * std::ranges::count(uses, true, &Use::rises) != std::ssize(uses) && count++ == 0) first = uses[0];
        });
        if (count == 0) return;
        const Vertex from = vertices_[first.low];
        const Vertex to = vertices_[first.high];
        fail(
            "the surface in '{}' is open: {} edges lack a facet on one side, such as that from ({}, {}, {}) to "
            "({}, {}, {}); export it as a closed solid, or mend its holes and T-junctions",
            path, count, from.x, from.y, from.z, to.x, to.y, to.z);
    }

    [[nodiscard]] std::vector<Triangle> triangles() const {
        std::vector<Triangle> all;
        all.reserve(facets_.size());
        for (const Facet& facet : facets_)
            all.push_back({{vertices_[facet[0]], vertices_[facet[1]], vertices_[facet[2]]}});
        return all;
    }

private:
    using Facet = std::array<int, 3>;
    // Of an edge, by a facet.
    struct Use {
        int low;
        int high;
        int facet;
        int side;
        bool rises;
    };

    // Those with no area, and repeats.
    void drop_needless_facets() {
        std::erase_if(facets_, [](const Facet& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; });
        for (Facet& facet : facets_) std::ranges::rotate(facet, std::ranges::min_element(facet));
        std::ranges::sort(facets_);
        facets_.erase(std::unique(facets_.begin(), facets_.end()), facets_.end());
    }

    template <class Visit>
    void for_each_edge(const Visit& visit) const {
        std::vector<Use> uses;
        uses.reserve(3 * facets_.size());
        for (int facet = 0; facet < std::ssize(facets_); ++facet)
            for (int side = 0; side < 3; ++side) {
                const int from = facets_[facet][side];
                const int to = facets_[facet][(side + 1) % 3];
                uses.push_back({lesser(from, to), greater(from, to), facet, side, from < to});
            }
        const auto ends = [](const Use& use) { return std::pair(use.low, use.high); };
        std::ranges::sort(uses, {}, [](const Use& use) { return std::tuple(use.low, use.high, use.facet, use.side); });
        for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
            while (end < uses.size() && ends(uses[end]) == ends(uses[first])) ++end;
            visit(std::span<const Use>(uses).subspan(first, end - first));
        }
    }

    std::vector<Vertex> vertices_;
    std::vector<Facet> facets_;
};

bool encloses_nothing(const std::vector<Triangle>& triangles) {
    double volume = 0;
    double scale = 0;
    for (const Triangle& triangle : triangles) {
        const auto from_first = [&](int n) { return triangle.corners[n].point() - triangles[0].corners[0].point(); };
        const double cone = inner(from_first(0), cross(from_first(1), from_first(2)));
        volume += cone;
        scale += std::abs(cone);
    }
    return std::abs(volume) <= 1e-12 * scale;
}

}  // namespace

void close_surface(std::vector<Triangle>& triangles, const std::string& path) {
    if (triangles.empty()) fail("the STL file '{}' has no facets; export the solid again", path);
    if (!is_closed(triangles)) {
        IndexedSurface surface(triangles);
        surface.weld();
        surface.orient();
        surface.require_closed(path);
        triangles = surface.triangles();
    }
    orient_shells(triangles);
    if (encloses_nothing(triangles))
        fail("the surface in '{}' encloses no volume; give a sheet some thickness, and export it as a solid", path);
}

}  // namespace ashlar::detail::inline bodies
