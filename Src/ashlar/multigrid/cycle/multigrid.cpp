#include "ashlar/multigrid/cycle/multigrid.hpp"

#include <algorithm>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/multigrid/cycle/grids.hpp"

namespace ashlar::detail::inline multigrid {

Multigrid::Multigrid(LevelStencils& equations) : equations_(equations), cycles_(equations.stack().size()) {
    const Stack& stack = equations.stack();
    const int count = equations.components();
    for (int level = 0; level < stack.size(); ++level) {
        const Index extent = bounds_of(stack.layout(level), equations_.centring()).domain.extent();
        std::optional<Index> ratio;
        if (level > 0) ratio = ratio_between(stack.geometry(level - 1), stack.geometry(level));
        std::vector<StencilSizes> sizes;
        std::vector<CycleShape> shapes;
        shapes.reserve(count);
        for (int component = 0; component < count; ++component)
            shapes.push_back(
                CycleShape::of(extent, sizes.emplace_back(equations.stencil_sizes(level, component)), ratio));

        diffusion_.push_back(shapes.front().jacobi_radius);

        // Components need grids of their own only if each is far stiffer along its own axis.
        const bool are_alike = std::ranges::all_of(
            shapes, [&](const CycleShape& shape) { return shape.halvings == shapes.front().halvings; });
        for (Part own{0, are_alike ? count : 1}; own.first < count; own.first += own.count) {
            LevelStencil stencil = equations.assemble_stencil(level, own);
            for (const bool has_row_sums : stencil.has_row_sums) singular_.push_back(!has_row_sums);
            cycles_[level].emplace_back(std::move(stencil), own, shapes[own.first], std::span(sizes).subspan(own.first),
                                        level > 0);
        }
        for (int component = 0; component < count; ++component)
            if (equations.is_held(level, component)) singular_[component] = false;
    }
}

FloatVector Multigrid::make_values() const {
    const Stack& stack = equations_.stack();
    FloatVector levels;
    levels.reserve(stack.size());
    for (int level = 0; level < stack.size(); ++level)
        levels.push_back(make_cycle_field(stack.layout(level), equations_.centring(), equations_.components()));
    return levels;
}

// A cycle need be no better than what else limits an iteration: the coupling of levels or of components, or a stencil
// that only resembles the operator.
Sweeps Multigrid::sweeps_for(Form form, int level) const {
    constexpr double diffusion_for_two_sweeps = 0.65;
    if (form == Form::symmetric) return {2, 2, true};
    const bool has_levels = cycles_.size() > 1;
    const bool is_coupled = has_levels || equations_.components() > 1;
    if (form == Form::light || (is_coupled && diffusion_[level] <= diffusion_for_two_sweeps)) return {1, 1};
    return {has_levels || equations_.is_loose() ? 1 : 2, 2};
}

bool Multigrid::apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) {
    const int levels = equations_.stack().size();
    // Restriction and `improve` change the right-hand sides, so a residual that is needed afterwards is copied.
    const bool turns = equations_.turns_vectors();
    const bool copies = turns || (levels > 1 && form != Form::fast);
    if (copies && sources_.empty()) sources_ = make_values();
    if (copies) scale(sources_, 1, r);
    FloatVector& f = copies ? sources_ : r;
    for (int level = 0; turns && level < levels; ++level) equations_.turn(f[level], false);
    for (int level = levels - 1; level > 0; --level)
        equations_.restrict_level(f[level], f[level - 1], spare[level - 1], diffusion_[level - 1]);

    for (Cycle& cycle : cycles_.front()) cycle.solve(sweeps_for(form, 0), f[0], correction[0], spare[0]);
    for (int level = 1; level < levels; ++level) {
        const Sweeps sweeps = sweeps_for(form, level);
        equations_.prolong(level, correction[level - 1], sweeps.start_of(correction[level], spare[level]));
        for (Cycle& cycle : cycles_[level]) cycle.improve(sweeps, f[level], correction[level], spare[level]);
    }
    for (int level = 0; turns && level < levels; ++level) equations_.turn(correction[level], true);
    return levels == 1 || copies;
}

}  // namespace ashlar::detail::inline multigrid
