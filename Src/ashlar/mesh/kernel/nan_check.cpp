#include "ashlar/mesh/kernel/nan_check.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/kernel/poison.hpp"

namespace ashlar::detail::inline mesh {
namespace {

// The complement of the ordinal of a NaN, so that the largest marks the first; otherwise 0.
template <class T>
struct NanMarks {
    Views<const T> values;
    Box space;
    int component;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, u = values[box]](int i, int j, int k) {
            // A later kernel of the step may yet write over the poison.
            const T value = u(i, j, k, component);
            return std::isnan(value) && !is_poison(value, Poison::unwritten) ? ~std::uint64_t(space.ordinal({i, j, k}))
                                                                             : 0;
        };
    }
};

}  // namespace

template <FieldValue T>
void check_for_nan([[maybe_unused]] const char* label, [[maybe_unused]] const FieldBase& field) {
    if constexpr (std::is_floating_point_v<T>) {
        if (!field.runtime().device().checks().for_nan) return;
        const Index ghosts = field.fresh_ghosts();
        const KernelRequest request(label, over(field.layout(), field.centring(), ghosts));
        const Box space = field.centring().points(field.geometry().domain()).grown(ghosts);
        for (int component = 0; component < field.components(); ++component) {
            const NanMarks<T> marks{static_cast<const Field<T>&>(field).views(ghosts), space, component};
            if (const std::uint64_t first = fold_over<Largest>("check for NaN", request.points(), marks))
                fail("kernel '{}' left a NaN in field '{}' at {}, component {}", label, field.name(),
                     to_string(space.point(std::int64_t(~first))), numbered(component));
        }
    }
}

#define ASHLAR_INSTANTIATE(T) template void check_for_nan<T>(const char*, const FieldBase&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh
