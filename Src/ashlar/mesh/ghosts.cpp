#include "ashlar/mesh/ghosts.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/kernel/nan_check.hpp"

namespace ashlar {
namespace {

void fill_by_own_boundaries(const std::vector<FieldToFill>& fields, std::optional<double> time, bool is_within_level) {
    std::vector<detail::GhostFill> fills;
    fills.reserve(fields.size());
    for (const FieldToFill& any : fields) fills.push_back({any.field, &any.field->spec(), time, is_within_level});
    detail::fill_together(fills);
}

}  // namespace

template <FieldValue T>
void fill_ghosts(const Field<T>& field, std::optional<double> time) {
    detail::fill_together({{&field, &field.spec(), time}});
}

void fill_ghosts(const std::vector<FieldToFill>& fields, std::optional<double> time) {
    fill_by_own_boundaries(fields, time, false);
}

void fill_ghosts_within_level(const std::vector<FieldToFill>& fields, std::optional<double> time) {
    fill_by_own_boundaries(fields, time, true);
}

template <FieldValue T>
void unify_shared_points(Field<T>& field) {
    field.require_values("unify_shared_points");
    const detail::Views<T> values = field.views(0);
    detail::shared_points_plan(field).template run<T>("unify shared points", {values.read_only()}, values);
}

#define ASHLAR_INSTANTIATE(T)                                          \
    template void fill_ghosts(const Field<T>&, std::optional<double>); \
    template void unify_shared_points(Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
