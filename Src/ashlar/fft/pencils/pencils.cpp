#include "ashlar/fft/pencils/pencils.hpp"

#include <utility>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/fft/batched_fft.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"

namespace ashlar::detail::inline fft {
namespace {

using From = TransformAxis::From;

struct Tables {
    const From* x;
    const From* y;
    const From* z;

    static Tables of(const std::array<DeviceArray<From>, 3>& by_axis) {
        return {by_axis[0].data(), by_axis[1].data(), by_axis[2].data()};
    }
};

// Puts points where a transform wants them, or takes them back. Rows that keep their order go faster if that is known.
template <bool KeepsRows>
struct Rearrange {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Tables tables;
    Views<const double> from;
    Views<double> to;
    Index from_origin;  // the indices of position 0
    Index to_origin;
    int from_component;
    int to_component;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [x = tables.x, y = tables.y, z = tables.z, source = from.at(box, from_component),
                target = to.at(box, to_component), start = from_origin, own = to_origin](int i, int j, int k) {
            const double value = source(start.x + (KeepsRows ? i - own.x : x[i - own.x].index),
                                        start.y + y[j - own.y].index, start.z + z[k - own.z].index);
            const double sign = double(y[j - own.y].sign * z[k - own.z].sign) * (KeepsRows ? 1 : x[i - own.x].sign);
            // Adding zero drops the sign of a zero, which depends on the stage in which it was put there.
            target(i, j, k) = sign * value + 0.0;
            return magnitude_bits(value);
        };
    }
};

Layout layout_of(const Runtime& runtime, const Geometry& geometry,
                 const std::function<std::vector<Box>(int)>& boxes_of) {
    std::vector<Box> boxes;
    std::vector<int> owners;
    for (int rank = 0; rank < runtime.ranks().size(); ++rank) {
        for (const Box& box : boxes_of(rank)) boxes.push_back(box.shifted(geometry.domain().lo));
        owners.resize(boxes.size(), rank);
    }
    return {runtime, geometry, std::move(boxes), std::move(owners)};
}

CopyPlan plan_copy(const Layout& from, const Layout& to) {
    return {from, Sources::of(from, {}, local_points(to, {}), Sources::Gaps::ignored).transfers};
}

}  // namespace

// A rank's boxes as one array, in which the rows of a second box follow those of the first.
struct Pencils::Arrays {
    Layout layout;
    Index extent = 0;
    int stride_y = 0;
    int stride_z = 0;
    DeviceArray<Slot> slots{};

    Arrays(const Runtime& runtime, const Decomposition& shares, Decomposition::Stage stage, bool is_after)
        : layout([&] {
              const Index all = shares.extent(stage, is_after);
              return layout_of(runtime, Geometry({.cells = {all.x, all.y, all.z}}),
                               [&](int rank) { return shares.boxes(stage, is_after, rank); });
          }()) {
        for (int box = 0; box < layout.local_count(); ++box)
            extent = layout.local_box(box).extent() + Index(0, extent.y, 0);
        // A library takes the lines along an axis in one call only if it is the slowest, or comes with that one.
        const bool is_y_slowest = stage.first == 1 && stage.last == 1;
        stride_y = is_y_slowest ? extent.x * extent.z : extent.x;
        stride_z = is_y_slowest ? extent.x : extent.x * extent.y;
        std::vector<Slot> found;
        for (int box = 0, rows = 0; box < layout.local_count(); rows += layout.local_box(box++).extent().y)
            found.push_back(
                {std::int64_t{rows} * stride_y, int(extent.product()), stride_y, stride_z, layout.local_box(box)});
        slots = DeviceArray<Slot>(runtime, found);
    }

    [[nodiscard]] DeviceArray<double> make_room() const { return {layout.runtime(), std::size_t(extent.product())}; }
    [[nodiscard]] Views<double> views(DeviceArray<double>& values) const {
        return Views<double>::of(values.data(), slots.data(), 1, 1,
                                 AccessRights::of(layout.runtime().device(), "pencils"));
    }
};

struct Pencils::Stage {
    Arrays before;
    Arrays after;
    bool keeps_rows = true;
    std::array<DeviceArray<From>, 3> points_by_place{};
    std::array<DeviceArray<From>, 3> places_by_point{};
    std::optional<WorkList> points{};  // neither is there if the points are already where the transform wants them
    std::optional<WorkList> places{};
    std::optional<BatchedFft> transform{};
    std::optional<CopyPlan> from_previous{};
    std::optional<CopyPlan> to_previous{};

