// The members of CutDiscretisation for the pockets of fluid in which u is fixed only up to a constant.

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/cut/cut_discretisation.hpp"

namespace ashlar::detail::inline multigrid {

using PocketTerm = Pockets::Term;

DoubleVector CutDiscretisation::residual_of_constant(double value) {
    DoubleVector u = make_vector();
    for (Field<double>& level : u) fill(level, value);
    DoubleVector r = make_vector();
    residual(u, r);
    return r;
}

// Whatever holds a pocket, be it a wall, the mass or the level below, answers to a constant.
void CutDiscretisation::find_floating_pockets() {
    has_looked_for_pockets_ = true;
    const bool walls_hold =
        std::ranges::all_of(levels_, [](const OnLevel& own) { return own.stencils.holds_everywhere(); });
    if (problem_.cut->has_mass_everywhere || walls_hold) return;
    if (part().count > 1)
        fail(
            "the viscous equation for '{}' may leave some fluid free to drift; beside a body it needs a positive "
            "alpha, "
            "or Dirichlet or Robin conditions on all of the body",
            stack().name());

    Pockets pockets(problem_, part().first);
    DoubleVector answer = residual_of_constant(0);
    const double data = norm_max(answer);
    if (!std::isfinite(data)) return;  // the iteration names the cause
    const double size = data > 0 ? std::ldexp(1.0, std::ilogb(data) + 20) : 1;
    const DoubleVector raised = residual_of_constant(size * std::abs(unit()));
    for (int level = 0; level < stack().size(); ++level) axpy(answer[level], -1, raised[level]);
    const std::vector<double> holds = pockets.integrals(answer, PocketTerm::value);

    std::vector<double> per_volume = pockets.integrals(answer, PocketTerm::fraction);
    for (std::size_t pocket = 0; pocket < holds.size(); ++pocket) {
        const bool is_held = std::abs(holds[pocket]) > 1e-11 * size * stack().geometry(0).mean_cell_volume();
        per_volume[pocket] = is_held || per_volume[pocket] == 0 ? 0 : 1 / per_volume[pocket];
    }
    if (std::ranges::all_of(per_volume, [](double value) { return value == 0; })) return;
    std::vector<double> whole_cells = pockets.integrals(answer, PocketTerm::is_whole);
    floating_ = {std::move(pockets), std::move(per_volume), std::move(whole_cells)};
}

void CutDiscretisation::balance_pockets(const SolveOptions& options, SolveReport& report) {
    if (!has_looked_for_pockets_) find_floating_pockets();
    if (!floating_) return;
    const auto& [pockets, per_volume, whole_cells] = *floating_;
    const double source = largest_source(nullptr);
    if (!std::isfinite(source)) return;
    const DoubleVector r = residual_of_constant(0);
    std::vector<double> means = pockets.integrals(r, PocketTerm::value);
    const std::vector<double> sizes = pockets.integrals(r, PocketTerm::magnitude);
    for (int pocket = 0; pocket < pockets.count(); ++pocket) {
        const double mean = means[pocket] *= per_volume[pocket];
        // A pocket with no whole cell is a scrap of a gap that the mesh does not resolve. No data could balance in it.
        if (whole_cells[pocket] == 0) continue;
        if (options.remove_mean && std::abs(mean) > std::abs(report.means_removed[0])) report.means_removed[0] = mean;
        const double size = greater(source, sizes[pocket] * per_volume[pocket]);
        if (options.remove_mean ||
            std::abs(mean) <= greater(greater(options.tolerance / 2, 1e-15) * size, options.absolute_tolerance / 2))
            continue;
        const Point at = pockets.place(pocket);
        fail(
            "the equation for '{}' has no solution: nothing fixes the level of component {} in the fluid around "
            "({:.6g}, {:.6g}, {:.6g}), so the right-hand side must balance what crosses its walls, but its mean is "
            "{:.3g} too large; correct it, or set remove_mean in the options",
            stack().name(), numbered(part().first), at.x, at.y, at.z, mean);
    }
    pass_over_sources(SourcePass::restore);
    for (int level = 0; level < stack().size(); ++level) {
        Field<double> own = problem_.cut->sources[level].subfield(part().first);
        pockets.subtract(means, true, level, own);
    }
    pass_over_sources(SourcePass::keep);
}

void CutDiscretisation::centre_pockets(DoubleVector& u) {
    if (!floating_) return;
    std::vector<double> means = floating_->pockets.integrals(u, PocketTerm::times_fraction);
    for (std::size_t pocket = 0; pocket < means.size(); ++pocket) means[pocket] *= floating_->per_volume[pocket];
    for (int level = 0; level < stack().size(); ++level) floating_->pockets.subtract(means, false, level, u[level]);
}

}  // namespace ashlar::detail::inline multigrid
