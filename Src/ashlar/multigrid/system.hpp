#pragma once

#include "ashlar/multigrid/network.hpp"
#include "ashlar/multigrid/problem.hpp"

namespace ashlar::detail {

/// Values in single precision, from `make_cycle_field`: for each component, a Field for each level.
using Narrow = std::vector<std::vector<Field<float>>>;

/// The discrete equations for one Part of a Problem, across all its levels, in double precision. A residual is zero
/// at the points that are not unknowns: those under a finer level, and nodes that hang or are fixed by a wall.
/// Components count from the part's first. All members are collective.
class System {
public:
    System(const Problem& problem, Part part)
        : problem_(problem), part_(part), shifts_(part.count), below_(stack().below(part)) {}
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    static std::unique_ptr<System> of(const Problem& problem, Part part);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const Stack& stack() const { return problem_.stack; }
    [[nodiscard]] Part part() const { return part_; }
    /// What is taken from the right-hand side of a component.
    [[nodiscard]] Shift& shift(int component) { return shifts_[component]; }

    /// After the problem has.
    virtual void take_data() {
        shifts_.assign(part_.count, {});
        below_.reset();
        below_ = stack().below(part_);
    }

    /// Sets the points that walls fix. No correction changes them.
    virtual void impose_walls(Wide& /*u*/) {}
    /// Gives the points of one level that another stands for the values that follow from it.
    virtual void synchronise(Wide& values) = 0;
    /// Over the domain, by volume.
    virtual double mean(Wide& values, int component) = 0;

    /// Sets `shares` to each point's share of a cell's volume, which is zero where it is not an unknown.
    virtual void find_volumes(int level, Field<float>& shares) const = 0;

    /// Both set all of `u` that follows from its unknowns, ghosts included.
    virtual void residual(Wide& u, Wide& r) = 0;
    /// Sets `r` to the residual times `scale` and each point's share of a cell's volume. Returns its true norm.
    virtual double residual(Wide& u, double scale, Narrow& r) = 0;

    /// The largest source in the volume of a point of the coarsest level, which finer levels count for by their mean.
    /// The source is the right-hand side less its shift, and given `u`, less the term in u that has no derivative.
    virtual double largest_source(const Wide* u) = 0;

    /// For equations that the network describes only loosely: the weights of the Jacobi steps that follow a cycle.
    [[nodiscard]] virtual std::vector<double> jacobi_weights() const { return {}; }
    /// Adds one such step for the residual `r`.
    virtual void add_jacobi_step(double /*weight*/, const Narrow& /*r*/, Narrow& /*correction*/) {}

    /// Whether a wall holds u at some point of `level`, be it one that the coarsest level steps over.
    [[nodiscard]] virtual bool is_held(int level, int component) const = 0;
    /// A network like the equations of `level` by itself, times the problem's unit.
    virtual Description describe(int level, int component) = 0;
    /// Makes `coarse`, a copy of `r`, the residual that a correction on its level should answer.
    virtual void hand_down(const Field<float>& fine, Field<float>& r, Field<float>& coarse) = 0;
    /// Interpolates a correction to all points of `level`, and a layer of ghosts.
    virtual void hand_up(int level, const Field<float>& coarse, Field<float>& fine) = 0;

protected:
    [[nodiscard]] const std::optional<Field<double>>& below() const { return below_; }

private:
    const Problem& problem_;
    Part part_;
    std::vector<Shift> shifts_;
    std::optional<Field<double>> below_;
};

}  // namespace ashlar::detail
