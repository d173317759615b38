#include "ashlar/amr/integral.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/cell_mean.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar {
namespace {

template <class T>
struct CellMean {
    Index nodal;
    int component;

    ASHLAR_INLINE double operator()(int i, int j, int k, Point /*centre*/, View<const T> u) const {
        return detail::cell_mean(u, {i, j, k}, nodal, component);
    }
};

struct StoreOpenFraction {
    CutCells cuts;
    Point widths;
    detail::Views<double> open;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, to = open[box]](int i, int j, int k) {
            const CutCell& cut = cuts[{i, j, k}];
            to(i, j, k) = cut.fraction;
            for (int axis = 0; axis < 3; ++axis) to(i, j, k, 1 + axis) = cut.centroid[axis] * widths[axis];
        };
    }
};

}  // namespace

Field<double> detail::amr::open_fractions(const Hierarchy& hierarchy, int level) {
    const Layout& layout = hierarchy[level].layout;
    Field<double> open(layout, {.name = "uncovered", .components = layout.has_body() ? 4 : 1}, Unwritten{});
    if (layout.has_body()) fill(open, 0);
    fill(open.subfield(0), 1);
    if (layout.has_body())
        launch("find the fluid", points_in_or_on_body(layout), 1,
               StoreOpenFraction{layout.cut_cells(), CutPlaces::of(layout).widths, open.views(0)});
    if (level + 1 < hierarchy.level_count()) set_points(covered_cells(layout, hierarchy[level + 1].layout), open, 0);
    return open;
}

Field<int> uncovered_cells(const Hierarchy& hierarchy, int level) {
    Field<int> is_open(hierarchy[level].layout, {.name = "uncovered"}, Unwritten{});
    fill(is_open, 1);
    if (level + 1 < hierarchy.level_count())
        detail::set_points(detail::covered_cells(is_open.layout(), hierarchy[level + 1].layout), is_open, 0);
    return is_open;
}

template <FieldValue T>
double integral(const AmrField<T>& field, int component) {
    field[0].require_component(component);
    return integral("integral", field, CellMean<T>{field[0].centring().nodal, component});
}

#define ASHLAR_INSTANTIATE(T) template double integral(const AmrField<T>&, int);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
