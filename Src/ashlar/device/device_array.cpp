#include "ashlar/device/device_array.hpp"

namespace ashlar::detail {

Allocation::Allocation(const Runtime& runtime, Memory kind, std::size_t bytes) {
    if (bytes == 0) return;
    block_.reset(static_cast<std::byte*>(runtime.device().allocate(kind, bytes)),
                 [runtime, kind](std::byte* block) { runtime.device().release(kind, block); });
}

}  // namespace ashlar::detail
