#pragma once

#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/device/launch/reduction.hpp"
#include "ashlar/linear/krylov/system.hpp"
#include "ashlar/multigrid/cell/steady_directions.hpp"
#include "ashlar/multigrid/cut/cut_terms.hpp"
#include "ashlar/multigrid/setup/open_space.hpp"
#include "ashlar/multigrid/setup/problem.hpp"

namespace ashlar::detail::inline multigrid {

/// Those of the components that are solved together, of which there are at most three.
struct Shifts {
    Shift first, second, third;

    ASHLAR_INLINE Shift operator[](int n) const {
        return {n == 0   ? first.high
                : n == 1 ? second.high
                         : third.high,
                n == 0   ? first.low
                : n == 1 ? second.low
                         : third.low};
    }
};

/// An equation on cells, `a alpha u + div F = rhs`. Derived classes give the kernels for their flux F.
class CellProblem : public Problem {
public:
    /// The components of `part` on one level, with their ghosts.
    struct Operand {
        Part part;
        int level;
        const Field<double>& u;
    };

    [[nodiscard]] std::unique_ptr<Discretisation> discretise(Part part) const override;
    void store_fluxes(const Fields<double>& faces) const final;
    void store_wall_fluxes(const Fields<double>& cells) const final;
    void take_data(Stack unknown, const Fields<const double>& given_rhs) final;

    /// With `shifts` taken from the right-hand side.
    virtual void residual(const Operand& on, const Shifts& shifts, Field<double>& r) const = 0;
    /// Also folds the `magnitude_bits` of the residuals into `largest`.
    virtual void residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                          Reduction& largest) const = 0;
    /// Records the fluxes through the faces between two levels, on this level's side of their register, whose
    /// sheets have those `cells`.
    virtual void record_fluxes(const Operand& on, const FluxSheets& sheets, const PackedWorkList& cells) const = 0;
    virtual void fluxes(const Operand& on, int axis, Field<double>& faces) const = 0;

    /// The preconditioner takes each component's equation for diffusion with the coefficient beta, and along the axis
    /// that is 1 in `axis`, if any, with `4/3 beta + bulk`.
    struct Stiffening {
        Index axis;
        const LevelValues& bulk;
    };
    [[nodiscard]] virtual Stiffening stiffening(int component) const = 0;
    /// Beta as it was given, with nothing of the mesh in it.
    [[nodiscard]] const std::vector<LevelValues>& material_beta() const { return cut ? cut->given_beta : beta; }
    /// Whether a flux reads the diagonal neighbours of a cell.
    [[nodiscard]] virtual bool reads_edges() const = 0;

    std::vector<LevelValues> beta;     ///< on the faces of each axis
    SteadyDirections directions;       ///< of the components that the preconditioner takes
    std::optional<CutTerms> cut;       ///< if there is a body
    std::optional<OpenSpace> outside;  ///< if a side is open, and there is a right-hand side

protected:
    CellProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs, const char* beta_name);

    [[nodiscard]] std::vector<LevelValues> on_faces(const Coefficient& given, const char* name) const;
};

}  // namespace ashlar::detail::inline multigrid
