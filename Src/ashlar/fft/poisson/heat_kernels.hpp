#pragma once

#include <optional>
#include <vector>

#include "ashlar/fft/pencils/transform_axis.hpp"

namespace ashlar::detail::inline fft {

/// What minus the second derivative multiplies a mode by, in cells of unit width.
inline double symbol_of(double angle, bool is_spectral) {
    return square(is_spectral ? angle : 2 * std::sin(angle / 2));
}

/// The Green's function of `screening - div grad` with some axes open, cut off beyond the furthest pair of points, as a
/// sum of products of one factor for each axis. Docs/mathematics.md derives it.
struct HeatKernels {
    /// Of the terms of the sum. Their number is a multiple of 4.
    std::vector<double> weights;
    /// For each axis, and each coefficient from 0 to its length: the factor in each term.
    std::array<std::vector<double>, 3> factors;
    /// In place of the sum for the constant mode, if that has no limit.
    std::optional<double> at_zero;

    HeatKernels(const TransformAxes& axes, Point spacing, double screening, bool is_spectral);
};

}  // namespace ashlar::detail::inline fft
