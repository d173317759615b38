#include "ashlar/multigrid/cell/seven_point.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"
#include "ashlar/multigrid/cell/cell_discretisation.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

ASHLAR_INLINE Index towards(int side) { return (2 * (side % 2) - 1) * Index::unit(side / 2); }

// Zero along an inactive axis, for which the field has no components.
ASHLAR_INLINE double coefficient_of(const View<const double>& coefficients, Index cell, int side) {
    return choose(side + 1 < coefficients.components, coefficients(cell, lesser(side + 1, coefficients.components - 1)),
                  0.0);
}

// A sum that is only the rounding of its terms is zero, or no such equation could be singular.
ASHLAR_INLINE double unless_rounding(double sum, double centre) {
    return choose(std::abs(sum) > 16 * std::numeric_limits<double>::epsilon() * std::abs(centre), sum, 0.0);
}

ASHLAR_INLINE double row_sum_of(const View<const double>& coefficients, Index cell) {
    double sum = coefficients(cell, 0);
    ASHLAR_UNROLL
    for (int side = 0; side < 6; ++side) sum += coefficient_of(coefficients, cell, side);
    return unless_rounding(sum, coefficients(cell, 0));
}

struct StencilResidual {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const double> coefficients;
    Views<const double> values;
    Source rhs;
    Shift shift;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [c = coefficients[box], u = values[box], source = rhs[box], less = shift](int i, int j, int k) {
            const Index cell(i, j, k);
            // Differences first, so that a large background costs no digits.
            double left = row_sum_of(c, cell) * u(cell);
            ASHLAR_UNROLL
            for (int side = 0; side < 6; ++side)
                left += coefficient_of(c, cell, side) * (u(cell + towards(side)) - u(cell));
            return PointResidual{less.taken_from(source(cell)) - left};
        };
    }
};

// A cell's equation, times the unit and its share of a volume, as the cycle sees it.
struct Row {
    struct Coupling {
        double diffusion;  // what the neighbour has in common with it
        double inflow;
        double imbalance;  // its own entry less the neighbour's
        double boundary_weight;
        bool is_present;
    };

    View<const double> coefficients;
    View<const float> boundary_weights;
    VolumeShares shares;
    double unit;
    Index cell;

    ASHLAR_INLINE double entry(Index of, int side) const {
        return -unit * shares(of) * coefficient_of(coefficients, of, side);
    }
    ASHLAR_INLINE double mass() const { return unit * shares(cell) * row_sum_of(coefficients, cell); }

    // Central differences of a fast flow have an entry of the wrong sign, on which sweeps would diverge. The cycle gets
    // the upwind form of the same flow and diffusion.
    ASHLAR_INLINE Coupling to_present(int side) const {
        const Index neighbour = cell + towards(side);
        const double own = entry(cell, side);
        const bool is_present = boundary_weights(neighbour) == present_cell;
        const double other = is_present ? entry(neighbour, side ^ 1) : own;
        const double common = lesser(own, other) >= 0 ? lesser(own, other) : greater((own + other) / 2, 0.0);
        return {common, greater(own - other, 0.0), own - other, 0, is_present};
    }

    // An absent neighbour has no equation to compare with, so the diffusion is taken to be that on the other side.
    ASHLAR_INLINE Coupling coupling(int side, bool has_inflows) const {
        const Coupling found = to_present(side);
        if (found.is_present) return found;
        const double own = entry(cell, side);
        const double opposite = to_present(side ^ 1).diffusion;
        const double diffusion = !has_inflows ? found.diffusion : own < 0 ? opposite : lesser(own, opposite);
        return {diffusion, greater(own - diffusion, 0.0), 0, boundary_weights(cell + towards(side)), false};
    }
};

// What is learnt from the largest of each over the rows. The mass is negated for that.
enum Figure : std::uint8_t { strongest_x, strongest_y, strongest_z, least_mass, asymmetry, column_sum };

struct SurveyRows {
    VolumeShares shares;
    double unit;
    Point cells;  // along each axis of the domain

