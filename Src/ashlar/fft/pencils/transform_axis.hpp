#pragma once

#include <array>

#include "ashlar/mesh/boundary.hpp"

namespace ashlar::detail::inline fft {

/// How values go on past one side of the domain.
enum class End : std::uint8_t { periodic, odd, even, open };
/// In the order of `Side::number`. Inactive axes count as periodic.
using Ends = std::array<End, 6>;

/// What the walls of a component say, whatever their values. Throws, in the name of `user`, unless each is Dirichlet or
/// Neumann, or is open and that is allowed.
Ends ends_of(const Geometry& geometry, const Boundaries& walls, int component, const std::string& field,
             const char* user, bool may_be_open);

/// How the points along one axis are given to a plain Fourier transform, and what its coefficients then stand for.
///
/// A cosine transform is a Fourier transform of the even points followed by the odd ones backwards (Makhoul, 1980). A
/// sine transform is that of the points with alternating signs, and has its modes in reverse. Between two different
/// walls the points are followed by their mirror image, and beside an open side by zeros.
struct TransformAxis {
    enum class Basis : std::uint8_t { waves, cosines, sines };

    int points = 1;
    int length = 1;  ///< of the transform
    int offset = 0;  ///< the zeros before the points
    Basis basis = Basis::waves;
    bool is_mirrored = false;
    bool is_open = false;

    static TransformAxis between(End low, End high, int points);
    /// One that leaves so many values as they are.
    static TransformAxis untouched(int count) { return {count, count}; }

    ASHLAR_INLINE bool has_walls() const { return basis != Basis::waves; }
    [[nodiscard]] bool keeps_order() const { return !has_walls() && length == points; }

    /// A position along the axis, and the factor that a value takes on its way from there.
    struct alignas(8) From {
        int index;
        float sign;
    };
    /// For each place in the transform, the point whose value goes there. For a zero, any point with the sign 0.
    [[nodiscard]] std::vector<From> points_by_place() const;
    /// The inverse.
    [[nodiscard]] std::vector<From> places_by_point() const;

    /// The coefficient that goes with `k`, which is at most half the length. Between walls, 0 has none, and this is the
    /// length itself.
    ASHLAR_INLINE int partner_of(int k) const { return k == 0 && !has_walls() ? 0 : length - k; }
    /// How many modes there are.
    ASHLAR_INLINE int modes() const { return is_mirrored ? points : length; }
    /// The number of the mode that a coefficient stands for, from 0; or -1 if there is none.
    ASHLAR_INLINE int mode_of(int k) const {
        if (k == length) return -1;
        if (is_mirrored) return (k & 1) == 0 ? -1 : (basis == Basis::sines ? length - k : k) >> 1;
        return basis == Basis::sines ? length - 1 - k : k;
    }
    /// The angle by which that mode advances from point to point, from 0 to pi.
    [[nodiscard]] double angle_of(int k) const {
        if (!has_walls()) return 2 * pi * lesser(k, length - k) / length;
        return pi * (basis == Basis::sines ? length - k : k) / length;
    }
};

using TransformAxes = std::array<TransformAxis, 3>;

TransformAxes axes_between(const Ends& ends, const Geometry& geometry);

}  // namespace ashlar::detail::inline fft
