#include "ashlar/device/launch/reduction.hpp"

namespace ashlar::detail::inline device {

ExactSum Reduction::sum() {
    ExactSum total;
    for (auto rest = collect<std::int64_t>(sum_copies * ExactSum::word_count); !rest.empty();
         rest = rest.subspan(ExactSum::word_count))
        total.merge(rest.first<ExactSum::word_count>());
    return total;
}

}  // namespace ashlar::detail::inline device
