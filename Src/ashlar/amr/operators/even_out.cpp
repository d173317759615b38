#include "ashlar/amr/operators/even_out.hpp"

#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {
namespace {

// Runs over blocks of fine cells, and changes the faces that cut each into halves until all parts have the same
// divergence. Of all such changes it makes the least, which treats the axes alike. The block's own faces stay.
// On other meshes than uniform ones, it is the net outflows that become the same.
template <bool IsUniform>
struct EvenOut {
    Views<double> x, y, z;
    Index halves;  // 2 along the axes on which a block is cut, else 1
    Index part;    // the cells of a part
    Point inverse_spacing;
    Index active;
    Metric metric;

    // What turns a face's value into one for a block that is taken as uniform, with those inverse widths.
    ASHLAR_INLINE double weight(int axis, Index face, Point inverse) const {
        return IsUniform || active[axis] == 0 ? 1 : per_thread(metric).area(axis, face) / inverse[axis];
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, xs = x[box], ys = y[box], zs = z[box]](int i, int j, int k) {
            const Index first = Index(i, j, k) * halves * part;
            const Index last = halves - 1;
            const auto area = [&](int axis) {
                return active[axis] * (metric.area(axis, first) + metric.area(axis, first + Index::unit(axis)));
            };
            const Point inverse = IsUniform ? inverse_spacing : Point{area(0), area(1), area(2)};
            const auto weighted = [&](const View<double>& faces, int axis) {
                return [&, axis, values = &faces](Index face) { return (*values)(face)*weight(axis, face, inverse); };
            };
            // Three bits stand for a part, or for a set of axes.
            const auto bits = [](int n) { return Index(n & 1, n >> 1 & 1, n >> 2); };
            const auto number = [](Index of) { return of.x + 2 * of.y + 4 * of.z; };
            const auto sign = [](Index axes, Index half) {
                const Index signs = 1 - 2 * axes * (1 - half);
                return signs.x * signs.y * signs.z;
            };

            // The divergence is a sum of modes, each of which changes its sign along one set of axes.
            double divergences[8];
            double modes[8]{};
            ASHLAR_UNROLL
            for (int n = 0; n < 8; ++n) {
                const auto in_part = [&](Index corner) {
                    return flux_divergence(weighted(xs, 0), weighted(ys, 1), weighted(zs, 2),
                                           first + bits(n) * last * part + corner * (part - 1), UniformScale{inverse});
                };
                divergences[n] = part == 1 ? in_part(0) : sum_of_corners(in_part) / 8;
            }
            const Point per_part{inverse.x / part.x, inverse.y / part.y, inverse.z / part.z};
            ASHLAR_UNROLL
            for (int n = 1; n < 8; ++n) {
                const Index axes = bits(n);
                const double stiffness = symmetric_sum(axes.x * square(per_part.x), axes.y * square(per_part.y),
                                                       axes.z * square(per_part.z));
                const auto term = [&](Index half) { return sign(axes, half) * divergences[number(half)]; };
                if (all_at_most(axes, last)) modes[n] = sum_of_corners(term) / 8 / stiffness;
            }

            const auto change = [&](const View<double>& faces, int axis) {
                const Index along = Index::unit(axis);
                const Index one = Index::unit((axis + 1) % 3);
                const Index other = Index::unit((axis + 2) % 3);
                const Box middle = Box::of_extent((halves * part).with(axis, 1));
                for (int n = 0; last[axis] > 0 && n < int(middle.size()); ++n) {
                    const Index face = middle.point(n);
                    const auto mode = [&](Index across) {
                        return sign(across, floor_divide(face, part)) * modes[number(along + across)];
                    };
                    faces(first + along * part + face) += per_part[axis] *
                                                          ((mode(0) + mode(one + other)) + (mode(one) + mode(other))) /
                                                          weight(axis, first + along * part + face, inverse);
                }
            };
            change(xs, 0);
            change(ys, 1);
            change(zs, 2);
        };
    }
};

}  // namespace

// A coarse cell is halved, and for a ratio of 4 its parts are halved again.
EvenOutPlan::EvenOutPlan(const Runtime& runtime, const std::vector<WorkBox>& cells, Index ratio) {
    for (Index block = ratio; block != 1; block = halvings_.back().part) {
        std::vector<WorkBox> blocks = cells;
        for (WorkBox& some : blocks) some.box = some.box.coarsened(block);
        const Index halves = lesser(block, 2);
        halvings_.push_back({PackedWorkList(runtime, blocks), halves, floor_divide(block, halves)});
    }
}

void EvenOutPlan::run(const Layout& layout, const std::array<Views<double>, 3>& faces) const {
    const Geometry& geometry = layout.geometry();
    for (const Halving& halving : halvings_)
        with_metric(layout, [&]<class AnyMetric>(const AnyMetric& /*metric*/) {
            launch(
                "even out divergence", halving.blocks, 1,
                EvenOut<AnyMetric::is_uniform>{faces[0], faces[1], faces[2], halving.halves, halving.part,
                                               geometry.inverse_spacing(), geometry.active(), metric_if_any(layout)});
        });
}

void even_out_ghosts(const std::array<const Field<double>*, 3>& faces, Index ratio) {
    const Layout& layout = faces[0]->layout();
    const Index ghosts = lesser(faces[0]->ghosts(), lesser(faces[1]->ghosts(), faces[2]->ghosts()));
    const Index width = floor_divide(ghosts, ratio) * ratio;
    struct Key : CacheKey<EvenOutPlan, Index, Index> {};
    const EvenOutPlan& plan = layout.cached<Key>({width, ratio}, [&] {
        const HostTimer timer(layout.runtime().device(), "plan interpolation");
        return EvenOutPlan(layout.runtime(), Sources::of(layout, {}, local_points(layout, {}, width)).uncovered, ratio);
    });
    plan.run(layout, {faces[0]->views_to_fill(), faces[1]->views_to_fill(), faces[2]->views_to_fill()});
}

}  // namespace ashlar::detail::inline amr
