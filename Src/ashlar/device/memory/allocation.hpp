#pragma once

#include <string_view>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar::detail::inline device {

/// Throws, because the host has indexed a DeviceSpan.
[[noreturn]] void refuse_host_access();

/// Bytes from a runtime's pool.
class Allocation {
public:
    Allocation() = default;
    Allocation(const Runtime& runtime, Memory kind, std::size_t bytes, std::string_view name = {});

    [[nodiscard]] std::byte* data() const { return block_.get(); }

private:
    Shared<std::byte> block_;
};

}  // namespace ashlar::detail::inline device
