#include "ashlar/amr/margins.hpp"

#include "ashlar/amr/ratio.hpp"
#include "ashlar/device/launch.hpp"
#include "ashlar/mesh/ghost_plan.hpp"

namespace ashlar::detail {
namespace {

template <class T>
struct Set {
    Views<T> field;
    T value;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [u = field[box], component, to = value](int i, int j, int k) { u(i, j, k, component) = to; };
    }
};

}  // namespace

template <FieldValue T>
void set_points(const Sweep& points, Field<T>& field, std::type_identity_t<T> value) {
    launch("set margins", points, field.components(), Set<T>{field.views(field.ghosts()), value});
}

template <FieldValue T>
void set_absent(Field<T>& field, std::type_identity_t<T> value) {
    const Layout& layout = field.layout();
    const Sweep& absent = layout.cached<Sweep>({"absent ghosts", {field.centring().nodal, field.ghosts()}}, [&] {
        std::vector<WorkBox> work = ghost_plan(field).uncovered;
        for (int box = 0; box < layout.local_count(); ++box) {
            std::vector<Box> beyond{field.valid_points(box).grown(field.ghosts())};
            subtract(beyond, layout.geometry().within_walls(beyond.front(), field.centring()));
            for (const Box& piece : beyond) work.push_back({piece, box});
        }
        return std::make_shared<Sweep>(layout.runtime(), work);
    });
    set_points(absent, field, value);
}

template <FieldValue T>
void exchange_ghosts(Field<T>& field) {
    const Views<T> values = field.views(field.ghosts());
    ghost_plan(field).copies.template run<T>("exchange ghosts", {values.read_only()}, values);
    field.mark_written(field.ghosts());
}

const Sweep& outer_points(const FieldBase& field) {
    const Index nodal = field.centring().nodal;
    return field.layout().cached<Sweep>({"outer points", {nodal}}, [&] {
        std::vector<WorkBox> work;
        for (int box = 0; box < field.layout().local_count(); ++box) {
            std::vector<Box> shell{field.valid_points(box)};
            subtract(shell, shell.front().grown(-field.geometry().active() - nodal));
            for (const Box& piece : shell) work.push_back({piece, box});
        }
        return std::make_shared<Sweep>(field.runtime(), work);
    });
}

const Sweep& covered_cells(const Layout& coarse, const Layout& fine) {
    return coarse.cached<Sweep>({"covered cells", {}, &fine}, [&] {
        const Layout& cover = fine.coarsened(ratio_between(coarse.geometry(), fine.geometry()));
        std::vector<WorkBox> work;
        for (int box = 0; box < coarse.local_count(); ++box)
            cover.for_each_overlap(coarse.local_box(box),
                                   [&](int, const Box& part, Index) { work.push_back({part, box}); });
        return std::make_shared<Sweep>(coarse.runtime(), work);
    });
}

std::vector<WorkBox> find_rim_cells(const Layout& layout) {
    Sources around;
    for (int box = 0; box < layout.local_count(); ++box)
        around.find(layout, Centring::cell(), {layout.local_box(box).grown(layout.geometry().active()), box});
    return around.uncovered;
}

std::vector<WorkBox> find_hanging_nodes(const Layout& layout) {
    const Centring nodal{layout.geometry().active()};
    std::vector<WorkBox> hanging;
    for (const auto& [lacking, box] : find_rim_cells(layout)) {
        std::vector<Box> nodes{nodal.points(lacking) & nodal.points(layout.local_box(box))};
        for (auto found = hanging.rbegin(); found != hanging.rend() && found->item == box; ++found)
            subtract(nodes, found->box);
        for (const Box& piece : nodes) hanging.push_back({piece, box});
    }
    return hanging;
}

const Sweep& hanging_nodes(const Layout& layout) {
    return layout.cached<Sweep>({"hanging nodes"},
                                [&] { return std::make_shared<Sweep>(layout.runtime(), find_hanging_nodes(layout)); });
}

#define ASHLAR_INSTANTIATE(T)                             \
    template void set_points(const Sweep&, Field<T>&, T); \
    template void set_absent(Field<T>&, T);               \
    template void exchange_ghosts(Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)

}  // namespace ashlar::detail