    Stage(const Pencils& all, Decomposition::Stage stage)
        : before(all.runtime(), all.decomposition_, stage, false),
          after(all.runtime(), all.decomposition_, stage, true) {
        FftBatch batch{{}, stage.first == 0 ? 1 : after.extent.x / 2, stage.first == 0};
        bool keeps_order = stage.first > 0;
        TransformAxes axes;  // as this stage sees them
        for (int axis = 0; axis < 3; ++axis) {
            axes[axis] = stage.has(axis) ? all.axes_[axis]
                                         : TransformAxis::untouched(before.layout.geometry().domain().extent()[axis]);
            keeps_order = keeps_order && axes[axis].keeps_order();
            if (stage.has(axis) && (axis == stage.first || axes[axis].length > 1))
                batch.lengths.push_back(axes[axis].length);
            if (!stage.has(axis) && axis > 0) batch.count *= after.extent[axis];
        }
        all.runtime().ranks().together([&] {
            if (after.layout.local_count() > 0) transform.emplace(all.runtime(), batch);
        });
        if (keeps_order) return;
        keeps_rows = axes[0].keeps_order();
        for (int axis = 0; axis < 3; ++axis) {
            points_by_place[axis] = {all.runtime(), axes[axis].points_by_place()};
            places_by_point[axis] = {all.runtime(), axes[axis].places_by_point()};
        }
        points.emplace(all.runtime(), local_points(stage.first == 0 ? all.points_ : before.layout, {}));
        std::vector<WorkBox> filled = local_points(after.layout, {});
        for (WorkBox& part : filled) part.box.hi.x = lesser(part.box.hi.x, axes[0].length - 1);
        places.emplace(all.runtime(), filled);
    }

    template <class Use>
    void with_rows(const Use& use) const {
        keeps_rows ? use(std::true_type{}) : use(std::false_type{});
    }

    DeviceArray<double> arranged(Index origin, const Views<const double>& from, int component,
                                 Reduction& largest) const {
        DeviceArray<double> values = after.make_room();
        with_rows([&](auto keeps) {
            fold_into<Largest>(largest, "fft: arrange", *places,
                               Rearrange<decltype(keeps)::value>{Tables::of(points_by_place), from, after.views(values),
                                                                 origin, 0, component, 0});
        });
        return values;
    }

    void restore(DeviceArray<double>& values, Index origin, const Views<double>& to, int component) const {
        with_rows([&](auto keeps) {
            launch("fft: restore", *points, 1,
                   Rearrange<decltype(keeps)::value>{Tables::of(places_by_point), after.views(values).read_only(), to,
                                                     0, origin, 0, component});
        });
    }
};

Pencils::Pencils(const Runtime& runtime, const Geometry& geometry, const TransformAxes& axes)
    : axes_(axes),
      decomposition_(axes, runtime.ranks().size()),
      points_(layout_of(runtime, geometry,
                        [&](int rank) { return decomposition_.boxes(decomposition_.stages().front(), false, rank); })),
      orbits_(runtime, std::vector<WorkBox>{{orbits_of(runtime.ranks().rank()), 0}}) {
    const HostTimer timer(runtime.device(), "plan transforms");
    for (const Decomposition::Stage stage : decomposition_.stages()) {
        const Stage* previous = stages_.empty() ? nullptr : stages_.back().get();
        Stage& made = *stages_.emplace_back(std::make_unique<Stage>(*this, stage));
        if (previous == nullptr) continue;
        made.from_previous = plan_copy(previous->after.layout, made.before.layout);
        made.to_previous = plan_copy(made.before.layout, previous->after.layout);
    }
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<Complex> turns(axes[axis].has_walls() ? axes[axis].length / 2 + 1 : 0);
        for (int k = 0; k < std::ssize(turns); ++k) {
            const double angle = pi * k / (2.0 * axes[axis].length);
            turns[k] = {std::cos(angle), -std::sin(angle)};
        }
        turns_[axis] = DeviceArray<Complex>(runtime, turns);
    }
}

Pencils::~Pencils() = default;

