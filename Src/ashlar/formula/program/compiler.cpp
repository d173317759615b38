#include "ashlar/formula/program/compiler.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline formula {
namespace {

// Of two operands, the one that needs more of the stack is worked out first (Sethi and Ullman 1970).
class Compiler {
public:
    explicit Compiler(const Expression& expression) : nodes_(expression) {
        for (int number = 0; number < nodes_.node_count(); ++number) needs_.push_back(need_of(nodes_[number]));
    }

    std::vector<Instruction> program() && {
        if (needs_[nodes_.root] > stack_depth)
            fail("the formula needs more than the limit of {} partial results at once; simplify it", stack_depth + 1);
        emit(nodes_.root, false);
        return std::move(program_);
    }

private:
    [[nodiscard]] bool is_leaf(int number) const { return operand_count(nodes_[number].operation) == 0; }

    [[nodiscard]] int need_of(const Expression::Node& node) const {
        const auto [a, b, c] = node.operands;
        switch (operand_count(node.operation)) {
            case 0: return 0;
            case 1: return needs_[a];
            case 2: return std::max(needs_[a], needs_[b]) + int{needs_[a] == needs_[b] && !is_leaf(a) && !is_leaf(b)};
            default: return std::max({needs_[a], needs_[b], needs_[c]});
        }
    }

    void emit_with_leaf(Operation operation, int leaf, bool swaps_operands = false) {
        const Expression::Node& node = nodes_[leaf];
        program_.push_back({operation, node.operation == Operation::constant ? Source::constant : Source::variable,
                            swaps_operands, node.variable, node.constant});
    }

    // `saves` says that the accumulator holds a value that is still needed.
    void emit(int number, bool saves) {
        const Expression::Node& node = nodes_[number];
        if (is_leaf(number)) return emit_with_leaf(saves ? Operation::save_and_load : Operation::load, number);
        if (node.operation == Operation::choose) return emit_choice(node, saves);
        if (operand_count(node.operation) == 2) return emit_binary(node, saves);
        emit(node.operands[0], saves);
        program_.push_back({node.operation});
    }

    void emit_binary(const Expression::Node& node, bool saves) {
        const int left = node.operands[0];
        const int right = node.operands[1];
        const bool order_matters = node.operation != Operation::add && node.operation != Operation::multiply;
        const bool left_first = is_leaf(right) || (!is_leaf(left) && needs_[left] >= needs_[right]);
        const int second = left_first ? right : left;
        emit(left_first ? left : right, saves);
        if (is_leaf(second)) return emit_with_leaf(node.operation, second, order_matters && !left_first);
        emit(second, true);
        program_.push_back({node.operation, Source::stack, order_matters && left_first});
    }

    void emit_choice(const Expression::Node& node, bool saves) {
        emit(node.operands[0], saves);
        const std::size_t branch = program_.size();
        program_.push_back({Operation::branch});
        emit(node.operands[1], false);
        const std::size_t jump = program_.size();
        program_.push_back({Operation::jump});
        program_[branch].index = int(program_.size());
        emit(node.operands[2], false);
        program_[jump].index = int(program_.size());
    }

    const Expression& nodes_;
    std::vector<int> needs_;  // by node: how many values it saves on the stack at once
    std::vector<Instruction> program_;
};

}  // namespace

std::vector<Instruction> compile(const Expression& expression) {
    if (const Expression::Node& root = expression[expression.root]; !std::isfinite(root.constant))
        fail("the formula is {} everywhere; give one that is finite", root.constant);
    return Compiler(expression).program();
}

}  // namespace ashlar::detail::inline formula
