#pragma once

#include "ashlar/linear/krylov/approximate_inverse.hpp"
#include "ashlar/linear/solve_report.hpp"

namespace ashlar::detail::inline linear {

/// What tells one Krylov method from another. An Iteration gives its preconditioner the `source`, finds the effect of
/// the step that it gets back, moves by `length` along it, and hands both over to `keep`. All members are collective.
class KrylovMethod {
public:
    /// `method` is not `automatic`. Its vectors are made by `inverse`, which must outlive it.
    static std::unique_ptr<KrylovMethod> of(Krylov method, int restart, const ApproximateInverse& inverse);

    KrylovMethod() = default;
    KrylovMethod(const KrylovMethod&) = delete;
    KrylovMethod& operator=(const KrylovMethod&) = delete;
    virtual ~KrylovMethod() = default;

    /// Given the residual.
    virtual FloatVector& source(FloatVector& r) { return r; }
    /// It may first combine the step, and its effect on the residual, with earlier ones. It returns nothing, and
    /// forgets those, if the method has broken down.
    virtual std::optional<double> length(FloatVector& step, FloatVector& effect, const FloatVector& r) = 0;
    /// It may swap them for other vectors of the same kind.
    virtual void keep(FloatVector& step, FloatVector& effect) = 0;
    /// Forgets the earlier steps.
    virtual void restart() = 0;
};

}  // namespace ashlar::detail::inline linear
