// The heat equation by CVODE's BDF method and GMRES, from two sine waves whose decay on the mesh is known exactly.

#include <cinttypes>
#include <cstdio>
#include <numbers>

#include <cvode/cvode.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "field_vector.hpp"

using namespace ashlar;

constexpr int cells = 32;

void require(int status) {
    if (status < 0) throw Error("SUNDIALS returned " + std::to_string(status));
}

Field<double> waves_at(const Layout& layout, double time) {
    Field<double> u(layout, {.name = "u", .ghosts = 1});
    for_each_cell("waves", writes(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
        const auto wave = [=](int number, int cell) {
            const double half_angle = std::numbers::pi * number / cells;
            const double root_of_rate = 2 * cells * std::sin(half_angle);
            return std::exp(-root_of_rate * root_of_rate * time) * std::sin(half_angle * (2 * cell + 1));
        };
        v(i, j, k) = wave(1, i) + wave(2, i) * wave(3, j);
    });
    return u;
}

int laplacian(double /*time*/, N_Vector u, N_Vector rate, void* /*data*/) {
    for_each_cell("laplacian", fills(field_of(u), Reach{1}), writes(field_of(rate)),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> v, View<double> r) {
                      r(i, j, k) = cells * cells *
                                   (v(i - 1, j, k) + v(i + 1, j, k) + v(i, j - 1, k) + v(i, j + 1, k) - 4 * v(i, j, k));
                  });
    return 0;
}

void integrate(const Runtime& runtime, Inputs& inputs) {
    const int box = inputs.get("box", cells, "the longest edge of a box");
    const Layout layout(runtime, Geometry({.cells = {cells, cells}, .periodic = {true, true}}), box);

    SUNContext context = nullptr;
    require(SUNContext_Create(SUN_COMM_NULL, &context));
    N_Vector u = make_vector(context, waves_at(layout, 0));
    void* cvode = CVodeCreate(CV_BDF, context);
    SUNLinearSolver gmres = SUNLinSol_SPGMR(u, SUN_PREC_NONE, 0, context);
    require(CVodeInit(cvode, laplacian, 0, u));
    require(CVodeSStolerances(cvode, 1e-8, 1e-10));
    require(CVodeSetLinearSolver(cvode, gmres, nullptr));
    double reached = 0;
    require(CVode(cvode, 0.01, u, &reached, CV_NORMAL));

    Field<double> error = waves_at(layout, reached);
    axpy(error, -1, field_of(u));
    const double largest = norm_max(error);
    const std::uint64_t hash = digest(field_of(u));
    if (runtime.ranks().rank() == 0) std::printf("time %g error %g digest %016" PRIx64 "\n", reached, largest, hash);

    CVodeFree(&cvode);
    SUNLinSolFree(gmres);
    N_VDestroy(u);
    SUNContext_Free(&context);
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, integrate); }
