#include <stdexcept>

#include "Fuzz/targets.hpp"
#include "ashlar/bodies/surface/mending.hpp"
#include "ashlar/bodies/surface/stl.hpp"
#include "ashlar/bodies/surface/triangle_tree.hpp"

namespace ashlar::test {
namespace {

// The tree must hold each facet of a surface that is accepted, once.
void read_surface(const std::string& bytes) {
    std::vector<detail::Triangle> triangles = detail::parse_stl(bytes, "surface.stl");
    detail::close_surface(triangles, "surface.stl");
    const std::vector<detail::TriangleTree::Node> nodes = detail::TriangleTree::build(triangles);
    std::size_t found = 0;
    detail::TriangleTree{nodes.data(), triangles.data()}.search([](Point, Point) { return true; },
                                                                [&](Point, Point, Point) { return ++found == 0; });
    if (found != triangles.size()) throw std::logic_error("the tree has lost facets");
}

}  // namespace

FuzzTarget stl_target(const Runtime& /*runtime*/, const std::string& /*folder*/) {
    const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const int facets[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    std::string text = "solid four\n";
    std::string binary = std::string(80, ' ') + std::string("\4\0\0\0", 4);
    for (const auto& facet : facets) {
        text += "facet normal 0 0 0\nouter loop\n";
        binary += std::string(12, '\0');
        for (const int corner : facet) {
            text += "vertex";
            for (const float x : corners[corner]) text += ' ' + std::to_string(x);
            text += '\n';
            binary.append(reinterpret_cast<const char*>(corners[corner]), sizeof corners[corner]);
        }
        text += "endloop\nendfacet\n";
        binary += std::string(2, '\0');
    }
    return {{text + "endsolid\n", binary}, read_surface};
}

}  // namespace ashlar::test
