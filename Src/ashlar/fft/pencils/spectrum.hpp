#pragma once

#include "ashlar/fft/pencils/pencils.hpp"

namespace ashlar::detail::inline fft {

/// The amplitudes of modes as an ordinary field, in boxes that lie where the Pencils leave their coefficients.
class SpectrumLayout {
public:
    /// Collective.
    SpectrumLayout(const Pencils& pencils, bool of_complex_values);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// Whether it leaves out the modes that run backwards along x, which are the conjugates of the others.
    [[nodiscard]] bool is_halved() const { return is_halved_; }
    /// How many components an amplitude takes.
    [[nodiscard]] int parts() const { return parts_; }

    /// Sets the amplitudes from `component` on. For the transform of an imaginary part, it adds to those of the real
    /// one.
    void take(DeviceArray<double>& coefficients, bool is_imaginary, Field<double>& spectrum, int component) const;
    /// The coefficients of the real or imaginary part of what those amplitudes add up to.
    [[nodiscard]] DeviceArray<double> give(const Field<double>& spectrum, int component, bool is_imaginary) const;

private:
    // A rank's boxes; and for the low and high coefficients along x and y, which of the boxes has their modes.
    struct Share {
        std::vector<Box> boxes;
        std::array<int, 4> box_of{};
    };
    [[nodiscard]] Share share_of(int rank) const;
    [[nodiscard]] Layout make_layout() const;
    template <class T>
    [[nodiscard]] auto amplitudes_in(const Views<T>& spectrum, DeviceArray<double>& coefficients, int component,
                                     bool is_imaginary) const;
    [[nodiscard]] bool is_plain() const;

    const Pencils& pencils_;
    bool is_halved_;
    int parts_;
    Layout layout_;
    std::array<int, 4> box_of_;
    WorkList conjugates_;
};

}  // namespace ashlar::detail::inline fft
