#pragma once

#include <span>
#include <string_view>

#include "basics.hpp"

namespace emulator {

/// The ELF file for `gpu` in the offload bundle that clang puts into an object file. Empty if there is none.
std::span<const std::byte> find_in_bundle(const std::byte* bundle, std::string_view gpu);

}  // namespace emulator
