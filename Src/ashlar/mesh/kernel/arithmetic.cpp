#include "ashlar/mesh/kernel/arithmetic.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar::detail::inline mesh {

namespace {

template <class T>
struct SetValue {
    Views<T> field;
    T value;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [u = field[box], component, to = value](int i, int j, int k) { u(i, j, k, component) = to; };
    }
};

template <class T>
struct CopyValues {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const T> from;
    Views<T> to;
    ComponentMap components;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [source = from[box], target = to[box], m = components.first_from + layer,
                n = components.first_to + layer](int i, int j, int k) { target(i, j, k, n) = source(i, j, k, m); };
    }
};

template <class T, class U>
struct Combination {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<T> results;
    Views<const T> xs;
    Views<const U> ys;
    T x_factor;
    T y_factor;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [result = results[box], x = xs[box], y = ys[box], a = x_factor, b = y_factor, n = layer](
                   int i, int j, int k) { result(i, j, k, n) = a * x(i, j, k, n) + b * y(i, j, k, n); };
    }
};

}  // namespace

template <FieldValue T, class List>
void set_points(const List& points, Field<T>& field, std::type_identity_t<T> value, const char* label) {
    launch(label, points, field.components(), SetValue<T>{field.views(field.ghosts()), value});
}

template <std::floating_point T, class List>
void copy_points(const char* label, const List& points, const Views<const T>& from, const Views<T>& to,
                 ComponentMap components) {
    launch(label, points, components.count, CopyValues<T>{from, to, components});
}

template <std::floating_point T, std::floating_point U>
void combine(const char* label, Field<T>& result, double a, const Field<T>& x, double b, const Field<U>& y) {
    const KernelRequest request(label, writes(result), reads(x), reads(y));
    launch(label, request.points(), y.components(),
           Combination<T, U>{result.views(0), x.views(0), y.views(0), T(a), T(b)});
    request.mark_written();
}

#define ASHLAR_INSTANTIATE(T)                                             \
    template void set_points(const WorkList&, Field<T>&, T, const char*); \
    template void set_points(const PackedWorkList&, Field<T>&, T, const char*);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

template void copy_points(const char*, const WorkList&, const Views<const double>&, const Views<double>&, ComponentMap);
template void copy_points(const char*, const PackedWorkList&, const Views<const double>&, const Views<double>&,
                          ComponentMap);
template void copy_points(const char*, const WorkList&, const Views<const float>&, const Views<float>&, ComponentMap);
template void copy_points(const char*, const PackedWorkList&, const Views<const float>&, const Views<float>&,
                          ComponentMap);
template void combine(const char*, Field<double>&, double, const Field<double>&, double, const Field<double>&);
template void combine(const char*, Field<double>&, double, const Field<double>&, double, const Field<float>&);
template void combine(const char*, Field<float>&, double, const Field<float>&, double, const Field<float>&);

}  // namespace ashlar::detail::inline mesh
