#pragma once

// Runs a compiled formula for several points at once, so that they share the cost of decoding each instruction. Each
// point is a lane. On a GPU no array of lanes is indexed at run time, which would take it out of the registers.

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/formula/program/instruction.hpp"

namespace ashlar::detail::inline formula {

template <int Width>
class Interpreter {
public:
    /// Evaluates up to `count` lanes, where `fetch(number, values)` sets the lanes of a variable. Where they part at a
    /// branch it goes on with those that lead, so no lane ever computes the side that it does not take. Returns how
    /// many lanes have a `result`, which is at least one.
    template <class Fetch>
    ASHLAR_INLINE int run(const Program& program, int count, const Fetch& fetch) {
        count_ = count;
        Stack stack;
        if constexpr (is_stack_in_registers())
            for (Lanes& row : stack) for_each_lane([&](int lane) { row[lane] = 0; });
        int top = is_stack_in_registers() ? stack_depth - 1 : -1;
        // Skipping, rather than jumping, keeps all threads of a wavefront at one instruction.
        int resume = 0;
        ASHLAR_NO_UNROLL
        for (int place = 0; place < program.length; ++place) {
            if (place < resume) continue;
            const Instruction step = program.instructions[place];
            if (step.source == Source::constant) {
                for_each_lane([&](int lane) { operand_[lane] = step.constant; });
            } else if (step.source == Source::variable) {
                fetch(step.index, operand_);
            } else if (step.source == Source::stack) {
                assign(operand_, stack[top]);
                move_stack<-1>(stack, top);
            }
            if (step.operation < Operation::load) {
                compute(step);
            } else if (step.operation < Operation::branch) {
                if (step.operation == Operation::save_and_load) {
                    move_stack<1>(stack, top);
                    assign(stack[top], value_);
                }
                assign(value_, operand_);
            } else if (step.operation == Operation::jump || leading_lanes_are_zero()) {
                resume = step.index;
            }
        }
        return count_;
    }

    ASHLAR_INLINE double result(int lane) const { return value_[lane]; }

    /// A GPU's thread also runs the lanes beyond the count, whose results are dropped.
    template <class Work>
    ASHLAR_INLINE void for_each_lane(const Work& work) const {
#if ASHLAR_DEVICE_PASS
        ASHLAR_UNROLL
        for (int lane = 0; lane < Width; ++lane) work(lane);
#else
        for (int lane = 0; lane < count_; ++lane) work(lane);
#endif
    }

private:
    using Lanes = double[Width];
    using Stack = Lanes[stack_depth];

    // NVIDIA's GPUs cache a thread's own memory well, so there a stack of many lanes leaves the registers to the rest.
    ASHLAR_INLINE static constexpr bool is_stack_in_registers() {
        return ASHLAR_DEVICE_PASS && (Width == 1 || !ASHLAR_NVCC);
    }

    ASHLAR_INLINE void assign(Lanes& to, const Lanes& from) const {
        for_each_lane([&](int lane) { to[lane] = from[lane]; });
    }

    template <class Function>
    ASHLAR_INLINE void apply(const Function& function) {
        for_each_lane([&](int lane) { value_[lane] = function(value_[lane], operand_[lane]); });
    }

    ASHLAR_INLINE void compute(const Instruction& step) {
        // The commonest come first, and need neither a swap nor a table of jumps.
        if (step.operation == Operation::add) return apply([](double a, double b) { return a + b; });
        if (step.operation == Operation::multiply) return apply([](double a, double b) { return a * b; });
        if (step.operation == Operation::square) return apply([](double a, double /*b*/) { return a * a; });
        if (step.operation == Operation::subtract)
            return step.swaps_operands ? apply([](double a, double b) { return b - a; })
                                       : apply([](double a, double b) { return a - b; });
        if (step.swaps_operands)
            for_each_lane([&](int lane) {
                const double first = operand_[lane];
                operand_[lane] = value_[lane];
                value_[lane] = first;
            });
        with_function(step.operation, [&](const auto& function) { apply(function); });
    }

    // Drops the lanes from the first that disagrees with lane 0.
    ASHLAR_INLINE bool leading_lanes_are_zero() {
        const bool is_zero = value_[0] == 0;
        int agreeing = count_;
        for_each_lane([&](int lane) { agreeing = lesser(agreeing, (value_[lane] == 0) == is_zero ? Width : lane); });
        count_ = agreeing;
        return is_zero;
    }

    // In registers the top stays in one place, and the values move.
    template <int Change>
    ASHLAR_INLINE void move_stack([[maybe_unused]] Stack& stack, [[maybe_unused]] int& top) const {
        if constexpr (is_stack_in_registers()) {
            ASHLAR_UNROLL
            for (int n = 0; n + 1 < stack_depth; ++n) {
                const int to = Change > 0 ? n : stack_depth - 1 - n;
                assign(stack[to], stack[to + Change]);
            }
        } else {
            top += Change;
        }
    }

    Lanes value_{};
    Lanes operand_{};
    int count_ = 0;
};

}  // namespace ashlar::detail::inline formula
