// Wall conditions that a routine on the host gives. The host tabulates them, and the library's own kernels read that.

#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/boundary_function.hpp"
#include "host_views.hpp"

namespace ashlar::c {
namespace {

struct Known {
    WallCondition condition;
    ASHLAR_INLINE WallCondition operator()(Wall /*wall*/) const { return condition; }
};

/// Points of one slot, whose conditions are in the table from `first` on.
struct Sheet {
    Box points;
    int slot;
    std::int64_t first;
};

template <class Body>
struct FromTable {
    Body body;
    const Sheet* sheets;
    const WallCondition* table;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        return [this, sheet = sheets[item]](int i, int j, int k) {
            Body here = body;
            here.metric = detail::per_thread(body.metric);
            here.kernel.condition = table[sheet.first + sheet.points.ordinal({i, j, k})];
            here.bind(sheet.slot, 0)(i, j, k);
        };
    }
};

class HostWall final : public detail::BoundaryFunction {
public:
    HostWall(ashlar_wall_routine routine, void* context) : routine_(routine), context_(context) {}

    using BoundaryFunction::apply;
    void apply(const detail::WallJob& job, const detail::Views<double>& values) const override { fill(job, values); }
    void apply(const detail::WallJob& job, const detail::Views<float>& values) const override { fill(job, values); }

    void tabulate(const detail::WallJob& job, const detail::Views<double>& table) const override {
        run<detail::TabulateCondition<Known>>(
            job, table, [&](const detail::WorkBox& patch) { return patch.item % 6 == job.side.number(); });
    }

private:
    template <class T>
    void fill(const detail::WallJob& job, const detail::Views<T>& values) const {
        const int axis = job.side.axis;
        run<detail::FillByFunction<T, Known>>(job, values, [&](const detail::WorkBox& patch) {
            return job.side.is_high == (patch.box.lo[axis] >= job.geometry.domain().lo[axis]);
        });
    }

    [[nodiscard]] WallCondition ask(const detail::WallJob& job, Index point) const {
        const Point near = job.geometry.host_position(point, job.spec.centring);
        ashlar_wall wall{
            job.side.number(), job.spec.boundaries.first_component() + job.component, job.time, {}, 0, 0, 0, {}, 0};
        store(detail::wall_at(job.geometry, near, job.side, job.component, job.time).position, wall.position);
        call_routine(routine_, context_, &wall);
        return Boundary(robin(wall.a, wall.b, wall.value)).condition;
    }

    template <class Body, class T, class IsOnSide>
    void run(const detail::WallJob& job, const detail::Views<T>& values, const IsOnSide& is_on_side) const {
        const Runtime& runtime = job.work_list.runtime();
        std::vector<Sheet> sheets;
        std::vector<detail::WorkBox> work;
        std::vector<WallCondition> conditions;
        for (const detail::WorkBox& patch : work_of(job.work_list)) {
            if (!is_on_side(patch)) continue;
            work.push_back({patch.box, int(sheets.size())});
            sheets.push_back({patch.box, patch.item, std::ssize(conditions)});
            for_each_point(patch.box, [&](Index point) { conditions.push_back(ask(job, point)); });
        }
        const DeviceArray<Sheet> device_sheets(runtime, sheets);
        const DeviceArray<WallCondition> table(runtime, conditions);
        const Body body{{},          values,        job.geometry, job.spec.centring,
                        job.side,    job.component, job.time,     job.spec.boundaries.first_component(),
                        job.metric()};
        detail::launch("varying wall", detail::WorkList(runtime, work), 1,
                       FromTable<Body>{body, device_sheets.data(), table.data()});
    }

    ashlar_wall_routine routine_;
    void* context_;
};

}  // namespace

Boundary varying_wall(ashlar_wall_routine routine, void* context) {
    return {Boundary::Kind::varying, {}, std::make_shared<HostWall>(routine, context)};
}

}  // namespace ashlar::c