    ASHLAR_INLINE std::array<double, 6> operator()(int i, int j, int k, View<const double> c,
                                                   View<const float> weights) const {
        const Row row{c, weights, shares, unit, {i, j, k}};
        const double diagonal = unit * shares(row.cell) * c(row.cell, 0);
        std::array<double, 6> figures{0, 0, 0, -row.mass(), 0, 0};
        double column = row.mass();
        ASHLAR_UNROLL
        for (int side = 0; side < 6; ++side) {
            const Row::Coupling coupling = row.to_present(side);
            figures[side / 2] += (coupling.diffusion + coupling.inflow) / 2;
            // This is the Peclet number of the whole domain, by which a slight flow may yet outweigh diffusion.
            figures[asymmetry] = greater(figures[asymmetry], cells[side / 2] * std::abs(coupling.imbalance) /
                                                                 (coupling.diffusion + 0x1p-30 * diagonal));
            column += coupling.imbalance;
        }
        figures[column_sum] = std::abs(unless_rounding(column, diagonal));
        return figures;
    }
};

// Near the binary logarithm of each axis's couplings, by their bits, so that all backends agree.
struct WeighRows {
    SurveyRows survey;

    ASHLAR_INLINE std::array<double, 3> operator()(int i, int j, int k, View<const double> c,
                                                   View<const float> weights) const {
        const std::array<double, 6> figures = survey(i, j, k, c, weights);
        const auto bits = [&](int axis) { return double(std::bit_cast<int>(float(greater(figures[axis], 0x1p-60)))); };
        return {bits(0), bits(1), bits(2)};
    }
};

struct AssembleRows {
    Views<const double> coefficients;
    Views<const float> boundary_weights;
    VolumeShares shares;
    double unit;
    Views<int> stencil;
    Views<int> inflows;  // with no slots if there are none

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, box](int i, int j, int k) -> std::uint64_t {
            const Row row{coefficients[box], boundary_weights[box], shares, unit, {i, j, k}};
            StencilEntries found{};
            double mass = row.mass();
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                const Row::Coupling low = row.coupling(2 * axis, inflows.slots != nullptr);
                const Row::Coupling high = row.coupling(2 * axis + 1, inflows.slots != nullptr);
                const auto stored = [](const Row::Coupling& coupling) {
                    return float(coupling.is_present ? coupling.inflow : -coupling.inflow * coupling.boundary_weight);
                };
                found.off_diagonal[axis] = low.is_present ? float(low.diffusion) : 0;
                found.boundary_term[axis] =
                    float(low.diffusion * low.boundary_weight + high.diffusion * high.boundary_weight);
                mass += low.inflow * low.boundary_weight + high.inflow * high.boundary_weight;
                if (inflows.slots != nullptr) inflows[box](row.cell, axis) = word_of(stored(low), stored(high));
            }
            found.mass = float(mass);
            return magnitude_bits(PackedStencil::store(stencil[box], row.cell, found));
        };
    }
};

class SevenPointDiscretisation final : public CellDiscretisation {
public:
    SevenPointDiscretisation(const SevenPointProblem& problem, Part part)
        : CellDiscretisation(problem, part), problem_(problem) {
        constexpr double least_peclet_number = 0.1;
        const char* label = "multigrid: survey stencil";
        for (int level = 0; level < stack().size(); ++level) {
            const Field<float> weights = weigh_boundaries(level, {0, 1});
            const Index cells = weights.geometry().domain().size();
            const SurveyRows survey{
                VolumeShares::of(weights.layout()), unit(), {double(cells.x), double(cells.y), double(cells.z)}};
            const auto c = reads(problem.coefficients[level], Reach{1});
            const std::array<double, 6> most = reduce_max(label, c, reads(weights, Reach{1}), survey);
            const std::array<double, 3> bits = reduce_sum(label, c, reads(weights, Reach{1}), WeighRows{survey});
            const auto typical = [&](int axis) -> double {
                return most[axis] > 0 ? std::bit_cast<float>(int(bits[axis] / double(weights.layout().cell_count())))
                                      : 0;
            };
            sizes_.push_back({{typical(0), typical(1), typical(2)},
                              {most[strongest_x], most[strongest_y], most[strongest_z]},
                              greater(-most[least_mass], 0.0),
                              false,
                              most[asymmetry] > least_peclet_number});
            is_symmetric_ = is_symmetric_ && !sizes_.back().has_inflows;
            conserves_ = stack().size() == 1 && most[column_sum] == 0;
        }
    }

