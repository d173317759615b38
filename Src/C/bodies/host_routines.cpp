#include "bodies/host_routines.hpp"

#include "ashlar/bodies/scheme/merging.hpp"
#include "ashlar/bodies/shapes/implicit_shape.hpp"
#include "ashlar/formula/formula.hpp"
#include "ashlar/mesh/exchange/body_function.hpp"
#include "ashlar/mesh/kernel/point_list.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "host_views.hpp"

namespace ashlar::c {
namespace {

template <class T>
void upload(const Runtime& runtime, T* on_device, const std::vector<T>& items) {
    runtime.device().upload(on_device, items.data(), items.size() * sizeof(T));
}

struct DepthByRoutine {
    ashlar_body_routine routine;
    void* context;
    int* status;

    ASHLAR_INLINE double operator()(Point at) const {
        const double position[] = {at.x, at.y, at.z};
        double depth = 0;
        if (*status == ASHLAR_OK) *status = routine(context, position, &depth);
        return depth;
    }
};

class ShapeByRoutine final : public detail::BodyShape {
public:
    ShapeByRoutine(ashlar_body_routine routine, void* context) : routine_(routine), context_(context) {}

    void classify(const Runtime& runtime, const detail::Frame& frame, const detail::Places& places,
                  std::uint8_t* contents) const override {
        if (places.size() == 0) return;
        const std::vector<Index> firsts = download(runtime, places.firsts, places.box_count);
        detail::Places on_host = places;
        on_host.firsts = firsts.data();
        std::vector<std::uint8_t> found(places.size());
        run(places.size(), detail::ClassifyImplicit<DepthByRoutine>{{}, frame, on_host, found.data()});
        upload(runtime, contents, found);
    }

    void trace(const Runtime& runtime, const detail::Frame& frame, const detail::Rays& rays,
               detail::Hit* hits) const override {
        if (rays.count == 0) return;
        const std::vector<detail::Ray> ways = download(runtime, rays.rays, rays.count);
        detail::Rays on_host = rays;
        on_host.rays = ways.data();
        std::vector<detail::Hit> found = download(runtime, hits, rays.count);
        run(rays.count, detail::TraceImplicit<DepthByRoutine>{{}, frame, on_host, found.data()});
        upload(runtime, hits, found);
    }

private:
    template <class Work>
    void run(std::int64_t count, Work work) const {
        const InRoutine scope;
        int status = ASHLAR_OK;
        work.function = {routine_, context_, &status};
        for (std::int64_t n = 0; n < count && status == ASHLAR_OK; ++n) work(n);
        pass_on(status);
    }

    ashlar_body_routine routine_;
    void* context_;
};

class ConditionByRoutine final : public detail::BodyFunction {
public:
    explicit ConditionByRoutine(const ashlar_boundary& given)
        : given_(given), formula_(given.formula != 0 ? object_of<Formula>({given.formula, "formula"}) : Formula()) {
        if (formula_) formula_.require_variables(4, "a condition, with the three coordinates and the time,");
    }

    void tabulate(const Runtime& runtime, const detail::BodyWalls& on) const override {
        runtime.ranks().together([&] {
            if (on.count == 0) return;
            std::vector<WallCondition> conditions = download(runtime, on.conditions, on.count);
            for (std::size_t n = 0; const BodyWall& wall : download(runtime, on.walls, on.count)) {
                if (wall.body >= 0 && (on.body < 0 || on.body == wall.body)) conditions[n] = ask(wall, on);
                ++n;
            }
            upload(runtime, on.conditions, conditions);
        });
    }

private:
    [[nodiscard]] WallCondition ask(const BodyWall& wall, const detail::BodyWalls& on) const {
        const Point at = wall.position;
        if (formula_) return robin(given_.a, given_.b, formula_.at({at.x, at.y, at.z, on.time}));
        ashlar_wall asked{-1, on.component, on.time, {}, 0, 0, 0, {}, wall.body};
        store(at, asked.position);
        store(wall.normal, asked.normal);
        call_routine(given_.routine, given_.context, &asked);
        return robin(asked.a, asked.b, asked.value);
    }

