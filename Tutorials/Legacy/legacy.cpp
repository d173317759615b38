// A C++ program calls an unported Fortran routine on each box, on any backend.

#include <cstdio>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// An Index is three ints, which Fortran takes as an array.
extern "C" void relax(const Index& lo, const Index& hi, const double* u, const Index& u_lo, const Index& u_hi,
                      double* v, const Index& v_lo, const Index& v_hi);

void legacy(const Runtime& runtime, Inputs& inputs) {
    const int n = inputs.get("legacy.n", 64, "cells along each side", at_least(1));
    const int sweeps = inputs.get("legacy.sweeps", 100, "of Jacobi's method", at_least(0));
    const int max_box = inputs.get("mesh.max_box", 32, "largest box edge", at_least(1));
    inputs.finish();

    const Geometry geometry({.cells = {n, n}});
    const Layout layout(runtime, geometry, max_box);
    Field<double> u(layout, {.name = "u", .ghosts = 1, .boundaries = dirichlet()});
    Field<double> next(layout, u.spec());
    const auto wave = [=] ASHLAR_KERNEL(int i, int j) {
        return std::sin(pi * geometry.coordinate(0, i)) * std::sin(pi * geometry.coordinate(1, j));
    };
    for_each_cell("wave", writes(u),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) { v(i, j, k) = wave(i, j); });

    for (int sweep = 0; sweep < sweeps; ++sweep) {
        fill_ghosts(u);
        for_each_host_box("relax", reads(u, Reach{1}), writes(next),
                          [](const Box& box, HostArray<const double> from, HostArray<double> to) {
                              relax(box.lo, box.hi, from.data, from.points.lo, from.points.hi, to.data, to.points.lo,
                                    to.points.hi);
                          });
        std::swap(u, next);
    }

    // The wave is an eigenvector of the sweep.
    const double decay = std::pow(std::cos(pi / n), sweeps);
    const double error = reduce_max("error", reads(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) {
        return std::abs(v(i, j, k) - decay * wave(i, j));
    });
    if (runtime.ranks().is_root()) std::printf("amplitude %.6f, largest error %.2e\n", decay, error);
    if (error > 1e-12) throw Error("the result is wrong");
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, legacy); }
