#include "ashlar/amr/integral.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/cell_mean.hpp"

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

}  // namespace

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
