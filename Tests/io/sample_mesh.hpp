#pragma once

// Three levels with known values, for the tests of output. Tests/Readers/sample.py describes them again.

#include <vector>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/io/snapshot.hpp"

namespace ashlar::test {

/// Linear, so that its mean over the faces or nodes of a cell is its value at the centre.
inline double ramp(Point at) { return at.x + 8 * at.y + 64 * at.z; }

/// Sets the valid points to `value(position, component)`, and the ghosts to what no output should show.
template <class T, class Rule>
void set_from_position(Field<T>& field, const Rule& value) {
    for (int box = 0; box < field.layout().local_count(); ++box) {
        HostBox<T> host = field.to_host(box);
        for (int component = 0; component < field.components(); ++component)
            for_each_point(host.points(), [&](Index point) {
                const Point at = field.geometry().host_position(point, field.centring());
                host(point, component) = field.valid_points(box).contains(point) ? T(value(at, component)) : T(-7777);
            });
        field.from_host(host);
    }
}

class SampleMesh {
public:
    static constexpr double time = 0.1;
    static constexpr int step = 40;

    /// `geometry` has 16 by 12 by 8 cells, as far as it has axes. `ratios` lead to levels 1 and 2.
    SampleMesh(const Runtime& runtime, Geometry geometry, const std::vector<Index>& ratios = {2, 2},
               int max_box = 1024) {
        // In cells of level 0, from its first.
        const std::vector<Box> regions[] = {{{{0, 0, 0}, {4, 11, 7}}, {{5, 0, 0}, {15, 11, 7}}},
                                            {{{2, 2, 2}, {7, 7, 5}}, {{8, 2, 2}, {11, 5, 5}}},
                                            {{{3, 3, 3}, {4, 5, 4}}, {{5, 3, 3}, {8, 4, 4}}}};
        Index refinement = 1;
        for (int level = 0; level <= std::ssize(ratios); ++level) {
            if (level > 0) {
                geometry = geometry.refined(ratios[level - 1]);
                refinement = refinement * geometry.on_active_axes(ratios[level - 1]);
            }
            std::vector<Box> boxes;
            for (const Box& region : regions[level]) {
                const Box active{region.lo * geometry.active(), region.hi * geometry.active()};
                detail::chop(active.refined(refinement).shifted(geometry.domain().lo), max_box, boxes);
            }
            // With two boxes on three ranks, each level leaves a different rank with nothing.
            std::vector<int> owners(boxes.size());
            for (int box = 0; int& owner : owners) owner = (level + box++) % runtime.ranks().size();
            levels_.emplace_back(Layout(runtime, geometry, boxes, owners), level);
        }
    }

    [[nodiscard]] Snapshot snapshot() const {
        Snapshot snapshot{.levels = {}, .time = time};
        for (const Level& level : levels_)
            snapshot.levels.push_back(
                {{&level.phi, &level.flux, &level.corner, &level.number}, step << snapshot.levels.size()});
        return snapshot;
    }

private:
    struct Level {
        Field<double> phi;
        Field<double> flux;
        Field<float> corner;
        Field<int> number;

        Level(const Layout& layout, int level)
            : phi(layout, {.name = "phi", .ghosts = 2}),
              flux(layout, {.name = "flux", .components = 2, .centring = Centring::face(0)}),
              corner(layout, {.name = "corner", .centring = Centring::node(), .ghosts = 1}),
              number(layout, {.name = "number", .component_names = {"level"}}) {
            set_from_position(phi, [](Point at, int) { return ramp(at); });
            set_from_position(flux, [](Point at, int component) { return -(component + 1) * ramp(at); });
            set_from_position(corner, [](Point at, int) { return ramp(at) + 1; });
            set_from_position(number, [&](Point, int) { return level; });
        }
    };

    std::vector<Level> levels_;
};

}  // namespace ashlar::test
