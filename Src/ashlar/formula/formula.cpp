#include "ashlar/formula/formula.hpp"

#include "ashlar/base/expression/parser.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/device_array.hpp"
#include "ashlar/formula/program/compiler.hpp"
#include "ashlar/formula/program/vocabulary.hpp"

namespace ashlar {

FormulaNames place_and_time(const Geometry& geometry) {
    const Coordinates coordinates = geometry.coordinates();
    const int dimensions = geometry.dimensions();
    FormulaNames names{{"", "", "", "t"}};
    for (int axis = 0; axis < dimensions; ++axis) names.variables[axis] = name_of_axis(coordinates, axis);
    const bool is_spherical = coordinates == Coordinates::spherical;
    if (is_spherical && dimensions > 1) names.definitions["z"] = "r*cos(theta)";
    if (coordinates != Coordinates::cartesian && dimensions > 2) {
        names.definitions["x"] = is_spherical ? "r*sin(theta)*cos(phi)" : "r*cos(phi)";
        names.definitions["y"] = is_spherical ? "r*sin(theta)*sin(phi)" : "r*sin(phi)";
    }
    return names;
}

struct Formula::Compiled {
    Compiled(const Runtime& runtime, std::string_view written, const detail::Expression& expression)
        : text(written),
          variable_count(expression.variable_count),
          on_host(detail::compile(expression)),
          on_device(runtime, on_host) {}

    std::string text;
    int variable_count;
    std::vector<detail::Instruction> on_host;
    DeviceArray<detail::Instruction> on_device;
};

Formula::Formula(const Runtime& runtime, std::string_view text, const FormulaNames& names) {
    const detail::Vocabulary offered = detail::vocabulary_of(names);
    const detail::Definitions no_others;
    try {
        compiled_ = std::make_shared<const Compiled>(runtime, text, detail::Parser(offered, no_others).parse(text));
    } catch (const Error& error) {
        detail::fail("the formula {}: {}", detail::excerpt(text), error.what());
    }
}

Formula::Formula(const Runtime& runtime, const Inputs& inputs, std::string_view key, std::string_view text,
                 const detail::Expression& expression) {
    try {
        compiled_ = std::make_shared<const Compiled>(runtime, text, expression);
    } catch (const Error& error) {
        inputs.refuse(key, error.what());
    }
}

Formula Formula::from_inputs(const Runtime& runtime, Inputs& inputs, std::string_view key, const std::string& fallback,
                             std::string_view meaning, const FormulaNames& names) {
    const std::string text = inputs.get_formula(key, fallback, meaning);
    if (text.empty()) return {};
    return {runtime, inputs, key, text, inputs.parse_formula(key, text, detail::vocabulary_of(names))};
}

const Formula::Compiled& Formula::compiled() const {
    if (!compiled_)
        detail::fail("there is no formula to evaluate; test whether its key was set, or give that a default");
    return *compiled_;
}

std::string Formula::text() const { return compiled_ ? compiled_->text : ""; }

detail::Program Formula::on_host() const {
    return {compiled().on_host.data(), int(compiled().on_host.size()), compiled().variable_count};
}

detail::Program Formula::on_device() const {
    return {compiled().on_device.data(), int(compiled().on_device.size()), compiled().variable_count};
}

void Formula::require_variables(std::size_t count, std::string_view user) const {
    if (count != std::size_t(compiled().variable_count))
        detail::fail("the formula {} has {} variables, and {} gives it {}", detail::excerpt(compiled().text),
                     compiled().variable_count, user, count);
}

Formula::Evaluator Formula::evaluator() const {
    Evaluator evaluator;
    evaluator.program_ = on_device();
    return evaluator;
}

double Formula::at(const std::vector<double>& values) const {
    require_variables(values.size(), "this call");
    return detail::interpret(on_host(), values.data());
}

}  // namespace ashlar
