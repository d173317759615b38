#pragma once

#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/cell/jumps.hpp"
#include "ashlar/multigrid/setup/discretisation.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {

/// Marks a cell of the level in a field of boundary weights, which are never negative.
inline constexpr float present_cell = -1;

/// Finite volumes. A fine level's ghosts are interpolated quadratically from the level below, whose covered cells
/// are means of fine ones; a coarse cell beside it takes the fine fluxes, so the whole is conservative.
class CellDiscretisation : public Discretisation {
public:
    CellDiscretisation(const CellProblem& problem, Part part);

    void synchronise(DoubleVector& values) override;
    double mean(DoubleVector& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    void residual(DoubleVector& u, DoubleVector& r) override;
    void residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) override;
    double largest_source(const DoubleVector* u) override;
    [[nodiscard]] bool is_held(int level, int component) const override {
        return walls_[level].holds_somewhere(component);
    }
    [[nodiscard]] StencilSizes stencil_sizes(int level, int component) const override;
    LevelStencil assemble_stencil(int level, Part components) override;
    void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& spare, double diffusion) override;
    void prolong(int level, const Field<float>& coarse, Field<float>& fine) override;

    [[nodiscard]] bool turns_vectors() const override { return bool(problem_.directions); }
    void turn(Field<float>& vector, bool back) const override { problem_.directions.turn(vector, back); }

    /// Sets the ghosts of `u`, and the covered cells that its stencils read.
    virtual void complete(DoubleVector& u);
    /// Through the faces normal to `axis`, for a complete `u`.
    [[nodiscard]] DoubleVector fluxes(const DoubleVector& u, int axis);

protected:
    [[nodiscard]] const WallTable& walls(int level) const { return walls_[level]; }
    /// In the ghosts that the level lacks: what they add to a row's sum, in units of the entry that couples it to them.
    [[nodiscard]] Field<float> weigh_boundaries(int level, Part components) const;

private:
    // These add what the problem's kernels leave out of the fluxes.
    virtual void finish_fluxes(int /*level*/, int /*axis*/, Field<double>& /*faces*/) const {}
    virtual void finish_recording(int /*level*/, const FluxSheets& /*sheets*/, const PackedWorkList& /*cells*/) const {}

    void residual_on(int level, const DoubleVector& u, Field<double>& r);
    [[nodiscard]] Shifts shifts();
    /// What turns beta, and the bulk coefficient, into an off-diagonal entry along each axis.
    [[nodiscard]] std::pair<Point, Point> entry_factors(int level, int component) const;

    const CellProblem& problem_;
    std::vector<WallTable> walls_;         // for each level
    std::vector<Jumps> jumps_;             // for each level but the coarsest
    std::vector<FluxRegister> registers_;  // for each level but the finest, made on first use
};

}  // namespace ashlar::detail::inline multigrid
