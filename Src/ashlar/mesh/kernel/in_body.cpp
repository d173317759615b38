#include "ashlar/mesh/kernel/in_body.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline mesh {
namespace {

enum class InCutCells : std::uint8_t { keep, multiply, divide };

template <class T>
struct SetInBody {
    CutCells cuts;
    T covered;
    InCutCells rule;
    Views<T> values;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [this, n, u = values[box]](int i, int j, int k) {
            const double fraction = cuts[{i, j, k}].fraction;
            if (fraction == 0)
                u(i, j, k, n) = covered;
            else if (rule != InCutCells::keep)
                u(i, j, k, n) = T(u(i, j, k, n) * (rule == InCutCells::divide ? 1 / fraction : fraction));
        };
    }
};

template <class T>
void pass_over_body(Field<T>& cells, T covered, InCutCells rule) {
    if (!cells.layout().has_body()) return;
    launch("body: set cells", points_in_or_on_body(cells.layout()), cells.components(),
           SetInBody<T>{cells.layout().cut_cells(), covered, rule, cells.views(0)});
    cells.mark_written();
}

}  // namespace

template <class T>
void set_in_body(Field<T>& cells, std::type_identity_t<T> value) {
    pass_over_body<T>(cells, value, InCutCells::keep);
}

void weigh_by_fractions(Field<double>& cells, bool divides) {
    pass_over_body(cells, 0.0, divides ? InCutCells::divide : InCutCells::multiply);
}

template void set_in_body(Field<double>&, double);
template void set_in_body(Field<int>&, int);

}  // namespace ashlar::detail::inline mesh
