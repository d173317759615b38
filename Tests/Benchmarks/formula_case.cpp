#include <ashlar/ashlar.hpp>

#include "cases.hpp"

namespace ashlar::bench {
namespace {

struct Polynomial {
    static constexpr const char* text = "1 + x*(2 + y*(3 + z)) - x*y*z";
    ASHLAR_INLINE double operator()(double x, double y, double z) const {
        return 1 + x * (2 + y * (3 + z)) - x * y * z;
    }
};

struct Bump {
    static constexpr const char* text = "1 + exp(-((x-0.5)^2 + (y-0.75)^2 + (z-0.5)^2)/0.01)";
    ASHLAR_INLINE double operator()(double x, double y, double z) const {
        return 1 + std::exp(-(square(x - 0.5) + square(y - 0.75) + square(z - 0.5)) / 0.01);
    }
};

struct Branch {
    static constexpr const char* text = "if(x*x + y*y + z*z < 1, sin(2*pi*(x + y))*cos(2*pi*(x - z)), sqrt(x*y) + z)";
    ASHLAR_INLINE double operator()(double x, double y, double z) const {
        return x * x + y * y + z * z < 1 ? std::sin(2 * pi * (x + y)) * std::cos(2 * pi * (x - z))
                                         : std::sqrt(x * y) + z;
    }
};

template <class Function>
struct AtCentres {
    Function function;
    double width;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> u) const {
        u(i, j, k) = function((i + 0.5) * width, (j + 0.5) * width, (k + 0.5) * width);
    }
};

template <class Function>
double seconds_by_kernel(const Setup& setup, Field<double>& field, const Function& function) {
    return setup.median_seconds(
        [&] { for_each_cell("at centres", writes(field), AtCentres<Function>{function, 1.0 / setup.n}); });
}

template <class Compiled>
Result time_formula(const Setup& setup) {
    Hierarchy hierarchy(setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}}), {.max_box = setup.box});
    hierarchy.build({});
    Field<double> u(hierarchy[0].layout, {.name = "u"});
    Field<double> other(hierarchy[0].layout, {.name = "other"});
    const Formula formula(setup.runtime, Compiled::text, {{"x", "y", "z"}});

    Result result{.seconds = setup.median_seconds([&] { fill(u, formula, {}); })};
    result.check = sum(u) / std::pow(setup.n, 3);
    result.digest = digest(u);
    const double in_kernel = seconds_by_kernel(setup, other, formula.evaluator());
    const double compiled = seconds_by_kernel(setup, other, Compiled{});
    axpy(other, -1, u);
    result.formula = {compiled, in_kernel, norm_max(other)};
    return result;
}

}  // namespace

Result formula_case(const Setup& setup) {
    return setup.pattern == "polynomial" ? time_formula<Polynomial>(setup)
           : setup.pattern == "bump"     ? time_formula<Bump>(setup)
                                         : time_formula<Branch>(setup);
}

}  // namespace ashlar::bench
