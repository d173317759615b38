#pragma once

// The fluxes beside a body's wall. Each cut cell, and each cell next to one, fits a quadratic to its neighbours and to
// the condition on its wall. A flux is the two-point flux, plus what that would get wrong for the quadratic. So it is
// of second order, while for rough values it stays near the two-point flux, which the multigrid cycle inverts.

#include "ashlar/mesh/kernel/cut_stencil.hpp"
#include "ashlar/mesh/kernel/point_list.hpp"
#include "ashlar/multigrid/cell/cell_problem.hpp"
#include "ashlar/multigrid/cut/quadratic_fit.hpp"
#include "ashlar/multigrid/setup/level_values.hpp"
#include "ashlar/multigrid/setup/wall_table.hpp"

namespace ashlar::detail::inline multigrid {

/// Of one fitted cell.
struct WallStencil {
    /// A correction to the difference across each side, and the integral of the gradient over the wall.
    static constexpr int results = 7;
    static constexpr int of_wall = 6;

    /// Of each neighbour's difference from the cell. In the middle is that of the wall's datum, `value - a u`. A row is
    /// padded to a vector's length.
    float weights[block_cells][results + 1];
    int neighbours;  ///< a bit for each that has weights
    /// What the two-point flux through the wall takes from the cell, per unit of u and beta.
    float wall_conductance;
    double a;
    double value;

    /// Calls `visit(number, datum)` for all that have weights.
    template <class Visit>
    ASHLAR_INLINE void for_each_datum(const View<const double>& u, Index cell, const Visit& visit) const {
        const double own = u(cell);
        ASHLAR_NO_UNROLL
        for (int number = 0; number < block_cells; ++number)
            if (number == block_middle || (neighbours >> number & 1) != 0)
                visit(number, number == block_middle ? value - a * own : u(cell + block_offset(number)) - own);
    }
};

/// The same weights for the coefficients of the quadratic itself.
struct QuadraticWeights {
    float of[block_cells][Functional::size];
};

/// The fitted cells of a level, as a kernel sees them. Those of one component follow those of another.
struct FittedCells {
    const ListedPoint* cells;  ///< the items are local boxes
    std::int64_t count;
    const WallStencil* stencils;
    /// For each result of each cell: what turns it into a flux.
    const double* factors;
    const double* bulk_factors;  ///< the same for kappa, or null
};

/// The parts of the fluxes that the kernels for whole cells leave out, for the latest u.
struct FurtherFluxes {
    Views<const int> numbers;  ///< of the fitted cells in the list; -1 elsewhere
    const double* found;
    std::int64_t per_component;

    struct InBox {
        View<const int> number;
        const double* found;

        /// Per unit of a face's whole area. Two fitted cells share it equally.
        ASHLAR_INLINE double across(int axis, Index face) const {
            const int low = number(face - Index::unit(axis));
            const int high = number(face);
            const double sum = (low >= 0 ? found[std::int64_t{WallStencil::results} * low + 2 * axis + 1] : 0) +
                               (high >= 0 ? found[std::int64_t{WallStencil::results} * high + 2 * axis] : 0);
            return low >= 0 && high >= 0 ? sum / 2 : sum;
        }
        /// All of it, out of the fluid.
        ASHLAR_INLINE double through_wall(Index cell) const {
            return number(cell) >= 0 ? found[std::int64_t{WallStencil::results} * number(cell) + WallStencil::of_wall]
                                     : 0;
        }
    };
    ASHLAR_INLINE InBox in(int box, int component) const { return {numbers[box], found + component * per_component}; }
};

/// Those of some components on one level, for its boxes and a layer of ghosts.
class WallStencils {
public:
    /// Throws if a wall has no sound condition. Collective.
    WallStencils(const CellProblem& problem, int level, Part part, const WallTable& domain_walls);

    [[nodiscard]] FittedCells fitted() const {
        return {cells_.data(), std::ssize(cells_), stencils_.data(), factors_.data(),
                bulk_factors_.size() > 0 ? bulk_factors_.data() : nullptr};
    }
    /// Whether the level has walls, and all their conditions involve the value of u.
    [[nodiscard]] bool holds_everywhere() const { return holds_everywhere_; }

    /// For a `u` with two layers of ghosts.
    void find_fluxes(const Field<double>& u);
    [[nodiscard]] FurtherFluxes fluxes() const {
        return {numbers_.views(numbers_.ghosts()), found_.data(), std::ssize(cells_) * WallStencil::results};
    }

private:
    [[nodiscard]] DeviceArray<double> find_factors(const CellProblem& problem, const std::vector<LevelValues>& weighed,
                                                   const std::vector<LevelValues>& given, int level,
                                                   int component) const;

    Field<int> numbers_;
    DeviceArray<ListedPoint> cells_;
    DeviceArray<WallStencil> stencils_;
    DeviceArray<QuadraticWeights> quadratics_;  // for a stress alone
    DeviceArray<double> factors_;
    DeviceArray<double> bulk_factors_;
    DeviceArray<double> found_;
    bool holds_everywhere_ = true;
};

}  // namespace ashlar::detail::inline multigrid
