#include <ashlar/ashlar.hpp>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

Layout periodic_cube(const Setup& setup) {
    return {setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}, .periodic = {true, true, true}}), setup.box};
}

Field<double> noise(const Layout& layout, const FieldSpec& spec) {
    Field<double> field(layout, spec);
    set_to_noise(field);
    return field;
}

void heat_step(Field<double>& from, Field<double>& to) {
    fill_ghosts(from);
    for_each_cell("heat", reads(from, Reach{1}), writes(to),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) {
                      v(i, j, k) =
                          u(i, j, k) + 0.125 * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                                                u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k));
                  });
}

// Several calls between two waits, as in a time loop.
double seconds_per_call(const Setup& setup, int calls, const std::function<void()>& call) {
    return setup.median_seconds([&] {
        for (int n = 0; n < calls; ++n) call();
    }) / calls;
}

}  // namespace

Result copy_case(const Setup& setup) {
    const Layout layout = periodic_cube(setup);
    const Field<double> from = noise(layout, {.name = "from"});
    Field<double> to(layout, {.name = "to"});
    const double seconds = seconds_per_call(setup, 10, [&] { copy(from, to); });
    return {.seconds = seconds, .check = sum(to), .digest = digest(to)};
}

Result heat_case(const Setup& setup) {
    const Layout layout = periodic_cube(setup);
    Field<double> u = noise(layout, {.name = "u", .ghosts = 1});
    Field<double> v(layout, {.name = "v", .ghosts = 1});
    const auto two_steps = [&] {
        heat_step(u, v);
        heat_step(v, u);
    };
    for (int pair = 0; pair < 10; ++pair) two_steps();
    Result result{.check = norm_max(u), .digest = digest(u)};
    result.seconds = seconds_per_call(setup, 10, two_steps) / 2;
    return result;
}

Result halo_case(const Setup& setup) {
    Field<double> u = noise(periodic_cube(setup), {.name = "u", .components = 5, .ghosts = 2});
    const double seconds = seconds_per_call(setup, 10, [&] { fill_ghosts(u); });
    const double total = reduce_sum("sum with ghosts", with_ghosts(u), reads(u),
                                    [] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) { return v(i, j, k); });
    return {.seconds = seconds, .check = total, .digest = digest(u)};
}

Result sum_case(const Setup& setup) {
    const Field<double> u = noise(periodic_cube(setup), {.name = "u"});
    double total = 0;
    const double seconds = seconds_per_call(setup, 10, [&] { total = sum(u); });
    return {.seconds = seconds, .check = total, .digest = digest(u)};
}

}  // namespace ashlar::bench
