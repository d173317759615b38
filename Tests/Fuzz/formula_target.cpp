#include <stdexcept>

#include "Fuzz/targets.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/formula/fill.hpp"

namespace ashlar::test {
namespace {

// The two interpreters must agree, whatever the parser lets through.
void evaluate_both_ways(const Layout& layout, const std::string& bytes) {
    const std::size_t end = std::min(bytes.find('\0'), bytes.size());
    Inputs inputs(detail::CommandLine{"program", "", {"f=" + bytes.substr(0, end)}},
                  bytes.substr(std::min(end + 1, bytes.size())), {}, mock_file);
    const Formula formula = Formula::from_inputs(layout.runtime(), inputs, "f", "0", "", {{"x", "y", "z"}});
    static_cast<void>(inputs.get_list<int>("n", {}, ""));
    if (gpu_build) return;  // its functions are not the host's to the last bit

    Field<double> u(layout, {.name = "u"});
    fill(u, formula, {});
    for (int box = 0; box < layout.local_count(); ++box) {
        const HostBox<double> values = u.to_host(box);
        for_each_point(layout.local_box(box), [&](Index cell) {
            const Point at = layout.geometry().host_position(cell);
            const double alone = formula.at({at.x, at.y, at.z});
            if (alone != values(cell) && !(std::isnan(alone) && std::isnan(values(cell))))
                throw std::logic_error("the interpreters disagree on " + formula.text());
        });
    }
}

}  // namespace

FuzzTarget formula_target(const Runtime& runtime, const std::string& /*folder*/) {
    using namespace std::string_literals;
    const Layout layout(runtime, Geometry({.cells = {5, 2}, .lo = {-1, 0}}), 8);
    return {
        {"1 + x*(2 + y*(3 + z)) - x*y*z",
         "if(x*x + y^2 < 1 and not x == 0.5, sin(2*pi*(x + y))/cos(x), max(x, y, 1.d-3)**-2)",
         "a*r - mod(x, 3) >= atan2(y, r) || exp(-x) != 1\0define.a = 2 * pi\ndefine.r = sqrt(x^2 + a)\nn = 2^4 (1 - 3)"s},
        [layout](const std::string& bytes) { evaluate_both_ways(layout, bytes); }};
}

}  // namespace ashlar::test
