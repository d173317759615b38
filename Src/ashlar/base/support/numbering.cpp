#include "ashlar/base/support/numbering.hpp"

namespace ashlar::detail::inline base {

std::atomic<int>& first_number() {
    static std::atomic<int> first = 0;
    return first;
}

}  // namespace ashlar::detail::inline base
