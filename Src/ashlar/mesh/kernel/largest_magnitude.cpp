#include "ashlar/mesh/kernel/largest_magnitude.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/access.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {

namespace {

template <class T>
struct MagnitudeBits {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const T> values;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [u = values[box], component](int i, int j, int k) { return magnitude_bits(u(i, j, k, component)); };
    }
};

}  // namespace

double largest_magnitude(const char* label, const std::vector<const FieldBase*>& fields) {
    if (fields.empty()) return 0;
    const Runtime& runtime = fields.front()->runtime();
    Reduction reduction(runtime.device());
    for (const FieldBase* any : fields) {
        visit_field(*any, [&]<class T>(const Field<T>& field) {
            if constexpr (std::is_floating_point_v<T>)
                fold_into<Largest>(reduction, label, KernelRequest(label, reads(field)).distinct_points(),
                                   MagnitudeBits<T>{field.views(0)}, field.components());
        });
    }
    return largest_magnitude(runtime, reduction.folded<Largest>());
}

}  // namespace ashlar::detail::inline mesh
