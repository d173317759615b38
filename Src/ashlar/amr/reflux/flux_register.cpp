#include "ashlar/amr/reflux/flux_register.hpp"

#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"

namespace ashlar::detail::inline amr {
namespace {

template <class T>
struct Correct {
    InterfacesByCell interfaces;
    Views<double> coarse_totals;
    Views<double> fine_totals;
    Views<T> field;
    Point inverse_spacing;
    Metric metric;

    ASHLAR_INLINE auto bind(int item, int component) const {
        return [this, item, u = field[interfaces.interfaces[item].coarse_box], component](int i, int j, int k) {
            // Each axis has at most two terms, whose order does not matter.
            Point gain;
            const double per_volume = metric ? 1 / metric.volume({i, j, k}) : 0;
            const bool is_first = interfaces.for_each_at(item, {i, j, k}, [&](int number, const Interface& interface) {
                const double excess =
                    fine_totals[number](i, j, k, component) - coarse_totals[number](i, j, k, component);
                const double inflow =
                    (interface.above ? 1 : -1) * (metric ? per_volume : inverse_spacing[interface.axis]) * excess;
                gain = gain + Point{interface.axis == 0 ? inflow : 0, interface.axis == 1 ? inflow : 0,
                                    interface.axis == 2 ? inflow : 0};
            });
            if (is_first) u(i, j, k, component) += T(symmetric_sum(gain.x, gain.y, gain.z));
        };
    }
};

}  // namespace

void require_conserved(const char* label, const FieldBase& field, int flux_components) {
    if (field.centring() != Centring::cell())
        fail("kernel '{}' gives fluxes of field '{}', which is not cell-centred", label, field.name());
    if (field.components() != flux_components)
        fail(
            "kernel '{}' gives {} fluxes per face, but field '{}' has {} components; return a std::array of that size, "
            "or take the component as an argument after the axis",
            label, flux_components, field.name(), field.components());
}

void require_whole_cells(const char* label, const FieldBase& field) {
    if (field.layout().has_body())
        fail("'{}' would carry field '{}' through a body; use apply_cut_fluxes, with a kernel for the wall", label,
             field.name());
}

void require_both_sides(const char* label, const Access& access) {
    if (access.field->centring() == Centring::cell() && access.reach == 0)
        fail(
            "flux kernel '{}' reads the cells of field '{}' with no Reach, but the faces of a box lie beside its "
            "ghosts; give it at least Reach{{1}}",
            label, access.field->name());
}

void require_unwritten(const char* label, const FieldBase& field) {
    if (field.spec().evolves && field.has_some_values())
        fail(
            "kernel '{}' would step field '{}' from its old values, and lose what this step has written already; "
            "add the fluxes in one kernel, and apply sources after them",
            label, field.name());
}

FluxRegister::FluxRegister(const Layout& coarse, const Layout& fine, int components)
    : coarse_(coarse),
      fine_(fine),
      plan_(&FluxPlan::between(coarse, fine)),
      coarse_totals_(fine.runtime(), plan_->storage, components, "flux register"),
      fine_totals_(fine.runtime(), plan_->storage, components, "flux register") {
    coarse_totals_.array.set_to_zero();
    fine_totals_.array.set_to_zero();
}

template <FieldValue T>
void FluxRegister::correct(Field<T>& coarse) {
    coarse.require_values("flux correction");
    const int components = coarse.components();
    double* totals = fine_totals_.array.data();
    exchange("correct fluxes", coarse.runtime(), plan_->to, totals + plan_->first_sent_point * components, plan_->from,
             totals + plan_->first_received_point * components, sizeof(double) * components, [] {});
    launch("correct fluxes", plan_->coarse_cells, components,
           Correct<T>{plan_->by_cell(), coarse_totals_.views, fine_totals_.views, coarse.views(0),
                      coarse.geometry().inverse_spacing(), metric_if_any(coarse.layout())});
    coarse.mark_written();
}

template void FluxRegister::correct(Field<double>&);
template void FluxRegister::correct(Field<float>&);

}  // namespace ashlar::detail::inline amr
