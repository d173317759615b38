#include "kernel/bundle.hpp"

#include <cstring>
#include <utility>

namespace emulator {

std::span<const std::byte> find_in_bundle(const std::byte* bundle, std::string_view gpu) {
    const std::byte* next = bundle;
    const auto text = [&](std::size_t length) {
        return std::string_view(reinterpret_cast<const char*>(std::exchange(next, next + length)), length);
    };
    const auto number = [&] {
        uint64_t value = 0;
        std::memcpy(&value, text(sizeof value).data(), sizeof value);
        return value;
    };

    constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
    if (text(magic.size()) != magic) fault("compressed code is not emulated; build without --offload-compress");
    for (uint64_t left = number(); left > 0; --left) {
        const uint64_t offset = number();
        const uint64_t bytes = number();
        const std::string_view target = text(number());  // as in hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-
        if (target.substr(0, target.find(':')).ends_with(gpu)) return {bundle + offset, bytes};
    }
    return {};
}

}  // namespace emulator
