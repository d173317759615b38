#include "ashlar/bodies/scheme/cut_update.hpp"

#include <optional>
#include <utility>

#include "ashlar/amr/operators/face_fluxes.hpp"
#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/bodies/scheme/redistribution.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline bodies {
namespace {

// Per unit of a face's whole area: the flux at the centroid of its open part, times that part's share.
struct OpenFluxes {
    CutCells cuts;
    Views<const int> mergings;
    int sides;
    int axis;
    bool is_at_centres;
    Views<const double> given;
    Views<double> open;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, merged = Neighbourhoods{mergings[box], sides}, flux = given[box], to = open[box]](int i, int j,
                                                                                                        int k) {
            const Index face(i, j, k);
            const Index below = Index::unit(axis);
            if (!merged[face].is_near_wall() && !merged[face - below].is_near_wall()) return;
            const CutCell& cut = cuts[face];
            const int side = 2 * axis + int{cuts.is_beyond_wall(face) && !cuts.is_beyond_wall(face - below)};
            const double share = cut.apertures[side] * merged.throttle(face, 2 * axis);
            for (int n = 0; n < to.components; ++n) to(face, n) = share * flux(face, n);
            for (int turn = 0; turn < 2 && share > 0 && is_at_centres; ++turn) {
                const double offset = cut.side_centroids[side][turn];
                const int across = (axis + 1 + turn) % 3;
                if (offset == 0 || 2 * across >= sides) continue;
                const Index next = face + step_to(2 * across + int{offset > 0});
                if (!(merged[next].is_present() || merged[next - below].is_present()) || cuts.aperture(axis, next) == 0)
                    continue;
                for (int n = 0; n < to.components; ++n)
                    to(face, n) += share * std::abs(offset) * (flux(next, n) - flux(face, n));
            }
        };
    }
};

struct FindAmounts {
    Redistribution all;
    Metric metric;
    double duration;
    Views<const double> open[3];
    Views<const double> sources;  // with no slots if there are none
    Views<double> wall_then_amounts;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, box, in = all.in(box), own = wall_then_amounts[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            if (!in.merged[cell].is_near_wall()) return;
            const CutCell& cut = all.cuts[cell];
            if (cut.fraction == 0) return;
            const Metric& sizes = per_thread(metric);
            const double area =
                all.cuts.is_cut(cell) ? length_of(throttled_wall(in.merged, sizes, cell, cut)) / sizes.volume(cell) : 0;
            for (int n = 0; n < own.components; ++n) {
                double outflow = area > 0 ? own(cell, n) * area : 0;
                ASHLAR_UNROLL
                for (int axis = 0; axis < 3; ++axis) {
                    if (2 * axis >= all.sides) continue;
                    const View<const double> flux = open[axis][box];
                    outflow += sizes.flux_difference(axis, cell, flux(cell, n), flux(cell + Index::unit(axis), n));
                }
                if (sources.slots != nullptr) outflow -= cut.fraction * sources[box](cell, n);
                own(cell, n) = all.shares(cell) * (cut.fraction * in.start(cell, n) - duration * outflow);
            }
        };
    }
};

// A flux kernel may give anything in the body.
struct CloseCoveredFaces {
    CutCells cuts;
    int axis;
    Views<double> fluxes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, flux = fluxes[box]](int i, int j, int k) {
            if (cuts.aperture(axis, {i, j, k}) > 0) return;
            for (int n = 0; n < flux.components; ++n) flux(i, j, k, n) = 0;
        };
    }
};

std::uint64_t vector_components(const FieldSpec& spec) {
    std::uint64_t bits = 0;
    for (std::size_t n = 0; n < spec.along.size() && n < 64; ++n)
        if (spec.along[n] != FieldSpec::scalar) bits |= std::uint64_t{1} << n;
    return bits;
}

