// Making bodies, and putting them into meshes.

#include "ashlar/bodies/embed.hpp"
#include "ashlar/sim/simulation.hpp"
#include "bodies/host_routines.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

Point point_at(Named<const double*> coordinates) {
    const std::span given = list_of(coordinates, 3);
    return {given[0], given[1], given[2]};
}

template <class Make>
int make_body(const char* function, ashlar_handle* body, const Make& make_it) {
    return guarded(function, [&] {
        ashlar_handle& result = required(NAMED(body));
        result = make<Body>(make_it());
    });
}

}  // namespace

int ashlar_body_sphere(const double centre[3], double radius, ashlar_handle* body) {
    return make_body(__func__, body, [&] { return Body::sphere(point_at(NAMED(centre)), radius); });
}

int ashlar_body_cylinder(const double on_axis[3], const double direction[3], double radius, ashlar_handle* body) {
    return make_body(__func__, body,
                     [&] { return Body::cylinder(point_at(NAMED(on_axis)), point_at(NAMED(direction)), radius); });
}

int ashlar_body_cone(const double apex[3], const double direction[3], double half_angle, ashlar_handle* body) {
    return make_body(__func__, body,
                     [&] { return Body::cone(point_at(NAMED(apex)), point_at(NAMED(direction)), half_angle); });
}

int ashlar_body_box(const double lo[3], const double hi[3], ashlar_handle* body) {
    return make_body(__func__, body, [&] { return Body::box(point_at(NAMED(lo)), point_at(NAMED(hi))); });
}

int ashlar_body_half_space(const double on_plane[3], const double outward_normal[3], ashlar_handle* body) {
    return make_body(__func__, body,
                     [&] { return Body::half_space(point_at(NAMED(on_plane)), point_at(NAMED(outward_normal))); });
}

int ashlar_body_formula(ashlar_handle formula, ashlar_handle* body) {
    return make_body(__func__, body, [&] { return Body::formula(object_of<Formula>(NAMED(formula))); });
}

int ashlar_body_stl(ashlar_handle runtime, const char* path, ashlar_handle* body) {
    return make_body(__func__, body,
                     [&] { return Body::stl(object_of<Runtime>(NAMED(runtime)), text_of(NAMED(path))); });
}

int ashlar_body_where(ashlar_body_routine routine, void* context, ashlar_handle* body) {
    return make_body(__func__, body, [&] { return body_of_routine(&required(NAMED(routine)), context); });
}

int ashlar_body_combine(int how, ashlar_handle first, ashlar_handle second, ashlar_handle* body) {
    return make_body(__func__, body, [&] {
        const auto& a = object_of<Body>(NAMED(first));
        const auto& b = object_of<Body>(NAMED(second));
        if (one_of(NAMED(how), ASHLAR_UNION, ASHLAR_DIFFERENCE) == ASHLAR_UNION) return a | b;
        return how == ASHLAR_INTERSECTION ? a & b : a - b;
    });
}

int ashlar_body_outside(ashlar_handle given, ashlar_handle* body) {
    return make_body(__func__, body, [&] { return ~object_of<Body>(NAMED(given)); });
}

int ashlar_body_moved(ashlar_handle given, const double by[3], ashlar_handle* body) {
    return make_body(__func__, body, [&] { return object_of<Body>(NAMED(given)).moved(point_at(NAMED(by))); });
}

int ashlar_body_rotated(ashlar_handle given, const double on_axis[3], const double direction[3], double angle,
                        ashlar_handle* body) {
    return make_body(__func__, body, [&] {
        return object_of<Body>(NAMED(given)).rotated(point_at(NAMED(on_axis)), point_at(NAMED(direction)), angle);
    });
}

int ashlar_body_scaled(ashlar_handle given, double factor, ashlar_handle* body) {
    return make_body(__func__, body, [&] { return object_of<Body>(NAMED(given)).scaled(factor); });
}

int ashlar_body_numbered(ashlar_handle given, int number, ashlar_handle* body) {
    static_assert(ASHLAR_MOST_BODIES == Body::most_numbers);
    return make_body(__func__, body, [&] { return object_of<Body>(NAMED(given)).numbered(number); });
}

int ashlar_hierarchy_embed(ashlar_handle hierarchy, ashlar_handle body) {
    return guarded(__func__, [&] { embed(object_of<Body>(NAMED(body)), hierarchy_of(NAMED(hierarchy))); });
}

int ashlar_layout_embed(ashlar_handle layout, ashlar_handle body, ashlar_handle* cut) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(cut));
        result = make<Layout>(embed(object_of<Body>(NAMED(body)), layout_of(NAMED(layout))));
    });
}

int ashlar_simulation_allow_bodies(ashlar_handle simulation, ashlar_handle fallback, bool* has_body) {
    return guarded(__func__, [&] {
        bool& result = required(NAMED(has_body));
        const Body otherwise = fallback != 0 ? object_of<Body>(NAMED(fallback)) : Body();
        result = bool(object_of<Simulation>(NAMED(simulation)).allow_bodies(otherwise));
    });
}
