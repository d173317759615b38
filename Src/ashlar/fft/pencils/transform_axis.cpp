#include "ashlar/fft/pencils/transform_axis.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"

namespace ashlar::detail::inline fft {
namespace {

// Half of the period along an open axis must hold a heat kernel that is wide enough to be smooth: see heat_kernels.cpp.
constexpr int least_half_period = 36;

// The libraries are fastest for lengths that have only small factors.
int quick_length_from(int least) {
    for (int length = least;; ++length) {
        int rest = length;
        for (const int factor : {2, 3, 5, 7})
            while (rest % factor == 0) rest /= factor;
        if (rest == 1) return length;
    }
}

}  // namespace

Ends ends_of(const Geometry& geometry, const Boundaries& walls, int component, const std::string& field,
             const char* user, bool may_be_open) {
    Ends ends{};
    for (const Side side : walls_of(geometry)) {
        const Boundary& wall = walls.at(side, component);
        const bool is_condition = wall.kind == Boundary::Kind::condition;
        End& end = ends[side.number()];
        if (is_condition && wall.condition.b == 0) end = End::odd;
        if ((is_condition && wall.condition.a == 0) || wall.kind == Boundary::Kind::constant) end = End::even;
        if (wall.kind == Boundary::Kind::open && may_be_open) end = End::open;
        if (end == End::periodic)
            fail(
                "field '{}' has a boundary on its {} side, for component {}, that {} cannot use; give it {} there, "
                "or make the axis periodic",
                field, name_of(side), numbered(component), user,
                may_be_open ? "dirichlet(), neumann() or Boundary::open()" : "dirichlet() or neumann()");
    }
    return ends;
}

TransformAxis TransformAxis::between(End low, End high, int points) {
    if (low == End::periodic) return untouched(points);
    if (low == End::open && high == End::open)
        return {.points = points, .length = 2 * quick_length_from(greater(points, least_half_period)), .is_open = true};
    const End wall = low == End::open ? high : low;
    const Basis basis = wall == End::odd ? Basis::sines : Basis::cosines;
    if (low != End::open && high != End::open)
        return {
            .points = points, .length = low == high ? points : 2 * points, .basis = basis, .is_mirrored = low != high};
    // A point is up to twice the domain's width from the image of another.
    const int length = quick_length_from(greater(2 * points, least_half_period));
    return {.points = points,
            .length = length,
            .offset = low == End::open ? length - points : 0,
            .basis = basis,
            .is_open = true};
}

std::vector<TransformAxis::From> TransformAxis::points_by_place() const {
    std::vector<From> found(length);
    for (int place = 0; place < length; ++place) {
        const int n = !has_walls() ? place : 2 * place < length ? 2 * place : 2 * (length - place) - 1;
        const bool is_image = is_mirrored && n >= points;
        const int point = is_image ? length - 1 - n : n - offset;
        const bool is_turned = basis == Basis::sines ? n % 2 == 1 : is_image;
        if (point >= 0 && point < points) found[place] = {point, is_turned ? -1.0F : 1.0F};
    }
    return found;
}

std::vector<TransformAxis::From> TransformAxis::places_by_point() const {
    std::vector<From> found(points);
    for (int point = 0; point < points; ++point) {
        const int n = point + offset;
        found[point] = {!has_walls() ? n
                        : n % 2 == 0 ? n / 2
                                     : length - 1 - n / 2,
                        basis == Basis::sines && n % 2 == 1 ? -1.0F : 1.0F};
    }
    return found;
}

TransformAxes axes_between(const Ends& ends, const Geometry& geometry) {
    const auto along = [&](int axis) {
        return TransformAxis::between(ends[Side::low(axis).number()], ends[Side::high(axis).number()],
                                      geometry.domain().extent()[axis]);
    };
    return {along(0), along(1), along(2)};
}

}  // namespace ashlar::detail::inline fft
