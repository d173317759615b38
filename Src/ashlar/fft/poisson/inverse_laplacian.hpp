#pragma once

#include "ashlar/fft/pencils/pencils.hpp"

namespace ashlar::detail::inline fft {

/// Solves `a u - b div grad u = f` by transforms, with zero for the value or gradient on any walls.
class InverseLaplacian {
public:
    /// The most points along an axis, if any is open: the tables of the Green's function take 2 KB for each.
    static constexpr int most_points_if_open = 65536;

    /// With `is_spectral` the derivatives are exact for each mode, and otherwise those of the usual stencil.
    /// Collective.
    InverseLaplacian(const Runtime& runtime, const Geometry& geometry, const Ends& ends, bool is_spectral);

    [[nodiscard]] const Pencils& pencils() const { return pencils_; }
    [[nodiscard]] bool is_for(const Geometry& geometry, const Ends& ends, bool is_spectral) const;
    /// Whether without `a` nothing fixes the mean of u. That of f is then ignored, and u's is zero.
    [[nodiscard]] bool leaves_mean_free() const;

    /// Turns the coefficients of f into those of u, ready for the backward transform. `a` and `b` do not differ in
    /// sign, and are not both zero.
    void apply(double a, double b, DeviceArray<double>& coefficients);

private:
    void tabulate_green(double screening);

    Ends ends_;
    bool is_spectral_;
    Pencils pencils_;
    std::array<DeviceArray<double>, 3> symbols_;  // for each coefficient
    std::optional<double> screening_;             // that the Green's function is for
    DeviceArray<double> green_;
};

}  // namespace ashlar::detail::inline fft
