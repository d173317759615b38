#include "ashlar/amr/stored_fluxes.hpp"

#include "ashlar/amr/operators/face_fluxes.hpp"
#include "ashlar/amr/reflux/flux_sheets.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {

namespace {

constexpr const char* applying = "apply stored fluxes";

void require_fluxes_of(const FieldBase& field, const FaceFields& fluxes) {
    detail::require_whole_cells("stored fluxes", field);
    const int dimensions = field.geometry().dimensions();
    detail::require_conserved("stored fluxes", field, field.components());
    if (std::ssize(fluxes.by_axis) != dimensions)
        detail::fail("field '{}' was given fluxes on {} kinds of face; give one field for each of the {} axes",
                     field.name(), fluxes.by_axis.size(), dimensions);
    for (int axis = 0; const Field<double>* faces : fluxes.by_axis) {
        if (faces->layout() != field.layout() || faces->centring() != Centring::face(axis) ||
            faces->components() != field.components())
            detail::fail(
                "field '{}' was given where the fluxes of the {} components of '{}' belong, on the faces across {} of "
                "level {}",
                faces->name(), field.components(), field.name(), "xyz"[axis], field.layout().level());
        faces->require_values("stored fluxes");
        ++axis;
    }
}

}  // namespace

std::vector<Field<double>> make_faces(const Layout& layout, int components) {
    std::vector<Field<double>> faces;
    faces.reserve(3);
    for (int axis = 0; axis < layout.geometry().dimensions(); ++axis)
        faces.emplace_back(layout,
                           FieldSpec{.name = std::string("faces_") + "xyz"[axis],
                                     .components = components,
                                     .centring = Centring::face(axis)},
                           Unwritten{});
    return faces;
}

template <std::floating_point T>
void apply_stored_fluxes(AmrField<T>& field, const Level& level, const FaceFields& fluxes) {
    require_fluxes_of(field[level], fluxes);
    detail::require_unwritten(applying, field[level]);
    detail::subtract_divergence(field[level], &field.old(level), level.dt(), fluxes);
    record_stored_fluxes(field, level, level.dt(), fluxes);
}

void apply_stored_fluxes(AmrField<double>& field, const Stage& stage, const FaceFields& fluxes) {
    require_fluxes_of(field[stage.level], fluxes);
    detail::require_unwritten(applying, stage.rate(field));
    detail::subtract_divergence<double>(stage.rate(field), nullptr, 1, fluxes);
    record_stored_fluxes(field, stage.level, stage.duration, fluxes);
}

template <std::floating_point T>
void record_stored_fluxes(AmrField<T>& field, int level, double duration, const FaceFields& fluxes) {
    require_fluxes_of(field[level], fluxes);
    detail::with_flux_sheets(field, level, [&](std::span<const detail::FluxSheets> all) {
        for (const detail::FluxSheets& sheets : all) detail::record_faces(sheets, duration, fluxes);
    });
}

#define ASHLAR_INSTANTIATE(T)                                                         \
    template void apply_stored_fluxes(AmrField<T>&, const Level&, const FaceFields&); \
    template void record_stored_fluxes(AmrField<T>&, int, double, const FaceFields&);
ASHLAR_INSTANTIATE(double)
ASHLAR_INSTANTIATE(float)
#undef ASHLAR_INSTANTIATE

FaceFields::FaceFields(const std::vector<Field<double>>& faces) {
    for (const Field<double>& one : faces) by_axis.push_back(&one);
}

}  // namespace ashlar
