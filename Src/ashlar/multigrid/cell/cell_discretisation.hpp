#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/cell/jumps.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {

/// Finite volumes. A fine level's ghosts are interpolated quadratically from the level below, whose covered cells
/// are means of fine ones; a coarse cell beside it takes the fine fluxes, so the whole is conservative.
class CellDiscretisation final : public Discretisation {
public:
    CellDiscretisation(const CellProblem& problem, Part part);

    void synchronise(DoubleVector& values) override;
    double mean(DoubleVector& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    void residual(DoubleVector& u, DoubleVector& r) override;
    double residual(DoubleVector& u, double scale, FloatVector& r) override;
    double largest_source(const DoubleVector* u) override;
    [[nodiscard]] bool is_held(int level, int component) const override {
        return walls_[level][component].holds_somewhere();
    }
    LevelStencil assemble_stencil(int level, int component) override;
    void restrict_level(const Field<float>& fine, Field<float>& r, Field<float>& coarse) override;
    void prolong(int level, const Field<float>& coarse, Field<float>& fine) override;

    /// Sets the covered cells and the ghosts of `u`.
    void complete(DoubleVector& u);
    /// Through the faces normal to `axis`, for a complete `u`.
    [[nodiscard]] DoubleVector fluxes(const DoubleVector& u, int axis);

private:
    void residual_on(int level, const DoubleVector& u, Field<double>& r);

    const CellProblem& problem_;
    std::vector<std::vector<WallTable>> walls_;  // for each level and component
    std::vector<Jumps> jumps_;                   // for each level but the coarsest
};

}  // namespace ashlar::detail::inline multigrid
