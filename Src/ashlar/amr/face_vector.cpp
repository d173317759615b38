#include "ashlar/amr/face_vector.hpp"

#include <algorithm>
#include <utility>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/divergence.hpp"
#include "ashlar/amr/operators/even_out.hpp"
#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {
namespace {

// The magnitudes of a cell's divergence times its least width, and of the largest component on its faces.
struct DivergenceAndStrength {
    detail::FluxScale scale;

    ASHLAR_INLINE std::array<double, 2> operator()(int i, int j, int k, View<const double> x, View<const double> y,
                                                   View<const double> z) const {
        const auto larger = [](double a, double b) { return greater(std::abs(a), std::abs(b)); };
        const Metric& metric = scale.general.metric;
        const Point inverse = metric ? metric.inverse_widths({i, j, k}) : scale.uniform.factors;
        const double divergence =
            scale.with([&](const auto& by) { return detail::flux_divergence(x, y, z, {i, j, k}, by); });
        return {std::abs(divergence) / greater(inverse.x, greater(inverse.y, inverse.z)),
                larger(larger(x(i, j, k), x(i + 1, j, k)),
                       larger(larger(y(i, j, k), y(i, j + 1, k)), larger(z(i, j, k), z(i, j, k + 1))))};
    }
};

// Sets a component to `from`, or to zero, less `duration` times the curl.
template <class AnyMetric>
struct SubtractCurl {
    int axis;
    AnyMetric metric;
    double duration;

    ASHLAR_INLINE double curl(Index face, const View<const double>& next, const View<const double>& last) const {
        const int one = (axis + 1) % 3;
        const int other = (axis + 2) % 3;
        if constexpr (AnyMetric::is_uniform) {
            const Point inverse = metric.inverse_widths(face);
            return (last(face + Index::unit(one)) - last(face)) * inverse[one] -
                   (next(face + Index::unit(other)) - next(face)) * inverse[other];
        } else {
            const auto rise = [&](const View<const double>& edges, int along, int across) {
                const Index beyond = face + Index::unit(across);
                return edges(beyond) * metric.length(along, beyond) - edges(face) * metric.length(along, face);
            };
            // A face on the axis or a pole has no area, and keeps its value. The axes r, z and phi are left-handed.
            const double area = metric.area(axis, face);
            const double sense = metric.coordinates() == Coordinates::cylindrical ? -1 : 1;
            return area > 0 ? sense * (rise(last, other, one) - rise(next, one, other)) / area : 0;
        }
    }
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const double> next,
                                  View<const double> last) const {
        to(i, j, k) = -duration * curl({i, j, k}, next, last);
    }
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const double> from,
                                  View<const double> next, View<const double> last) const {
        to(i, j, k) = from(i, j, k) - duration * curl({i, j, k}, next, last);
    }
};

template <class... Faces>
void subtract_curl(int axis, double duration, const EdgeVector& edges, const Faces&... faces) {
    with_metric(edges[0].layout(), [&]<class AnyMetric>(const AnyMetric& metric) {
        for_each_cell("curl", faces..., reads(edges[(axis + 1) % 3]), reads(edges[(axis + 2) % 3]),
                      SubtractCurl<AnyMetric>{axis, metric, duration});
    });
}

// A total that does not exist yet counts as zero.
void add(std::optional<EdgeVector>& total, const Level& level, double factor, const EdgeVector& edges) {
    const bool is_new = !total;
    if (is_new) total = FaceVector::make_edges(level);
    for (int axis = 0; axis < 3; ++axis)
        detail::combine("record edges", (*total)[axis], is_new ? 0 : 1, is_new ? edges[axis] : (*total)[axis], factor,
                        edges[axis]);
}

// Runs over the nodes on the boundary of a level, and takes the edges that lead upwards from them.
struct AddBoundaryEdges {
    detail::Views<double> totals;
    detail::Views<const double> edges;
    double factor;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, stored = totals.slots[box].box, total = totals[box], edge = edges[box]](int i, int j, int k) {
            if (stored.contains(Index(i, j, k))) total(i, j, k) += factor * edge(i, j, k);
        };
    }
};

// The level below needs no others: they border only faces that it takes from this level.
void add_on_boundary(std::optional<EdgeVector>& total, const Level& level, double factor, const EdgeVector& edges) {
    if (!total)
        for (Field<double>& along : total.emplace(FaceVector::make_edges(level))) fill(along, 0);
    for (int axis = 0; axis < 3; ++axis)
        detail::launch("record edges", detail::hanging_nodes(level.layout), 1,
                       AddBoundaryEdges{(*total)[axis].views(0), edges[axis].views(0), factor});
}

}  // namespace

struct FaceVector::LevelState {
    Layout layout;
    // Time integrals of E: over this level's step, and over that of the level below.
    std::optional<EdgeVector> as_coarse{};
    std::optional<EdgeVector> as_fine{};
};

FieldSpec FaceVector::component_spec(FieldSpec spec, int axis) {
    if (spec.components != 1 || spec.centring != Centring::cell() || !spec.component_names.empty())
        detail::fail("the vector '{}' takes its components and centrings from the axes; give it neither", spec.name);
    spec.name += {'_', "xyz"[axis]};
    spec.centring = Centring::face(axis);
    spec.along = {axis};
    return spec;
}

