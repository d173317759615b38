#pragma once

#include "ashlar/multigrid/cell/cell_discretisation.hpp"
#include "ashlar/multigrid/cut/pockets.hpp"
#include "ashlar/multigrid/cut/wall_stencils.hpp"

namespace ashlar::detail::inline multigrid {

/// What is done to the right-hand side in the fitted cells.
enum class SourcePass : std::uint8_t { keep, restore, correct };

/// A body can part the fluid into pockets, any of which may be singular by itself, so it deals with
/// those in the iteration's place.
class CutDiscretisation final : public CellDiscretisation {
public:
    CutDiscretisation(const CellProblem& problem, Part part);

    void take_data() override;
    double largest_source(const DoubleVector* u) override;
    [[nodiscard]] bool is_held(int /*level*/, int /*component*/) const override { return true; }
    LevelStencil assemble_stencil(int level, Part components) override;
    void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& spare, double diffusion) override;
    void balance_pockets(const SolveOptions& options, SolveReport& report) override;
    void centre_pockets(DoubleVector& u) override;

    void complete(DoubleVector& u) override;
    /// For a complete `u`: per unit area, in each cut cell.
    [[nodiscard]] DoubleVector wall_fluxes();

private:
    void finish_fluxes(int level, int axis, Field<double>& faces) const override;
    void finish_recording(int level, const FluxSheets& sheets, const PackedWorkList& cells) const override;
    void pass_over_sources(SourcePass pass);
    [[nodiscard]] DoubleVector residual_of_constant(double value);
    void find_floating_pockets();

    const CellProblem& problem_;
    struct OnLevel {
        WallStencils stencils;
        DeviceArray<ListedPoint> cells;  ///< that have further fluxes
        DeviceArray<double> sources;     ///< of those, before the fluxes are taken from them
    };
    std::vector<OnLevel> levels_;

    /// Those that nothing holds at a level.
    struct Floating {
        Pockets pockets;
        std::vector<double> per_volume;  ///< zero for a pocket that is held
        std::vector<double> whole_cells;
    };
    std::optional<Floating> floating_;
    bool has_looked_for_pockets_ = false;
};

}  // namespace ashlar::detail::inline multigrid
