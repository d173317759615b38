#include "ashlar/amr/average_down.hpp"

#include "ashlar/amr/operators/own_averaging.hpp"
#include "ashlar/amr/operators/static_ratio.hpp"
#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar {
namespace {

template <class T, class Ratio>
struct Average {
    detail::Views<const T> fine;
    detail::Views<T> coarse;
    Index ratio;
    Ratio children;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [this, from = fine[box], to = coarse[box], component](int i, int j, int k) {
            const Index count = children();
            const Index first = Index(i, j, k) * (std::is_same_v<Ratio, detail::RatioTwo> ? count : ratio);
            const auto value = [&](Index child) { return from(first + child, component); };
            if constexpr (std::is_integral_v<T>)
                to(i, j, k, component) = detail::largest_over(count, value);
            else
                to(i, j, k, component) = detail::symmetric_mean(count, value);
        };
    }
};

}  // namespace

template <FieldValue T>
void average_down(const Field<T>& fine, Field<T>& coarse) {
    fine.require_values("average_down");
    coarse.require_values("average_down");
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    Field<T> means(fine.layout().coarsened(ratio),
                   {.name = fine.name(), .components = fine.components(), .centring = fine.centring()}, Unwritten{});
    const detail::KernelRequest request("average down", writes(means));
    const Index children = ratio - (ratio - 1) * fine.centring().nodal;
    const auto average = [&]<class Ratio>(Ratio count) {
        detail::launch("average down", request.points(), fine.components(),
                       Average<T, Ratio>{fine.views(0), means.views(0), ratio, count});
    };
    if (const detail::AveragingRule* rule = fine.spec().averaging.get()) {
        const auto* typed = dynamic_cast<const detail::AveragingRuleOf<T>*>(rule);
        if (typed == nullptr)
            detail::fail(
                "the averaging rule of field '{}' is for another type of value; name the field's type, as in "
                "averaging_rule<float>(...)",
                fine.name());
        typed->run(request.points(), fine.views(0), means.views(0), ratio, children);
    } else {
        detail::with_ratio(children, average);
    }
    request.mark_written();
    copy(means, coarse);
}

#define ASHLAR_INSTANTIATE(T) template void average_down(const Field<T>&, Field<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
