#include "ashlar/mesh/assign.hpp"

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/copy_plan.hpp"
#include "ashlar/mesh/for_each.hpp"

namespace ashlar {
namespace {

template <class T>
struct Fill {
    detail::Views<T> field;
    T value;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [u = field[box], component, fill = value](int i, int j, int k) { u(i, j, k, component) = fill; };
    }
};

const detail::CopyPlan& plan_between(const FieldBase& from, const FieldBase& to) {
    return to.layout().cached<detail::CopyPlan>({"copy", {to.centring().nodal}, &from.layout()}, [&] {
        const detail::HostTimer timer(to.runtime().device(), "plan copies");
        detail::Sources sources;
        for (int box = 0; box < to.layout().local_count(); ++box)
            sources.find(from.layout(), to.centring(), {to.valid_points(box), box});
        return std::make_shared<detail::CopyPlan>(from.layout(), sources.transfers);
    });
}

}  // namespace

template <FieldValue T>
void fill(Field<T>& field, std::type_identity_t<T> value) {
    const detail::KernelRequest request("fill", with_ghosts(field));
    detail::launch("fill", request.points(), field.components(), Fill<T>{field.views(field.ghosts()), value});
    field.mark_written();
}

template <FieldValue T>
void copy(const Field<T>& from, Field<T>& to) {
    from.require_values("copy");
    if (from.runtime() != to.runtime() || from.geometry().domain() != to.geometry().domain() ||
        from.centring() != to.centring() || from.components() != to.components())
        detail::fail("field '{}' cannot be copied to '{}': they differ in runtime, domain, centring or components",
                     from.name(), to.name());
    plan_between(from, to).template run<T>("copy", {from.views(0)}, to.views(0));
    to.mark_written();
}

#define ASHLAR_INSTANTIATE(T)         \
    template void fill(Field<T>&, T); \
    template void copy(const Field<T>&, Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)

}  // namespace ashlar
