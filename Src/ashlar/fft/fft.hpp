#pragma once

/// @file
/// Fourier, sine and cosine transforms of a field that covers a uniform domain, on any layout. On a CPU no result
/// depends on boxes, ranks or threads.

#include "ashlar/base/support/shared.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Whether the build has a library for transforms. An Fft, a DirectSolver and an open boundary all need one.
bool has_fft();

/// What the points of a spectrum stand for. Kernels capture it.
struct Modes {
    /// In radians per unit length. Along a periodic axis the upper half of the modes have negative wave numbers.
    ASHLAR_INLINE Point wave_vector(int i, int j, int k) const {
        return {x.wave_number(i), y.wave_number(j), z.wave_number(k)};
    }
    /// The mean square of a field is the sum over its modes of this times the amplitude's square.
    ASHLAR_INLINE double weight(int i, int j, int k) const { return x.weight(i) * y.weight(j) * z.weight(k); }

    /// @cond LIBRARY
    struct Axis {
        double step;   // between wave numbers
        double first;  // in steps
        double usual_weight;
        int count;
        int first_negative;
        int plain[2];  // the modes whose weight is 1

        ASHLAR_INLINE double wave_number(int n) const { return step * (first + (n < first_negative ? n : n - count)); }
        ASHLAR_INLINE double weight(int n) const { return choose(n == plain[0] || n == plain[1], 1.0, usual_weight); }
    };
    Axis x, y, z;
    /// @endcond
};

/// What an Fft transforms.
struct FftSpec {
    /// Whether components come in pairs, each the real and the imaginary part of a complex value.
    bool is_complex = false;
};

/// Takes fields to the amplitudes of their modes, and back.
///
/// The modes along a periodic axis are waves, `exp(i k x)` with x counted from the first point. Between walls they are
/// sines or cosines of the distance from the low wall: whichever are zero at a `dirichlet` wall, and flat at a
/// `neumann` one. A field is the plain sum of its modes, so `backward` undoes `forward` with no further scaling.
///
/// A spectrum is an ordinary Field, whose indices number the modes from 0. Each amplitude takes two components, real
/// and imaginary; but just one for real values with no periodic axis. For real values that are periodic in x, it has
/// only the modes that run forwards along x.
class Fft {
public:
    /// For fields with the mesh of `like`, and the kinds of wall of its first component. Throws if the build has no
    /// library for transforms, the mesh is not uniform, or a wall is neither `dirichlet` nor `neumann`. Collective.
    explicit Fft(const FieldBase& like, FftSpec options = {});
    Fft(Fft&&) noexcept;
    Fft& operator=(Fft&&) noexcept;
    ~Fft();

    [[nodiscard]] Modes modes() const;
    /// For fields of your own on the modes, such as a filter.
    [[nodiscard]] const Layout& spectrum_layout() const;
    /// All zero, for a field of so many components.
    [[nodiscard]] Field<double> make_spectrum(int components = 1) const;

    /// Transforms all components. Throws unless `u` has values on the whole of that mesh and no other kinds of wall,
    /// and `spectrum` is from `make_spectrum`. Points on faces or nodes serve only along periodic axes. Collective.
    void forward(const Field<double>& u, Field<double>& spectrum) const;
    /// Leaves the spectrum as it is. Real values get the real part of the sum. Throws likewise. Collective.
    void backward(const Field<double>& spectrum, Field<double>& u) const;
    /// For a subfield that is made in the call.
    void backward(const Field<double>& spectrum, Field<double>&& subfield) const { backward(spectrum, subfield); }

    /// The least of the axes' steps between wave numbers.
    [[nodiscard]] double shell_width() const;
    /// What the modes in each shell of wave vectors add to the mean square of `u`, over all its components. Shell n has
    /// those whose length is nearest to n times `width`, which by default is `shell_width`. Throws if that makes over
    /// 131,072 shells. Collective.
    [[nodiscard]] std::vector<double> power_spectrum(const Field<double>& u, std::optional<double> width = {}) const;

private:
    struct State;
    detail::Shared<State> state_;
};

}  // namespace ashlar
