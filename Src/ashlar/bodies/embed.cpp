#include "ashlar/bodies/embed.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cutting/body_cutter.hpp"
#include "ashlar/geometry/ratio.hpp"

namespace ashlar {

void embed(const Body& body, const Hierarchy& hierarchy) {
    if (!body) return;
    std::vector<Geometry> levels;
    for (int level = 0; level <= hierarchy.settings().max_level; ++level)
        levels.push_back(hierarchy.settings().geometry_of(level, hierarchy.coarsest_geometry()));
    hierarchy.set_cutter(detail::make_cutter(hierarchy.runtime(), body, levels));
}

std::vector<Layout> embed(const Body& body, const std::vector<Layout>& levels) {
    if (!body || levels.empty()) return levels;
    std::vector<Geometry> geometries;
    for (const Layout& level : levels) {
        if (level.has_body()) detail::fail("a layout has a body already; embed the union of the two");
        if (!geometries.empty()) static_cast<void>(ratio_between(geometries.back(), level.geometry()));
        geometries.push_back(level.geometry());
    }
    const auto cutter = detail::make_cutter(levels.front().runtime(), body, geometries);
    std::vector<Layout> cut;
    cut.reserve(levels.size());
    for (const Layout& level : levels) cut.emplace_back(level.with_same_boxes()).set_cut_table(cutter->cut(level));
    return cut;
}

Layout embed(const Body& body, const Layout& layout) { return embed(body, std::vector{layout}).front(); }

}  // namespace ashlar
