#pragma once

#include "ashlar/multigrid/jumps.hpp"
#include "ashlar/multigrid/system.hpp"
#include "ashlar/multigrid/wall_table.hpp"

namespace ashlar::detail {

/// Finite volumes. A fine level's ghosts are interpolated quadratically from the level below, whose covered cells
/// are means of fine ones; a coarse cell beside it takes the fine fluxes, so the whole is conservative.
class CellSystem final : public System {
public:
    CellSystem(const Problem& problem, Part part);

    void synchronise(Wide& values) override;
    double mean(Wide& values, int component) override;
    void find_volumes(int level, Field<float>& shares) const override;
    void residual(Wide& u, Wide& r) override;
    double residual(Wide& u, double scale, Narrow& r) override;
    double largest_source(const Wide* u) override;
    [[nodiscard]] bool is_held(int level, int component) const override {
        return walls_[level][component].holds_somewhere();
    }
    Description describe(int level, int component) override;
    void hand_down(const Field<float>& fine, Field<float>& r, Field<float>& coarse) override;
    void hand_up(int level, const Field<float>& coarse, Field<float>& fine) override;

    /// Sets the covered cells and the ghosts of `u`.
    void complete(Wide& u);
    /// Through the faces normal to `axis`, for a complete `u`.
    [[nodiscard]] Wide fluxes(const Wide& u, int axis);

private:
    void residual_on(int level, const Wide& u, Field<double>& r);

    std::vector<std::vector<WallTable>> walls_;  // for each level and component
    std::vector<Jumps> jumps_;                   // for each level but the coarsest
};

}  // namespace ashlar::detail
