#include "ashlar/formula/fill.hpp"

#include <list>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/cell_mean.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar {
namespace {

// A thread evaluates a run of points along one axis. On the CPU that is x, so that each instruction is a vector loop.
// On a GPU it is the last axis, so that neighbouring threads write neighbouring values.
constexpr int lanes = ASHLAR_NVCC ? 8 : gpu_build ? 4 : 128;

/// Values over one box, from its first point. Coordinates and plain numbers are such too, with strides of zero.
struct Strided {
    const double* first;
    Index strides;

    ASHLAR_INLINE const double* at(Index offset) const {
        return first + (offset.x * strides.x + offset.y * strides.y + offset.z * strides.z);
    }
};

/// What all formulas on the points of one layout and centring share.
struct Runs {
    int axis;
    detail::WorkList work_list;  ///< with a point for each run, counted from the corner of its box
    DeviceArray<int> lengths;    ///< of each box along the axis
    DeviceArray<double> coordinates;
    std::vector<std::size_t> coordinate_starts;  ///< three for each box

    static Runs of(const FieldBase& field) {
        const Geometry& geometry = field.geometry();
        const int axis = gpu_build ? geometry.dimensions() - 1 : 0;
        std::vector<detail::WorkBox> work;
        std::vector<int> lengths;
        std::vector<double> coordinates;
        std::vector<std::size_t> starts;
        for (int box = 0; box < field.layout().local_count(); ++box) {
            const Box points = field.valid_points(box);
            lengths.push_back(points.extent()[axis]);
            work.push_back({Box::of_extent(points.extent().with(axis, ceil_divide(lengths.back(), lanes))), box});
            for (int along = 0; along < 3; ++along) {
                starts.push_back(coordinates.size());
                for (int index = points.lo[along]; index <= points.hi[along]; ++index)
                    coordinates.push_back(geometry.host_coordinate(along, index, field.centring()));
            }
        }
        const Runtime& runtime = field.runtime();
        return {axis, detail::WorkList(runtime, work), {runtime, lengths}, {runtime, coordinates}, starts};
    }
};

struct EvaluateRuns {
    [[maybe_unused]] static constexpr detail::LaunchHints hints{.blocks_at_once = 6};

    detail::Program program;
    const Strided* table;  ///< for each box: the result, and then each variable
    const int* lengths;
    int axis;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, box](int i, int j, int k) {
            evaluate(table + std::ptrdiff_t{box} * (program.variable_count + 1), lengths[box], {i, j, k});
        };
    }

    ASHLAR_INLINE void evaluate(const Strided* arrays, int length, Index run) const {
        detail::Interpreter<lanes> machine;
        const int end = lesser(length, (run[axis] + 1) * lanes);
        int width = lanes;
        ASHLAR_NO_UNROLL
        for (int next = run[axis] * lanes; next < end;) {
            const Index offset = run.with(axis, next);
            const int count = lesser(width, end - next);
            const int done = machine.run(program, count, [&](int number, double* values) {
                const Strided variable = arrays[1 + number];
                const double* first = variable.at(offset);
                const int stride = variable.strides[axis];
                if (stride == 0)
                    return machine.for_each_lane([values, same = *first](int lane) { values[lane] = same; });
                machine.for_each_lane(
                    [&](int lane) { values[lane] = first[gpu_build ? stride * lesser(lane, count - 1) : lane]; });
            });
            auto* result = const_cast<double*>(arrays[0].at(offset));
            const int stride = gpu_build ? arrays[0].strides[axis] : 1;
            machine.for_each_lane([&](int lane) {
                if (!ASHLAR_DEVICE_PASS || lane < done) result[lane * stride] = machine.result(lane);
            });
            next += done;
            // Where a condition keeps changing, most of a long run would be begun in vain.
            if (!gpu_build) width = lesser(lanes, 2 * done + 8);
        }
    }
};

Strided strided_values(const Field<double>& field, int box) {
    const detail::Views<const double> views = field.views(0);
    const detail::Slot& slot = field.storage().slots()[box];
    const Strided stored{views.array + slot.start * views.start_scale, {1, slot.stride_y, slot.stride_z}};
    return {stored.at(field.valid_points(box).lo - slot.box.lo), stored.strides};
}

template <class T>
struct StoreMean {
    Index nodal;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to, View<const T> from) const {
        to(i, j, k) = detail::cell_mean(from, {i, j, k}, nodal);
    }
};

void require_one_component(const FieldBase& field) {
    if (field.components() != 1)
        detail::fail("field '{}' has {} components, and a formula takes or sets one; give a subfield", field.name(),
                     field.components());
}

// `argument` itself if it has doubles at the points of `target`, and otherwise a new field in `made`.
const Field<double>& at_points_of(const Field<double>& target, const FieldBase& argument,
                                  std::list<Field<double>>& made) {
    require_one_component(argument);
    const bool is_alike = argument.centring() == target.centring();
    if (is_alike && argument.type() == target.type()) return static_cast<const Field<double>&>(argument);
    if (!is_alike && target.centring() != Centring::cell())
        detail::fail(
            "a formula cannot set field '{}' from field '{}', which has another centring; only cells take means",
            target.name(), argument.name());
    Field<double>& values = made.emplace_back(
        target.layout(), FieldSpec{.name = argument.name(), .centring = target.centring()}, Unwritten{});
    detail::visit_field(argument, [&]<class T>(const Field<T>& typed) {
        for_each_cell("formula's argument", writes(values), reads(typed),
                      StoreMean<T>{argument.centring().nodal - target.centring().nodal});
    });
    return values;
}

}  // namespace

void fill(Field<double>& field, const Formula& formula, const std::vector<FormulaArgument>& others) {
    require_one_component(field);
    formula.require_variables(3 + others.size(), "a fill, with the three coordinates,");
    std::list<Field<double>> converted;
    std::vector<const Field<double>*> fields;
    std::vector<double> numbers;
    std::vector<detail::Access> accesses{writes(field)};
    for (const FormulaArgument& argument : others) {
        fields.push_back(argument.field != nullptr ? &at_points_of(field, *argument.field, converted) : nullptr);
        numbers.push_back(argument.number);
        if (fields.back() != nullptr) accesses.push_back(reads(*fields.back()));
    }
    const detail::KernelRequest request("formula", accesses);
    field.before_write();

    struct Key : detail::CacheKey<Runs, Centring> {};
    const Runs& runs = field.layout().cached<Key>({field.centring()}, [&] { return Runs::of(field); });
    const DeviceArray<double> device_numbers(field.runtime(), numbers);
    std::vector<Strided> table;
    for (int box = 0; box < field.layout().local_count(); ++box) {
        table.push_back(strided_values(field, box));
        for (int axis = 0; axis < 3; ++axis)
            table.push_back({runs.coordinates.data() + runs.coordinate_starts[3 * box + axis], Index::unit(axis)});
        for (std::size_t n = 0; n < others.size(); ++n)
            table.push_back(fields[n] != nullptr ? strided_values(*fields[n], box)
                                                 : Strided{device_numbers.data() + n, 0});
    }
    const DeviceArray<Strided> device_table(field.runtime(), table);
    detail::launch("formula", runs.work_list, 1,
                   EvaluateRuns{formula.on_device(), device_table.data(), runs.lengths.data(), runs.axis});
    request.mark_written();
}

void fill(Field<double>& field, const Formula& formula) { fill(field, formula, {field.time()}); }

}  // namespace ashlar
