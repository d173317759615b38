#pragma once

#include <limits>

#include "ashlar/device/launch/reduction.hpp"
#include "ashlar/linear/krylov/vectors.hpp"
#include "ashlar/linear/solve_report.hpp"

namespace ashlar::detail::inline linear {

/// A constant that is taken from a right-hand side. It is held in two parts, because what is left may be as small as
/// its last digit, and must have no mean all the same.
struct Shift {
    double high = 0;
    double low = 0;

    ASHLAR_INLINE double taken_from(double value) const { return (value - high) - low; }
};

/// Linear equations on one or more levels, in double precision, with their right-hand side. A residual is zero at the
/// points that are not unknowns: those under a finer level, and nodes that hang or are fixed by a wall. All virtual
/// members are collective.
class System {
public:
    /// What an iteration needs to know of the unknown.
    struct Subject {
        std::string name;
        int levels;
        int components;
        int first_component;  ///< the number by which the program knows component 0
    };

    explicit System(Subject subject) : subject_(std::move(subject)), shifts_(subject_.components) {}
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    [[nodiscard]] const Subject& subject() const { return subject_; }
    /// What is taken from the right-hand side of a component, to make a singular problem solvable.
    [[nodiscard]] Shift& shift(int component) { return shifts_[component]; }

    /// A vector like the unknown, not yet written.
    [[nodiscard]] virtual DoubleVector make_vector() const = 0;
    /// Copies the first guess into `u`, and returns its largest magnitude.
    virtual double load_guess(DoubleVector& u) const = 0;
    /// The signed power of two by which the operator becomes positive, with a largest diagonal entry of 1 to 2.
    [[nodiscard]] virtual double unit() const = 0;
    /// Whether it has a term in u with no derivative.
    [[nodiscard]] virtual bool has_mass_term() const = 0;
    /// Whether it is so near to symmetric that conjugate gradients serve.
    [[nodiscard]] virtual bool is_symmetric() const { return true; }
    /// The relative error of its arithmetic. Unless that is a double's rounding, a solve stops at the floor it causes.
    [[nodiscard]] virtual double precision() const { return std::numeric_limits<double>::epsilon(); }
    /// What to try if a solve does not converge.
    [[nodiscard]] virtual const char* advice() const = 0;
    /// Throws, naming the place, if the right-hand side is NaN or infinite anywhere.
    virtual void require_finite_source() const = 0;

    /// For an operator whose unknowns fall into sealed pockets, and which deals with the singular ones itself. The
    /// first makes them solvable or throws, and the second gives each a mean of zero.
    virtual void balance_pockets(const SolveOptions& /*options*/, SolveReport& /*report*/) {}
    virtual void centre_pockets(DoubleVector& /*u*/) {}

    /// Sets the points that walls fix. No correction changes them.
    virtual void impose_walls(DoubleVector& /*u*/) {}
    /// Sets covered and hanging points from the level that holds the unknowns there.
    virtual void synchronise(DoubleVector& values) = 0;
    /// Over the domain, by volume. Only equations that can be singular need this and the next.
    virtual double mean(DoubleVector& /*values*/, int /*component*/) { return 0; }

    /// Sets `shares` to each point's share of a cell's volume, which is zero where it is not an unknown.
    virtual void find_volumes(int /*level*/, Field<float>& /*shares*/) const {}
    /// Takes from one component of a residual its mean by volume, and returns that.
    double take_mean(FloatVector& r, int component) const;
    /// Those shares on all levels, stored as a preconditioner's vectors are; or null, if every unknown has a whole
    /// cell, or the norm is by volume.
    [[nodiscard]] virtual const FloatVector* partial_volumes() const { return nullptr; }

    /// These set what they need of `u` that follows from its unknowns, ghosts included.
    virtual void residual(DoubleVector& u, DoubleVector& r) = 0;
    /// Sets `r` to the residual times `scale` and each point's share of a cell's volume. Folds the `magnitude_bits` of
    /// the true residuals into `largest`.
    virtual void residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) = 0;
    /// The same, and returns their largest.
    double residual(DoubleVector& u, double scale, FloatVector& r);
    /// The same without that, and so without a wait.
    void store_residual(DoubleVector& u, double scale, FloatVector& r);

    /// The largest source in the volume of a point of the coarsest level, which finer levels count for by their mean.
    /// The source is the right-hand side less its shift, and given `u`, less the term in u that has no derivative.
    virtual double largest_source(const DoubleVector* u) = 0;

    /// The weights of the Jacobi steps that follow the preconditioner, if that approximates the operator only loosely.
    [[nodiscard]] virtual std::vector<double> jacobi_weights() const { return {}; }
    /// What those steps divide the residual by, in units of `unit()`. It is zero where there is no unknown.
    [[nodiscard]] virtual const FloatVector* jacobi_diagonal() const { return nullptr; }

protected:
    /// Comes first when a residual is wanted in single precision. No launches are held back during it, so it may call
    /// a program's functions.
    virtual void prepare_residual(DoubleVector& /*u*/) {}

    void start_anew(std::string name) {
        subject_.name = std::move(name);
        shifts_.assign(shifts_.size(), {});
    }

private:
    Subject subject_;
    std::vector<Shift> shifts_;
};

}  // namespace ashlar::detail::inline linear
