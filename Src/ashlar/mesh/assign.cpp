#include "ashlar/mesh/assign.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"

namespace ashlar {
template <FieldValue T>
void fill(Field<T>& field, std::type_identity_t<T> value) {
    const detail::KernelRequest request("fill", with_ghosts(field));
    detail::set_points(request.points(), field, value, "fill");
    field.mark_written();
}

template <FieldValue T>
void copy(const Field<T>& from, Field<T>& to) {
    from.require_values("copy");
    if (from.runtime() != to.runtime() || from.geometry().domain() != to.geometry().domain() ||
        from.centring() != to.centring() || from.components() != to.components())
        detail::fail("field '{}' cannot be copied to '{}': they differ in runtime, domain, centring or components",
                     from.name(), to.name());
    to.require_aligned_with(from, "copy");
    detail::copy_plan_between(from.layout(), to.layout(), to.centring())
        .template run<T>("copy", {from.views(0)}, to.views(0));
    to.mark_written();
}

#define ASHLAR_INSTANTIATE(T)         \
    template void fill(Field<T>&, T); \
    template void copy(const Field<T>&, Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
