#pragma once

#include "ashlar/device/launch/reduction.hpp"
#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/fft/pencils/decomposition.hpp"
#include "ashlar/fft/pencils/orbit.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline fft {

/// The Fourier transform of one real component, over all ranks and without scaling. Complex values take two.
class Pencils {
public:
    /// Collective.
    Pencils(const Runtime& runtime, const Geometry& geometry, const TransformAxes& axes);
    Pencils(const Pencils&) = delete;
    Pencils& operator=(const Pencils&) = delete;
    ~Pencils();

    [[nodiscard]] const Runtime& runtime() const { return points_.runtime(); }
    [[nodiscard]] const Geometry& geometry() const { return points_.geometry(); }
    [[nodiscard]] const TransformAxes& axes() const { return axes_; }
    /// Throws, in the name of `user`, unless it can transform that field.
    void require_suitable(const FieldBase& field, const char* user) const;

    /// Returns this rank's coefficients, and folds the `magnitude_bits` of the values into `largest`. Collective.
    [[nodiscard]] DeviceArray<double> forward(const Field<double>& u, int component, Reduction& largest) const;
    /// Collective.
    void backward(DeviceArray<double> coefficients, Field<double>& u, int component) const;

    /// For coefficients that are not yet set.
    [[nodiscard]] DeviceArray<double> make_room() const;
    /// As a kernel sees them.
    [[nodiscard]] Coefficients view(DeviceArray<double>& coefficients) const;
    /// The orbits that a rank has, which may be none.
    [[nodiscard]] Box orbits_of(int rank) const;
    /// Those of this rank.
    [[nodiscard]] const WorkList& orbits() const { return orbits_; }

private:
    struct Arrays;
    struct Stage;

    [[nodiscard]] bool is_laid_out_as_needed(const FieldBase& field) const;

    TransformAxes axes_;
    Decomposition decomposition_;
    Layout points_;  // what the first stage starts from, by the field's own indices
    WorkList orbits_;
    std::vector<std::unique_ptr<Stage>> stages_;
    std::array<DeviceArray<Complex>, 3> turns_;
};

}  // namespace ashlar::detail::inline fft
