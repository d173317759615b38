#include "ashlar/fft/fft.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/fft/library.hpp"
#include "ashlar/fft/pencils/spectrum.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {
namespace {

constexpr const char* an_fft = "an Fft";

struct AddToShells {
    Modes modes;
    double per_width;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins shells, View<const double> spectrum) const {
        double squares = 0;
        for (int n = 0; n < spectrum.components; ++n) squares += square(spectrum(i, j, k, n));
        shells.add(int(std::floor(detail::length_of(modes.wave_vector(i, j, k)) * per_width + 0.5)),
                   modes.weight(i, j, k) * squares);
    }
};

Modes::Axis modes_along(const detail::TransformAxis& axis, double spacing, bool is_halved) {
    const int n = axis.points;
    if (is_halved) return {2 * pi / (n * spacing), 0, 2, n, n, {0, n % 2 == 0 ? n / 2 : 0}};
    if (!axis.has_walls()) return {2 * pi / (n * spacing), 0, 1, n, (n + 1) / 2, {0, 0}};
    const bool has_sines = axis.basis == detail::TransformAxis::Basis::sines;
    const int plain = axis.is_mirrored ? -1 : has_sines ? n - 1 : 0;
    return {pi / (n * spacing), axis.is_mirrored ? 0.5 : has_sines ? 1 : 0, 0.5, n, n, {plain, plain}};
}

detail::Ends ends_for_fft(const FieldBase& like) {
    detail::require_fft(an_fft);
    like.geometry().require_uniform(an_fft);
    return detail::ends_of(like.geometry(), like.spec().boundaries, 0, like.name(), an_fft, false);
}

}  // namespace

bool has_fft() { return detail::has_fft_library(); }

struct Fft::State {
    detail::Ends ends;
    int parts;  // of a value
    detail::Pencils pencils;
    detail::SpectrumLayout spectra;

    State(const FieldBase& like, FftSpec options)
        : ends(ends_for_fft(like)),
          parts(options.is_complex ? 2 : 1),
          pencils(like.runtime(), like.geometry(), detail::axes_between(ends, like.geometry())),
          spectra(pencils, options.is_complex) {
        pencils.require_suitable(like, an_fft);
    }

    [[nodiscard]] FieldSpec spec_for(int components) const {
        if (components % parts != 0)
            detail::fail("an Fft of complex values needs components in pairs, and was given {}", components);
        return {.name = "spectrum", .components = components / parts * spectra.parts()};
    }

    void require_pair(const Field<double>& u, const Field<double>& spectrum) const {
        pencils.require_suitable(u, an_fft);
        const Boundaries& walls = u.spec().boundaries;
        const std::vector<Side> sides = walls_of(u.geometry());
        for (int n = 0; n < u.components(); ++n)
            if (std::ranges::any_of(sides,
                                    [&](Side side) { return walls.at(side, n).kind != Boundary::Kind::unset; }) &&
                detail::ends_of(u.geometry(), walls, n, u.name(), an_fft, false) != ends)
                detail::fail(
                    "component {} of field '{}' has other kinds of wall than its Fft was made for; make "
                    "one for that subfield",
                    detail::numbered(n), u.name());
        if (spectrum.layout().boxes() != spectra.layout().boxes() ||
            spectrum.layout().owners() != spectra.layout().owners() || spectrum.centring() != Centring::cell() ||
            spectrum.components() != spec_for(u.components()).components)
            detail::fail("field '{}' cannot hold the spectrum of '{}'; get one from make_spectrum({})", spectrum.name(),
                         u.name(), u.components());
    }
};

Fft::Fft(const FieldBase& like, FftSpec options) : state_(std::make_shared<State>(like, options)) {}
Fft::Fft(Fft&&) noexcept = default;
Fft& Fft::operator=(Fft&&) noexcept = default;
Fft::~Fft() = default;

Modes Fft::modes() const {
    const auto along = [&](int axis) {
        return modes_along(state_->pencils.axes()[axis], state_->pencils.geometry().spacing()[axis],
                           axis == 0 && state_->spectra.is_halved());
    };
    return {along(0), along(1), along(2)};
}

const Layout& Fft::spectrum_layout() const { return state_->spectra.layout(); }

Field<double> Fft::make_spectrum(int components) const {
    return {state_->spectra.layout(), state_->spec_for(components)};
}

void Fft::forward(const Field<double>& u, Field<double>& spectrum) const {
    const State& state = *state_;
    state.require_pair(u, spectrum);
    u.require_values(an_fft);
    for (int n = 0; n < u.components(); ++n) {
        detail::Reduction unwanted(u.runtime().device());
        DeviceArray<double> coefficients = state.pencils.forward(u, n, unwanted);
        state.spectra.take(coefficients, n % state.parts == 1, spectrum, n / state.parts * state.spectra.parts());
    }
    spectrum.mark_written();
}

void Fft::backward(const Field<double>& spectrum, Field<double>& u) const {
    const State& state = *state_;
    state.require_pair(u, spectrum);
    spectrum.require_values(an_fft);
    for (int n = 0; n < u.components(); ++n)
        state.pencils.backward(
            state.spectra.give(spectrum, n / state.parts * state.spectra.parts(), n % state.parts == 1), u, n);
}

double Fft::shell_width() const {
    const Modes all = modes();
    const int dimensions = state_->pencils.geometry().dimensions();
    return std::min({all.x.step, dimensions > 1 ? all.y.step : HUGE_VAL, dimensions > 2 ? all.z.step : HUGE_VAL});
}

std::vector<double> Fft::power_spectrum(const Field<double>& u, std::optional<double> width) const {
    constexpr double most_shells = 131072;
    const double chosen = width.value_or(shell_width());
    const Modes all = modes();
    const auto highest = [](const Modes::Axis& axis, int count) {
        return greater(axis.wave_number(count - 1), std::abs(axis.wave_number(count / 2)));
    };
    const Index count = state_->spectra.layout().geometry().domain().extent();
    const double longest =
        detail::length_of({highest(all.x, count.x), highest(all.y, count.y), highest(all.z, count.z)});
    if (!std::isnormal(chosen) || chosen < 0 || longest > (most_shells - 1) * chosen)
        detail::fail(
            "the power spectrum of '{}' cannot have shells of width {}: that must be positive, and large enough "
            "for {} of them to reach the wave number {:.3g}",
            u.name(), chosen, most_shells, longest);
    Field<double> spectrum(state_->spectra.layout(), state_->spec_for(u.components()), Unwritten{});
    forward(u, spectrum);
    const double per_width = 1 / chosen;
    return reduce_bins("fft: power spectrum", int(std::floor(longest * per_width + 0.5)) + 1, reads(spectrum),
                       AddToShells{all, per_width});
}

}  // namespace ashlar