FaceVector::FaceVector(AmrField<double>& x, AmrField<double>& y, AmrField<double>& z)
    : Follower(x.hierarchy()), components_{&x, &y, &z} {
    for (int axis = 0; axis < 3; ++axis) {
        const AmrField<double>& field = *components_[axis];
        if (field.spec().centring != Centring::face(axis) || field.spec().components != 1 ||
            &field.hierarchy().levels() != &hierarchy().levels())
            detail::fail(
                "field '{}' cannot be the {} component of a FaceVector, which needs one value on those faces of "
                "one hierarchy",
                field.spec().name, "xyz"[axis]);
    }
    for (int axis = 0; axis < 3; ++axis) components_[axis]->set_vector(&components_, axis, detail::even_out_ghosts);
}

FaceVector::~FaceVector() {
    for (AmrField<double>* field : components_) field->set_vector(nullptr, 0, nullptr);
}

void FaceVector::fill_ghosts() {
    for (const Level& level : hierarchy().levels()) {
        std::vector<detail::GhostFill> fills;
        fills.reserve(3);
        for (AmrField<double>* field : components_)
            fills.push_back(field->plan_fill(level, (*field)[level], (*field)[level].time()));
        detail::fill_together(fills);
    }
}

AmrField<double>& FaceVector::operator[](int axis) const {
    if (axis < 0 || axis > 2) detail::fail("a FaceVector has no component along axis {}; use 0, 1 or 2", axis);
    return *components_[axis];
}

EdgeVector FaceVector::make_edges(const Level& level) {
    const auto along = [&](int axis) {
        return Field<double>(
            level.layout, {.name = std::string("edges_") + "xyz"[axis], .centring = Centring::edge(axis)}, Unwritten{});
    };
    return {along(0), along(1), along(2)};
}

void FaceVector::record(const Level& level, double duration, const EdgeVector& edges) {
    if (level + 1 < hierarchy().level_count()) add(levels_[level]->as_coarse, level, duration, edges);
    if (level > 0) add_on_boundary(levels_[level]->as_fine, level, duration, edges);
}

void FaceVector::apply_curl(const Level& level, const EdgeVector& edges) {
    const detail::LaunchBatch batch(hierarchy().runtime().device());
    for (int axis = 0; axis < 3; ++axis)
        subtract_curl(axis, level.dt(), edges, writes((*this)[axis][level]), reads((*this)[axis].old(level)));
    record(level, level.dt(), edges);
}

void FaceVector::apply_curl(const Stage& stage, const EdgeVector& edges) {
    const detail::LaunchBatch batch(hierarchy().runtime().device());
    for (int axis = 0; axis < 3; ++axis) subtract_curl(axis, 1, edges, writes(stage.rate((*this)[axis])));
    record(stage.level, stage.duration, edges);
}

double FaceVector::relative_divergence() const {
    double worst = 0;
    double strength = 0;
    for (const Level& level : hierarchy().levels()) {
        const auto [largest, strongest] =
            reduce_max("divergence", over(level.layout), reads((*this)[0][level]), reads((*this)[1][level]),
                       reads((*this)[2][level]), DivergenceAndStrength{detail::FluxScale::of(level.layout)});
        worst = std::isnan(largest) ? largest : std::max(worst, largest);
        strength = std::max(strength, strongest);
    }
    return strength > 0 ? worst / strength : worst;
}

void FaceVector::make_level(const Level& level) {
    level.layout.require_no_body("a FaceVector");
    levels_.resize(std::max<std::size_t>(levels_.size(), level.number + 1));
    levels_[level] = std::make_shared<LevelState>(LevelState{level.layout});
}

// The components have been remade already. Cells that the level had must keep their bits, because whether it is
// remade at all depends on the boxes.
void FaceVector::shift_level(const Level& level, Index cells) {
    std::vector<detail::WorkBox> gained = detail::local_points(level.layout, Centring::cell());
    if (level.number < std::ssize(levels_))
        gained = detail::Sources::shifted(levels_[level]->layout, Centring::cell(), gained, cells).uncovered;
    make_level(level);
    if (level == 0) return;
    const auto views = [&](int axis) { return (*this)[axis][level].views(0); };
    detail::EvenOutPlan(hierarchy().runtime(), gained, hierarchy().ratio(level))
        .run(level.layout, {views(0), views(1), views(2)});
}

void FaceVector::remove_finest_level() { levels_.pop_back(); }

void FaceVector::synchronise(const Level& coarse) {
    std::optional<EdgeVector> used = std::exchange(levels_[coarse]->as_coarse, std::nullopt);
    const std::optional<EdgeVector> due = std::exchange(levels_[coarse + 1]->as_fine, std::nullopt);
    if (!used || !due) return;
    const detail::LaunchBatch batch(hierarchy().runtime().device());
    std::optional<EdgeVector> excess;
    add(excess, coarse, -1, *used);
    for (int axis = 0; axis < 3; ++axis)
        detail::average_down_by(detail::PointWeights::By::length, (*due)[axis], (*used)[axis]);
    add(excess, coarse, 1, *used);
    for (int axis = 0; axis < 3; ++axis) {
        Field<double>& faces = (*this)[axis][coarse];
        subtract_curl(axis, 1, *excess, updates(faces), reads(faces));
        average_down((*this)[axis][coarse + 1], faces);  // those under the fine level were right before
    }
}

std::function<void()> FaceVector::savepoint() {
    return [this] {
        levels_.clear();
        for (const Level& level : hierarchy().levels()) make_level(level);
    };
}

}  // namespace ashlar
