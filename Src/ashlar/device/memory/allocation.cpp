#include "ashlar/device/memory/allocation.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline device {

void refuse_host_access() {
    fail("a DeviceSpan was indexed on the host; do so in a kernel, or use DeviceArray::to_host");
}

Allocation::Allocation(const Runtime& runtime, Memory kind, std::size_t bytes, std::string_view name) {
    if (bytes == 0) return;
    block_ = std::shared_ptr<std::byte>(static_cast<std::byte*>(runtime.device().allocate(kind, bytes, name)),
                                        [runtime, kind](std::byte* block) { runtime.device().release(kind, block); });
}

}  // namespace ashlar::detail::inline device
