#include "ashlar/bodies/extrapolation.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/scheme/limited_fit.hpp"
#include "ashlar/bodies/scheme/merging.hpp"
#include "ashlar/bodies/scheme/nearest_fluid.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar {
namespace {

struct Extrapolate {
    CutCells cuts;
    detail::Views<const double> values;
    detail::Views<double> result;
    Index depth;  // to which it goes into the body; 0 for the values on the wall
    int reach;
    Box changed;
    detail::Views<const int> mergings;  // with no slots unless the depth is 1

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box, u = values[box], to = result[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            if (!changed.contains(cell)) return;
            if (mergings.slots != nullptr && !detail::Merging{mergings[box](cell)}.is_near_wall()) return;
            const int slot = cuts.slot(cell);
            if (slot == CutCells::whole || (slot == CutCells::covered && depth == 0)) return;
            const Index step = slot == CutCells::covered ? detail::nearest_fluid(cuts, cell, depth) : 0;
            const Index source = cell + step;
            const CutCell& own = cuts[source];
            if (own.fraction == 0) return;
            const Point target = (depth == 0 ? own.wall_centroid : detail::as_point(-step)) - own.centroid;
            const int neighbours = step == 0 || reach > 1 ? detail::joined_neighbours(cuts, source) : 0;
            for (int n = 0; n < u.components; ++n) {
                const detail::LimitedFit fit(
                    neighbours, u(source, n),
                    [&](Index by) { return detail::as_point(by) + cuts[source + by].centroid - own.centroid; },
                    [&](Index by) { return u(source + by, n) - u(source, n); });
                to(cell, n) = u(source, n) + fit.factor_at(target) * detail::inner(fit.gradient(), target);
            }
        };
    }
};

void require_cut_cells(const char* label, const Field<double>& field) {
    if (!field.layout().has_body() || field.centring() != Centring::cell())
        detail::fail("'{}' needs a field on the cells of a mesh with a body, which '{}' is not", label, field.name());
}

}  // namespace

Field<double> values_at_centres(const Field<double>& field, int reach) {
    const char* label = "values at centres";
    require_cut_cells(label, field);
    if (reach < 1 || reach > CutCells::reach)
        detail::fail("'{}' was given a reach of {}; beside a body it may be 1 to {}", label, reach, CutCells::reach);
    const Layout& layout = field.layout();
    Field<double> centred(layout, {.name = field.name(), .components = field.components(), .ghosts = reach},
                          Unwritten{});
    const detail::KernelRequest request(label, with_ghosts(centred), writes(centred), reads(field));
    const Index ghosts = centred.ghosts();
    detail::copy_points(label, request.points(), field.views(ghosts), centred.views(ghosts),
                        {.count = field.components()});
    // No open face's stencil goes as deep into the body as it reaches, and the last layer is needed for the slopes.
    const int depth = greater(reach - 1, 1);
    // The ghosts beyond a side of the domain were made for the cells as they are. A mirror would leak if those changed.
    const Geometry& geometry = layout.geometry();
    const Box changed = geometry.domain().grown(-reach * geometry.active() * (1 - geometry.periodic()));
    detail::launch(label, detail::points_near_wall(layout, depth), 1,
                   Extrapolate{layout.cut_cells(), field.views(ghosts), centred.views(0), depth * geometry.active(),
                               reach, changed, depth == 1 ? detail::Merging::of(layout) : detail::Views<const int>{}});
    detail::exchange_ghosts(centred);
    centred.mark_written(ghosts);
    return centred;
}

void extrapolate_to_wall(const Field<double>& field, Field<double>& result) {
    const char* label = "extrapolate to the wall";
    require_cut_cells(label, field);
    if (result.components() != field.components())
        detail::fail("'{}' was given field '{}' for the {} components of '{}'", label, result.name(),
                     field.components(), field.name());
    const detail::KernelRequest request(label, over(field.layout()), updates(result), reads(field, Reach{1}));
    detail::launch(label, detail::points_near_wall(field.layout(), 0), 1,
                   Extrapolate{field.layout().cut_cells(),
                               field.views(field.geometry().active()),
                               result.views(0),
                               0,
                               1,
                               field.geometry().domain(),
                               {}});
    result.mark_written();
}

}  // namespace ashlar
