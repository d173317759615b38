#include "ashlar/multigrid/preconditioner.hpp"

#include "ashlar/multigrid/vectors.hpp"

namespace ashlar::detail {

Preconditioner::Preconditioner(System& system) : system_(system), cycles_(system.part().count) {
    for (int component = 0; component < system.part().count; ++component) {
        for (int level = 0; level < system.stack().size(); ++level) {
            Description description = system.describe(level, component);
            if (level == 0) singular_.push_back(!description.is_grounded);
            if (system.is_held(level, component)) singular_.back() = false;
            cycles_[component].emplace_back(std::move(description), level > 0);
        }
    }
    if (system.stack().size() > 1) sources_ = make_levels();
}

std::vector<Field<float>> Preconditioner::make_levels() const {
    const Stack& stack = system_.stack();
    std::vector<Field<float>> levels;
    levels.reserve(stack.size());
    for (int level = 0; level < stack.size(); ++level)
        levels.push_back(make_cycle_field(stack.layout(level), stack.centring()));
    return levels;
}

Narrow Preconditioner::make_values() const {
    Narrow values(cycles_.size());
    for (std::vector<Field<float>>& levels : values) levels = make_levels();
    return values;
}

void Preconditioner::apply(Cycle::Form form, Narrow& r, Narrow& correction, Narrow& spare) {
    const Stack& stack = system_.stack();
    for (std::size_t component = 0; component < cycles_.size(); ++component) {
        std::vector<Cycle>& cycles = cycles_[component];
        std::vector<Field<float>>& z = correction[component];
        if (stack.size() == 1) {
            cycles[0].solve(form, r[component][0], z[0], spare[component][0]);
            continue;
        }
        std::vector<Field<float>>& f = sources_;
        for (int level = 0; level < stack.size(); ++level)
            combine(f[level], r[component][level], 0, r[component][level]);
        for (int level = stack.size() - 1; level > 0; --level)
            system_.hand_down(f[level], r[component][level - 1], f[level - 1]);
        cycles[0].solve(form, f[0], z[0], spare[component][0]);
        for (int level = 1; level < stack.size(); ++level) {
            system_.hand_up(level, z[level - 1], z[level]);
            cycles[level].improve(form, f[level], z[level], spare[component][level]);
        }
    }
}

}  // namespace ashlar::detail
