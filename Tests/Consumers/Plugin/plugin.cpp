#include <cstdio>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// A `distance` above 1 is a mistake that only a checked build finds.
void sum_neighbours(const Runtime& runtime, Inputs& inputs) {
    const int distance = inputs.get("distance", 1, "how far the kernel reads");
    Field<double> u(Layout(runtime, Geometry({.cells = {8, 8}, .periodic = {true, true}})), {.name = "u", .ghosts = 2});
    fill(u, 2);
    const double total =
        reduce_sum("neighbours", fills(u, Reach{1}),
                   [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v) { return v(i + distance, j, k); });
    std::printf("total: %g\n", total);
}

int run_plugin(int argc, char** argv) { return ashlar::run(argc, argv, sum_neighbours); }
