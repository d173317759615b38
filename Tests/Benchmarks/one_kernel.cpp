// A user's file with one kernel. How long it takes to compile is a benchmark.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

void diffuse(Field<double>& before, Field<double>& after, double rate) {
    fill_ghosts(before);
    for_each_cell("diffuse", reads(before, Reach{1}), writes(after),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) {
                      v(i, j, k) = u(i, j, k) + rate * (u(i - 1, j, k) + u(i + 1, j, k) - 2 * u(i, j, k));
                  });
}