    ashlar_boundary given_;
    Formula formula_;
};

struct HasWall {
    CutCells cuts;

    ASHLAR_INLINE bool operator()(int /*box*/, Index cell) const { return cuts.is_cut(cell); }
};

struct DescribeFluxWalls {
    const detail::ListedPoint* cells;
    detail::FluxWalls all;
    BodyWall* walls;

    ASHLAR_INLINE void operator()(std::int64_t n) const { walls[n] = all.at(cells[n].item, cells[n].point); }
};

// Between the listed cells of a field, and their rows in a table.
struct MoveRows {
    const detail::ListedPoint* cells;
    detail::Views<const double> from;  // with no slots if they go to the field
    detail::Views<double> to;
    double* table;
    int width;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const auto [cell, box] = cells[n];
        for (int column = 0; column < from.components; ++column) table[n * width + column] = from[box](cell, column);
        for (int column = 0; column < to.components; ++column) to[box](cell, column) = table[n * width + column];
    }
};

}  // namespace

Body body_of_routine(ashlar_body_routine routine, void* context) {
    return Body(std::make_shared<ShapeByRoutine>(routine, context));
}

BodyCondition body_condition_of(const ashlar_boundary& given) {
    if (given.kind != ASHLAR_CONDITION && given.kind != ASHLAR_VARYING)
        refuse("boundaries", "has one on a body that is no condition; give it a, b and a value, or a routine");
    if (given.kind == ASHLAR_CONDITION && given.formula == 0) return robin(given.a, given.b, given.value);
    if (given.formula == 0) required(Named{given.routine, "routine"});
    BodyCondition condition(neumann());
    condition.function = std::make_shared<ConditionByRoutine>(given);
    return condition;
}

void store_wall_fluxes(const ashlar_cut_scheme& scheme, std::span<const Field<double>* const> fields,
                       Field<double>& fluxes) {
    const char* label = "fluxes through the wall";
    const Layout& layout = fluxes.layout();
    const Runtime& runtime = layout.runtime();
    struct Key : detail::CacheKey<DeviceArray<detail::ListedPoint>> {};
    const auto& cells = layout.cached<Key>({}, [&] {
        return detail::list_points(label, detail::points_near_wall(layout, 0), HasWall{layout.cut_cells()});
    });
    const std::int64_t count = std::ssize(cells);
    DeviceArray<BodyWall> walls(runtime, count);
    detail::launch_indices(label, runtime, count,
                           DescribeFluxWalls{cells.data(), detail::FluxWalls::of(layout), walls.data()});

    int width = 0;
    for (const Field<double>* field : fields) width += field->components();
    DeviceArray<double> table(runtime, count * width);
    for (int first = 0; const Field<double>* field : fields) {
        MoveRows rows{cells.data(), field->views(0), {}, table.data() + first, width};
        rows.to.components = 0;
        detail::launch_indices(label, runtime, count, rows);
        first += field->components();
    }

    const std::vector<double> values = table.to_host();
    std::vector<double> found(count * fluxes.components());
    runtime.ranks().together([&] {
        for (std::int64_t n = 0; const BodyWall& wall : walls.to_host()) {
            ashlar_body_wall asked{{},
                                   wall.body,
                                   {},
                                   {},
                                   width,
                                   values.data() + n * width,
                                   fluxes.components(),
                                   found.data() + n * fluxes.components()};
            store(wall.cell, asked.cell);
            store(wall.position, asked.position);
            store(wall.normal, asked.normal);
            call_routine(scheme.wall_routine, scheme.wall_context, &asked);
            ++n;
        }
    });
    DeviceArray<double> results(runtime, found);
    MoveRows rows{cells.data(), {}, fluxes.views(0), results.data(), fluxes.components()};
    rows.from.components = 0;
    detail::launch_indices(label, runtime, count, rows);
}

}  // namespace ashlar::c
