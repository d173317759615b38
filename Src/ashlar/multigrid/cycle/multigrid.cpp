#include "ashlar/multigrid/cycle/multigrid.hpp"

#include "ashlar/linear/krylov/vectors.hpp"

namespace ashlar::detail::inline multigrid {

Multigrid::Multigrid(Discretisation& discretisation)
    : discretisation_(discretisation), cycles_(discretisation.part().count) {
    for (int component = 0; component < discretisation.part().count; ++component) {
        for (int level = 0; level < discretisation.stack().size(); ++level) {
            LevelStencil level_stencil = discretisation.assemble_stencil(level, component);
            if (level == 0) singular_.push_back(!level_stencil.has_row_sums);
            if (discretisation.is_held(level, component)) singular_.back() = false;
            cycles_[component].emplace_back(std::move(level_stencil), level > 0);
        }
    }
    if (discretisation.stack().size() > 1) sources_ = make_levels();
}

std::vector<Field<float>> Multigrid::make_levels() const {
    const Stack& stack = discretisation_.stack();
    std::vector<Field<float>> levels;
    levels.reserve(stack.size());
    for (int level = 0; level < stack.size(); ++level)
        levels.push_back(make_cycle_field(stack.layout(level), stack.centring()));
    return levels;
}

FloatVector Multigrid::make_values() const {
    FloatVector values(cycles_.size());
    for (std::vector<Field<float>>& levels : values) levels = make_levels();
    return values;
}

void Multigrid::apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) {
    const Stack& stack = discretisation_.stack();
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
            discretisation_.restrict_level(f[level], r[component][level - 1], f[level - 1]);
        cycles[0].solve(form, f[0], z[0], spare[component][0]);
        for (int level = 1; level < stack.size(); ++level) {
            discretisation_.prolong(level, z[level - 1], z[level]);
            cycles[level].improve(form, f[level], z[level], spare[component][level]);
        }
    }
}

}  // namespace ashlar::detail::inline multigrid
