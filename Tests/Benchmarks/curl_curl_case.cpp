#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

// Noise, but zero along the walls.
struct EdgeNoise {
    int n;

    ASHLAR_INLINE bool is_on_wall(Index edge, int d) const {
        return edge[(d + 1) % 3] % n == 0 || edge[(d + 2) % 3] % n == 0;
    }
    ASHLAR_INLINE double operator()(Index edge, int d) const {
        return is_on_wall(edge, d) ? 0 : noise(3 * Box{0, n}.ordinal(edge) + d) - 0.5;
    }
    ASHLAR_INLINE double loop(Index corner, int d, int e) const {
        return (*this)(corner, d) + (*this)(corner + Index::unit(d), e) - (*this)(corner + Index::unit(e), d) -
               (*this)(corner, e);
    }
};

void set_source(Field<double>& rhs, int d, EdgeNoise exact, double beta) {
    for_each_cell("source", writes(rhs), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f) {
        const Index edge(i, j, k);
        double value = beta * exact(edge, d);
        for (int turn = 1; turn < 3 && !exact.is_on_wall(edge, d); ++turn) {
            const int e = (d + turn) % 3;
            value += (exact.loop(edge, d, e) - exact.loop(edge - Index::unit(e), d, e)) * exact.n * exact.n;
        }
        f(edge) = value;
    });
}

double error_of(const Field<double>& field, int d, EdgeNoise exact) {
    return reduce_max("error", reads(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> found) {
        return std::abs(found(i, j, k) - exact({i, j, k}, d));
    });
}

}  // namespace

Result curl_curl_case(const Setup& setup) {
    const Layout layout(setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}}), setup.box);
    const auto on_edges = [&](const char* name) {
        const auto along = [&](int d) {
            return Field<double>(layout, {.name = name, .centring = Centring::edge(d), .boundaries = dirichlet(0)});
        };
        return EdgeVector{along(0), along(1), along(2)};
    };
    EdgeVector field = on_edges("e");
    EdgeVector rhs = on_edges("rhs");
    for (int d = 0; d < 3; ++d) set_source(rhs[d], d, {setup.n}, setup.beta);

    Result result;
    Solver solver;
    result.seconds = setup.median_seconds([&] {
        for (Field<double>& part : field) fill(part, 0);
        result.iterations = solver.solve(CurlCurl{.beta = setup.beta}, field, rhs, {.tolerance = 1e-10}).iterations;
    });
    for (int d = 0; d < 3; ++d) {
        result.check = std::max(result.check, error_of(field[d], d, {setup.n}));
        result.digest += digest(field[d], d);
    }
    return result;
}

}  // namespace ashlar::bench
