#include "ashlar/mesh/arithmetic.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar {

namespace {

template <class T>
struct Affine {
    static constexpr detail::LaunchHints hints{.covers_whole_boxes = true};

    detail::Views<T> values;
    T factor;
    T constant;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [x = values[box], n, a = factor, b = constant](int i, int j, int k) {
            x(i, j, k, n) = a * x(i, j, k, n) + b;
        };
    }
};

template <class T, bool Divides>
struct Pointwise {
    static constexpr detail::LaunchHints hints{.covers_whole_boxes = true};

    detail::Views<T> results;
    detail::Views<const T> xs;
    detail::Views<const T> ys;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [result = results[box], x = xs[box], y = ys[box], n, m = lesser(n, ys.components - 1)](int i, int j,
                                                                                                      int k) {
            result(i, j, k, n) = Divides ? x(i, j, k, n) / y(i, j, k, m) : x(i, j, k, n) * y(i, j, k, m);
        };
    }
};

void require_operand(const char* action, const FieldBase& result, const FieldBase& operand,
                     bool may_be_single = false) {
    if (operand.centring() != result.centring() ||
        (operand.components() != result.components() && !(may_be_single && operand.components() == 1)))
        detail::fail("'{}' cannot set field '{}' from '{}': they differ in centring or in their number of components",
                     action, result.name(), operand.name());
    result.require_aligned_with(operand, action);
}

template <bool Divides, class T>
void set_pointwise(const char* label, Field<T>& result, const Field<T>& x, const Field<T>& y) {
    require_operand(label, result, x);
    require_operand(label, result, y, true);
    const detail::KernelRequest request(label, writes(result), reads(x), reads(y));
    detail::launch(label, request.points(), result.components(),
                   Pointwise<T, Divides>{result.views(0), x.views(0), y.views(0)});
    request.mark_written();
}

}  // namespace

template <std::floating_point T>
void linear_combination(Field<T>& result, double a, const Field<T>& x, double b, const Field<T>& y) {
    const char* label = "linear combination";
    require_operand(label, result, x);
    require_operand(label, result, y);
    detail::combine(label, result, a, x, b, y);
}

template <std::floating_point T>
void rescale(Field<T>& x, double factor, double constant) {
    const detail::KernelRequest request("rescale", updates(x));
    detail::launch("rescale", request.points(), x.components(), Affine<T>{x.views(0), T(factor), T(constant)});
    request.mark_written();
}

template <std::floating_point T>
void multiply(Field<T>& result, const Field<T>& x, const Field<T>& y) {
    set_pointwise<false>("multiply", result, x, y);
}

template <std::floating_point T>
void divide(Field<T>& result, const Field<T>& x, const Field<T>& y) {
    set_pointwise<true>("divide", result, x, y);
}

#define ASHLAR_INSTANTIATE(T)                                                                      \
    template void linear_combination(Field<T>&, double, const Field<T>&, double, const Field<T>&); \
    template void rescale(Field<T>&, double, double);                                              \
    template void multiply(Field<T>&, const Field<T>&, const Field<T>&);                           \
    template void divide(Field<T>&, const Field<T>&, const Field<T>&);
ASHLAR_INSTANTIATE(double)
ASHLAR_INSTANTIATE(float)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