    [[nodiscard]] bool is_symmetric() const override { return is_symmetric_; }
    [[nodiscard]] const char* advice() const override {
        return "check that the central coefficient outweighs the others, as it does for diffusion and upwind advection";
    }
    // It is asked only of singular equations. Unless those conserve u, no mean tells whether they have a solution.
    double mean(DoubleVector& values, int component) override {
        if (!conserves_)
            fail(
                "the SevenPoint for '{}' leaves a constant free, and does not conserve u{}, so it has no solution for "
                "most "
                "right-hand sides; hold u at a wall, or write the fluxes as an Operator",
                stack().name(), stack().size() > 1 ? " where levels meet" : "");
        return CellDiscretisation::mean(values, component);
    }
    [[nodiscard]] StencilSizes stencil_sizes(int level, int /*component*/) const override { return sizes_[level]; }

    LevelStencil assemble_stencil(int level, Part components) override {
        const char* label = "multigrid: assemble stencil";
        const Layout& layout = stack().layout(level);
        const auto words = [&](int count) {
            return Field<int>(layout, {.name = "multigrid.stencil", .components = count, .ghosts = cycle_ghosts},
                              Unwritten{});
        };
        LevelStencil result{words(PackedStencil::words), {}, false, true, true};
        if (sizes_[level].has_inflows) result.inflows = words(PackedInflows::words);
        const Field<float> weights = weigh_boundaries(level, components);
        const Index active = layout.geometry().active();
        const std::uint64_t row_sums = fold_over<Largest>(
            label, KernelRequest(label, writes(result.stencil)).points(),
            AssembleRows{problem_.coefficients[level].views(active), weights.views(active), VolumeShares::of(layout),
                         unit(), result.stencil.views(0), result.inflows ? result.inflows->views(0) : Views<int>{}});
        if (level == 0) result.has_row_sums.push_back(largest_magnitude(layout.runtime(), row_sums) != 0);
        return result;
    }

private:
    const SevenPointProblem& problem_;
    std::vector<StencilSizes> sizes_;
    bool is_symmetric_ = true;
    bool conserves_ = false;
};

StencilResidual residual_of(const SevenPointProblem& problem, const CellProblem::Operand& on, const Shifts& shifts) {
    return {problem.coefficients[on.level].views(0), on.u.views(on.u.ghosts()), problem.rhs.on(on.level, on.part.first),
            shifts[0]};
}

}  // namespace

SevenPointProblem::SevenPointProblem(const Equation& equation, Stack unknown, const Fields<const double>* given_rhs)
    : CellProblem(equation, std::move(unknown), given_rhs, "beta") {
    const char* role = "the field of coefficients";
    const int count = 1 + 2 * stack.geometry(0).dimensions();
    stack.require(equation.stencil, Centring::cell(), count, role);
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (int level = 0; level < stack.size(); ++level) {
        const Field<double>& given = equation.stencil.on(stack.layout(level), Centring::cell(), role);
        require_finite(given, role, stack.place_of(level));
        least = lesser(least, minimum(given));
        most = greater(most, maximum(given));
        if (least <= 0 && most >= 0)
            fail("the central coefficient in '{}' runs from {} to {}{}; it must have one sign, and never be zero",
                 given.name(), least, most, stack.place_of(level));
        Field<double>& own = coefficients.emplace_back(
            given.layout(), FieldSpec{.name = given.name(), .components = count, .ghosts = 1}, Unwritten{});
        copy(given, own);
        exchange_ghosts(own);
    }
    unit_ = std::ldexp(least > 0 ? 1.0 : -1.0, -std::ilogb(greater(most, -least)));
}

std::unique_ptr<Discretisation> SevenPointProblem::discretise(Part part) const {
    return std::make_unique<SevenPointDiscretisation>(*this, part);
}

void SevenPointProblem::residual(const Operand& on, const Shifts& shifts, Field<double>& r) const {
    store_double("multigrid: residual", residual_of(*this, on, shifts), r);
}

void SevenPointProblem::residual(const Operand& on, const Shifts& shifts, double scale, Field<float>& r,
                                 Reduction& largest) const {
    by_volume_if_need_be(r.layout(), residual_of(*this, on, shifts),
                         [&](const auto& body) { store_float("multigrid: residual", body, scale, r, largest); });
}

void SevenPointProblem::fluxes(const Operand& /*on*/, int /*axis*/, Field<double>& /*faces*/) const {
    fail("the equation for '{}' is a SevenPoint, which has no fluxes", stack.name());
}

}  // namespace ashlar::detail::inline multigrid
