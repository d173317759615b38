#include "ashlar/multigrid/cell/steady_directions.hpp"

#include "ashlar/mesh/for_each.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct TurnVector {
    SteadyDirections directions;
    Metric metric;
    bool back;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> vector) const {
        const auto mix = [&](int other, double aa, double ab, double ba, double bb) {
            const double a = vector(i, j, k, 0);
            const double b = vector(i, j, k, other);
            vector(i, j, k, 0) = float(aa * a + ab * b);
            vector(i, j, k, other) = float(ba * a + bb * b);
        };
        const auto by_phi = [&] {
            const double sine = (back ? -1 : 1) * metric.along(2)(MetricAxis::sine, k);
            const double cosine = metric.along(2)(MetricAxis::cosine, k);
            if (directions.undoes_phi) mix(2, cosine, -sine, sine, cosine);
        };
        const double sine = metric.along(1)(MetricAxis::sine, j);
        const double cosine = metric.along(1)(MetricAxis::cosine, j);
        if (back) by_phi();
        if (directions.undoes_theta) mix(1, sine, cosine, cosine, -sine);  // its own inverse
        if (!back) by_phi();
    }
};

}  // namespace

void SteadyDirections::turn(Field<float>& vector, bool back) const {
    for_each_cell("multigrid: turn vector", updates(vector), TurnVector{*this, vector.layout().metric(), back});
}

}  // namespace ashlar::detail::inline multigrid
