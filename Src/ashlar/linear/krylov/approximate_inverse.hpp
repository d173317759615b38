#pragma once

#include "ashlar/linear/krylov/vectors.hpp"

namespace ashlar::detail::inline linear {

/// Estimates, in single precision, the correction for a System's residual. All members are collective.
class ApproximateInverse {
public:
    enum class Form : std::uint8_t {
        fast,  ///< gains most in one cycle on an easy problem

        light,      ///< the same at the least cost
        symmetric,  ///< positive definite on one level, as conjugate gradients want
    };

    ApproximateInverse() = default;
    ApproximateInverse(const ApproximateInverse&) = delete;
    ApproximateInverse& operator=(const ApproximateInverse&) = delete;
    virtual ~ApproximateInverse() = default;

    /// Whether its corrections are good enough to take as they are, if they gain enough.
    [[nodiscard]] virtual bool can_stand_alone() const { return true; }
    /// Whether the equations of a component leave its mean free.
    [[nodiscard]] virtual bool is_singular(int component) const = 0;

    /// A vector of the kind that `apply` takes, not yet written.
    [[nodiscard]] virtual FloatVector make_values() const = 0;
    /// `spare` does not keep its values. Returns whether `r` has kept its valid ones, as it does except in the fast
    /// form.
    virtual bool apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) = 0;
};

}  // namespace ashlar::detail::inline linear
