#include "ashlar/formula/program/one_point.hpp"

namespace ashlar::detail::inline formula {

// With one point, the time goes on branches. So this takes one for the commonest instructions, where an Interpreter of
// one lane takes four and is half as slow again.
double interpret(const Program& program, const double* variables) {
    double value = 0;
    double stack[stack_depth]{};
    int saved = 0;
    for (int place = 0; place < program.length;) {
        const Instruction& step = program.instructions[place++];
        double operand = *(step.source == Source::variable ? variables + step.index : &step.constant);
        if (step.source == Source::stack) operand = stack[--saved];
        switch (step.operation) {
            case Operation::add: value += operand; break;
            case Operation::multiply: value *= operand; break;
            case Operation::subtract: value = step.swaps_operands ? operand - value : value - operand; break;
            case Operation::square: value *= value; break;
            case Operation::save_and_load: stack[saved++] = value; [[fallthrough]];
            case Operation::load: value = operand; break;
            case Operation::branch: place = value == 0 ? step.index : place; break;
            case Operation::jump: place = step.index; break;
            default:
                value = step.swaps_operands ? result_of(step.operation, operand, value)
                                            : result_of(step.operation, value, operand);
        }
    }
    return value;
}

}  // namespace ashlar::detail::inline formula