void Pencils::require_suitable(const FieldBase& field, const char* user) const {
    field.layout().require_no_body(user);
    const Geometry& own = field.geometry();
    if (field.runtime() != runtime() || own.domain() != geometry().domain() ||
        own.periodic() != geometry().periodic() || own.spacing() != geometry().spacing())
        fail("field '{}' is not on the runtime and mesh that {} was made for, whose cells are {}", field.name(), user,
             to_string(geometry().domain()));
    if (field.layout().cell_count() != own.domain().size())
        fail("field '{}' does not cover its domain, as {} needs; use level 0", field.name(), user);
    if (field.centring().nodal * (1 - own.periodic()) != 0)
        fail("field '{}' has points on a wall, and {} needs them between the walls, as cells are", field.name(), user);
}

bool Pencils::is_laid_out_as_needed(const FieldBase& field) const {
    return field.centring() == Centring::cell() && field.layout().boxes() == points_.boxes() &&
           field.layout().owners() == points_.owners();
}

DeviceArray<double> Pencils::forward(const Field<double>& u, int component, Reduction& largest) const {
    const Index origin = geometry().domain().lo;
    DeviceArray<double> values;
    if (is_laid_out_as_needed(u)) {
        values = stages_.front()->arranged(origin, u.views(0), component, largest);
    } else {
        Field<double> whole_rows(points_, {.name = u.name(), .centring = u.centring()}, Unwritten{});
        copy(u.subfield(component), whole_rows);
        values = stages_.front()->arranged(origin, std::as_const(whole_rows).views(0), 0, largest);
    }
    for (std::size_t n = 0; n < stages_.size(); ++n) {
        const Stage& stage = *stages_[n];
        if (n > 0) {
            DeviceArray<double> moved = stage.before.make_room();
            stage.from_previous->run<double>("fft: transpose", {stages_[n - 1]->after.views(values).read_only()},
                                             stage.before.views(moved));
            values = std::move(moved);
            Reduction unwanted(runtime().device());
            if (stage.places) values = stage.arranged(0, stage.before.views(values).read_only(), 0, unwanted);
        }
        if (stage.transform) stage.transform->run(true, values.data());
    }
    return values;
}

void Pencils::backward(DeviceArray<double> coefficients, Field<double>& u, int component) const {
    DeviceArray<double> values = std::move(coefficients);
    for (std::size_t n = stages_.size(); n-- > 0;) {
        const Stage& stage = *stages_[n];
        if (stage.transform) stage.transform->run(false, values.data());
        if (n == 0) break;
        if (stage.points) {
            DeviceArray<double> restored = stage.before.make_room();
            stage.restore(values, 0, stage.before.views(restored), 0);
            values = std::move(restored);
        }
        DeviceArray<double> moved = stages_[n - 1]->after.make_room();
        stage.to_previous->run<double>("fft: transpose", {stage.before.views(values).read_only()},
                                       stages_[n - 1]->after.views(moved));
        values = std::move(moved);
    }
    const Index origin = geometry().domain().lo;
    if (is_laid_out_as_needed(u)) {
        stages_.front()->restore(values, origin, u.views(0), component);
        return u.subfield(component).mark_written();
    }
    // The last points of a box along a periodic axis of nodes belong to another box, from which the copy takes them.
    Field<double> whole_rows(points_, {.name = u.name(), .centring = u.centring()}, Unwritten{});
    stages_.front()->restore(values, origin, whole_rows.views(0), 0);
    whole_rows.mark_written();
    copy(whole_rows, u.subfield(component));
}

DeviceArray<double> Pencils::make_room() const { return stages_.back()->after.make_room(); }

Box Pencils::orbits_of(int rank) const {
    const std::vector<Box> boxes = decomposition_.boxes(decomposition_.stages().back(), true, rank);
    if (boxes.empty()) return {};
    return boxes.front().coarsened({2, 1, 1}) &
           Box{0, Index(axes_[0].length, axes_[1].length, axes_[2].length)}.coarsened(2);
}

Coefficients Pencils::view(DeviceArray<double>& coefficients) const {
    const Arrays& last = stages_.back()->after;
    const Layout& layout = last.layout;
    return {reinterpret_cast<Complex*>(coefficients.data()),
            orbits_of(runtime().ranks().rank()).lo,
            layout.local_count() == 2 ? layout.local_box(0).hi.y + 1 - layout.local_box(1).lo.y : 0,
            last.stride_y / 2,
            last.stride_z / 2,
            axes_[0],
            axes_[1],
            axes_[2],
            {turns_[0].data(), turns_[1].data(), turns_[2].data()}};
}

}  // namespace ashlar::detail::inline fft