// Sets `result` to the values after `dt`, or to the rate that leads to them, and the faces to what has passed them.
void update(const char* label, CutFluxes& fluxes, const Field<double>& start, double dt, bool gives_rate,
            const Field<double>* sources, Field<double>& result) {
    const Layout& layout = start.layout();
    const LaunchBatch batch(layout.runtime().device());
    const KernelRequest checks(label, reads(start, Reach{1}));
    const CutCells cuts = layout.cut_cells();
    const int dimensions = layout.geometry().dimensions();
    const Index active = layout.geometry().active();
    const int components = start.components();
    const Views<const int> mergings = Merging::of(layout);

    std::vector<Field<double>> open = make_faces(layout, components);
    for (int axis = 0; axis < dimensions; ++axis) {
        Field<double>& faces = fluxes.faces[axis];
        launch("body: open fluxes", points_in_or_on_body(layout, faces.centring()), 1,
               CloseCoveredFaces{cuts, axis, faces.views(0)});
        exchange_ghosts(faces);
        launch("body: open fluxes", points_near_wall(layout, 1, faces.centring()), 1,
               OpenFluxes{cuts, mergings, 2 * dimensions, axis, fluxes.is_at_centres,
                          std::as_const(faces).views(active), open[axis].views(0)});
    }
    subtract_divergence(result, gives_rate ? sources : &start, gives_rate ? 1 : dt, fluxes.faces);

    Field<double> means(layout, {.name = "body.means", .components = components + 3, .ghosts = Merging::ghosts},
                        Unwritten{});
    DeviceArray<Point> slopes(layout.runtime(), layout.cut_table()->records().size() * components);
    const Redistribution all{cuts,
                             VolumeShares::of(layout),
                             mergings,
                             2 * dimensions,
                             start.views(active),
                             std::as_const(fluxes.wall).views(active),
                             means.views(means.ghosts()),
                             slopes.data()};
    const WorkList& cells = points_near_wall(layout, 1);
    const auto open_along = [&](int axis) { return std::as_const(open[lesser(axis, dimensions - 1)]).views(0); };
    launch("body: redistribute", cells, 1,
           FindAmounts{all,
                       layout.metric(),
                       dt,
                       {open_along(0), open_along(1), open_along(2)},
                       sources != nullptr ? sources->views(0) : Views<const double>{},
                       fluxes.wall.views(0)});
    exchange_ghosts(fluxes.wall);
    launch("body: redistribute", points_near_wall(layout, 2), 1,
           FindMeans{all, std::as_const(result).views(0), gives_rate ? dt : 0});
    exchange_ghosts(means);
    launch("body: redistribute", points_near_wall(layout, 0, Centring::cell(), 1), 1,
           FindSlopes{all, vector_components(start.spec())});
    launch("body: redistribute", cells, 1, Redistribute{all, result.views(0), gives_rate ? 1 / dt : 0});
    for (int axis = 0; axis < dimensions; ++axis)
        launch("body: redistribute", points_near_wall(layout, 1, Centring::face(axis)), 1,
               TotalFluxes{all, axis, layout.metric(), layout.geometry().mean_cell_volume() / dt, open_along(axis),
                           fluxes.faces[axis].views(0)});
    result.mark_written();
}

void record(const CutFluxes& fluxes, AmrField<double>& field, int level, double duration) {
    with_flux_sheets(field, level, [&](std::span<const FluxSheets> all) {
        for (const FluxSheets& sheets : all) record_faces(sheets, duration, fluxes.faces);
    });
}

}  // namespace

CutFluxes::CutFluxes(const Layout& layout, int components)
    : wall(layout, {.name = "body.wall_flux", .components = components, .ghosts = 1}, Unwritten{}) {
    faces.reserve(3);
    for (int axis = 0; axis < layout.geometry().dimensions(); ++axis)
        faces.emplace_back(
            layout,
            FieldSpec{.name = "body.flux", .components = components, .centring = Centring::face(axis), .ghosts = 1},
            Unwritten{});
}

void CutFluxes::apply(const char* label, AmrField<double>& field, const Level& level) {
    require_unwritten(label, field[level]);
    update(label, *this, field.old(level), level.dt(), false, nullptr, field[level]);
    record(*this, field, level, level.dt());
}

// The rate is that of a whole Euler step with its redistribution, since the methods of orders 2 and 3 are means of
// such.
void CutFluxes::apply(const char* label, AmrField<double>& field, const Stage& stage) {
    Field<double>& rate = stage.rate(field);
    std::optional<Field<double>> sources;
    if (rate.has_some_values())
        copy(rate, sources.emplace(rate.layout(), FieldSpec{.name = "body.sources", .components = rate.components()},
                                   Unwritten{}));
    update(label, *this, stage.values(field), stage.level.dt(), true, sources ? &*sources : nullptr, rate);
    record(*this, field, stage.level, stage.duration);
}

}  // namespace ashlar::detail::inline bodies
