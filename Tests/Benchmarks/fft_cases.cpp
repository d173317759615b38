#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

Layout cube_of(const Setup& setup, bool is_periodic) {
    const int n = setup.n;
    return {setup.runtime, Geometry({.cells = {n, n, n}, .periodic = {is_periodic, is_periodic, is_periodic}}),
            setup.box};
}

// The real and imaginary part of the amplitude (1, 2, 3), times the number of cells.
std::array<double, 2> by_direct_sum(const Field<double>& u, int n) {
    return reduce_sum("mode", reads(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> value) {
        const double angle = -2 * pi * ((i + 2 * j + 3 * k) % n) / n;
        return std::array<double, 2>{value(i, j, k) * std::cos(angle), value(i, j, k) * std::sin(angle)};
    });
}

std::array<double, 2> from_spectrum(const Field<double>& spectrum, int n) {
    const double cells = double(n) * n * n;
    return reduce_sum("mode", reads(spectrum), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> amplitude) {
        const double weight = i == 1 && j == 2 && k == 3 ? cells : 0;
        return std::array<double, 2>{weight * amplitude(i, j, k, 0), weight * amplitude(i, j, k, 1)};
    });
}

constexpr double deviation = 0.06;

// From the middle of the charge, in units of its width.
ASHLAR_INLINE double scaled_distance(Point at) {
    return std::sqrt((square(at.x - 0.51) + square(at.y - 0.52) + square(at.z - 0.53)) / 2) / deviation;
}

}  // namespace

Result fft_case(const Setup& setup) {
    const Layout layout = cube_of(setup, true);
    Field<double> in(layout, {.name = "in"});
    Field<double> out(layout, {.name = "out"});
    set_to_noise(in);
    std::optional<Fft> fft;
    const double set_up = setup.seconds_of([&] { fft.emplace(in); });
    Field<double> spectrum = fft->make_spectrum();

    Result result;
    result.seconds = setup.median_seconds([&] {
        fft->forward(in, spectrum);
        fft->backward(spectrum, out);
    });
    const auto [re, im] = from_spectrum(spectrum, setup.n);
    const auto [direct_re, direct_im] = by_direct_sum(in, setup.n);
    result.check = std::hypot(re, im);
    result.digest = digest(spectrum) + digest(out);
    axpy(out, -1, in);
    result.figures = {{"mode_error", std::hypot(re - direct_re, im - direct_im) / result.check},
                      {"round_trip_error", norm_max(out)},
                      {"plan_seconds", set_up}};
    return result;
}

Result fft_poisson_case(const Setup& setup) {
    const bool is_periodic = setup.cut.wall == "periodic";
    const Layout layout = cube_of(setup, is_periodic);
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = dirichlet(0)});
    Field<double> rhs(layout, {.name = "rhs"});
    set_to_noise(rhs);
    if (is_periodic) rescale(rhs, 1, -sum(rhs) / double(layout.cell_count()));

    Result result;
    DirectSolver solver;
    result.seconds = setup.median_seconds([&] { solver.solve(Poisson{}, u, rhs); });
    result.check = norm_max(u);
    result.digest = digest(u);
    Field<double> rest(layout, {.name = "residual"}, Unwritten{});
    residual(Poisson{}, u, rhs, rest);
    result.figures = {{"residual", norm_max(rest) / norm_max(rhs)}};
    return result;
}

Result open_poisson_case(const Setup& setup) {
    const Layout layout = cube_of(setup, false);
    const Geometry geometry = layout.geometry();
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = Boundary::open()});
    Field<double> rhs(layout, {.name = "rhs"});
    const double root = std::sqrt(2 * pi) * deviation;
    for_each_cell("charge", writes(rhs), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> density) {
        density(i, j, k) = std::exp(-square(scaled_distance(geometry.position(i, j, k)))) / (root * root * root);
    });

    Result result;
    DirectSolver solver;
    const auto solve = [&] { solver.solve(Poisson{}, u, rhs); };
    const double first = setup.seconds_of(solve);
    result.seconds = setup.median_seconds(solve);
    result.check = reduce_max("error", reads(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> found) {
        const double t = scaled_distance(geometry.position(i, j, k));
        return std::abs(found(i, j, k) * -2 * pi * root - std::sqrt(pi) / 2 * std::erf(t) / t);
    });
    result.digest = digest(u);
    result.figures = {{"setup_seconds", first - result.seconds}};
    return result;
}

}  // namespace ashlar::bench
