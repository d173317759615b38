#include "ashlar/base/expression/expression.hpp"

#include <algorithm>
#include <cfenv>
#include <span>

namespace ashlar::detail::inline base {
namespace {

// With traps suspended, because the side of an `if` that is never taken may well divide by zero.
double folded(Operation operation, double a, double b) {
    std::fenv_t traps{};
    std::feholdexcept(&traps);
    const volatile double operand = a;  // volatile keeps the arithmetic between the two calls
    const volatile double result = result_of(operation, operand, b);
    std::fesetenv(&traps);
    return result;
}

}  // namespace

int Expression::append(const Node& node) {
    nodes_.push_back(node);
    return node_count() - 1;
}

int Expression::add_constant(double value) { return append({.constant = value}); }

int Expression::add_variable(int number) { return append({.operation = Operation::variable, .variable = number}); }

int Expression::add(Operation operation, std::array<int, 3> operands) {
    const auto is_constant = [&](int number) { return nodes_[number].operation == Operation::constant; };
    const auto constant = [&](int place) { return nodes_[operands[place]].constant; };
    const std::span used = std::span(operands).first(operand_count(operation));

    if (operation == Operation::choose && is_constant(operands[0])) return operands[constant(0) != 0 ? 1 : 2];
    if (operation == Operation::power && is_constant(operands[1])) {
        const double exponent = constant(1);
        if (exponent == 2 || exponent == 3) return add(exponent == 2 ? Operation::square : Operation::cube, operands);
        if (exponent == 4) return add(Operation::square, {add(Operation::square, operands)});
    }
    const auto is_variable = [&](int place) { return nodes_[operands[place]].operation == Operation::variable; };
    if (operation == Operation::multiply && is_variable(0) && is_variable(1) &&
        nodes_[operands[0]].variable == nodes_[operands[1]].variable)
        return add(Operation::square, operands);
    if (std::ranges::all_of(used, is_constant)) return add_constant(folded(operation, constant(0), constant(1)));

    Node node{operation, operands};
    for (const int operand : used) node.size += nodes_[operand].size;
    return append(node);
}

std::vector<int> Expression::drop_unused_variables(int first) {
    std::vector<int> kept;
    for (Node& node : nodes_) {
        if (node.operation != Operation::variable || node.variable < first) continue;
        const auto place = int(std::ranges::find(kept, node.variable) - kept.begin());
        if (place == std::ssize(kept)) kept.push_back(node.variable);
        node.variable = first + place;
    }
    variable_count = first + int(kept.size());
    return kept;
}

double result_of(Operation operation, double a, double b) {
    double result = 0;
    with_function(operation, [&](const auto& function) { result = function(a, b); });
    return result;
}

}  // namespace ashlar::detail::inline base
