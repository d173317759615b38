#pragma once

// Runs a compiled formula for several points at once, so that they share the cost of decoding each instruction. Each
// point is a lane. On a GPU no array here is indexed at run time, which would take it out of the registers.

#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/formula/program/instruction.hpp"

namespace ashlar::detail::inline formula {

template <int Width>
class Interpreter {
public:
    /// Evaluates up to `count` lanes, where `variable(number)` gives a function of the lane. Where they part at a
    /// branch it goes on with those that lead, so no lane ever computes the side that it does not take. Returns how
    /// many lanes have a `result`, which is at least one.
    template <class Variable>
    ASHLAR_INLINE int run(const Program& program, int count, const Variable& variable) {
        count_ = count;
        // Skipping, rather than jumping, keeps all threads of a wavefront at one instruction.
        int resume = 0;
        ASHLAR_NO_UNROLL
        for (int place = 0; place < program.length; ++place) {
            if (place < resume) continue;
            const Instruction step = program.instructions[place];
            fetch_operand(step, variable);
            if (step.operation < Operation::load)
                compute(step);
            else if (step.operation < Operation::branch)
                load(step.operation == Operation::save_and_load);
            else if (step.operation == Operation::jump || leading_lanes_are_zero())
                resume = step.index;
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
    template <class Variable>
    ASHLAR_INLINE void fetch_operand(const Instruction& step, const Variable& variable) {
        if (step.source == Source::constant) {
            for_each_lane([&](int lane) { operand_[lane] = step.constant; });
        } else if (step.source == Source::variable) {
            const auto in_lane = variable(step.index);
            for_each_lane([&](int lane) { operand_[lane] = in_lane(lane); });
        } else if (step.source == Source::stack) {
            for_each_lane([&](int lane) { operand_[lane] = stack_[top_][lane]; });
            move_stack(-1);
        }
    }

    ASHLAR_INLINE void load(bool saves) {
        if (saves) {
            move_stack(1);
            for_each_lane([&](int lane) { stack_[top_][lane] = value_[lane]; });
        }
        for_each_lane([&](int lane) { value_[lane] = operand_[lane]; });
    }

    ASHLAR_INLINE void compute(const Instruction& step) {
        if (step.swaps_operands)
            for_each_lane([&](int lane) {
                const double first = operand_[lane];
                operand_[lane] = value_[lane];
                value_[lane] = first;
            });
        const auto apply = [&](const auto& function) {
            for_each_lane([&](int lane) { value_[lane] = function(value_[lane], operand_[lane]); });
        };
        if (!with_cheap_function(step.operation, apply))
            apply([&](double a, double b) { return costly_function(step.operation, a, b); });
    }

    // Drops the lanes from the first that disagrees with lane 0.
    ASHLAR_INLINE bool leading_lanes_are_zero() {
        const bool is_zero = value_[0] == 0;
        int agreeing = count_;
        for_each_lane([&](int lane) { agreeing = lesser(agreeing, (value_[lane] == 0) == is_zero ? Width : lane); });
        count_ = agreeing;
        return is_zero;
    }

    // On a GPU the top stays in one place, and the values move.
    ASHLAR_INLINE void move_stack(int change) {
#if ASHLAR_DEVICE_PASS
        ASHLAR_UNROLL
        for (int n = 0; n + 1 < stack_depth; ++n) {
            const int to = change > 0 ? n : stack_depth - 1 - n;
            for_each_lane([&](int lane) { stack_[to][lane] = stack_[to + change][lane]; });
        }
#else
        top_ += change;
#endif
    }

    double value_[Width]{};
    double operand_[Width]{};
    double stack_[stack_depth][Width]{};
#if ASHLAR_DEVICE_PASS
    static constexpr int top_ = stack_depth - 1;  // NOLINT(readability-identifier-naming)
#else
    int top_ = -1;
#endif
    int count_ = 0;
};

}  // namespace ashlar::detail::inline formula
