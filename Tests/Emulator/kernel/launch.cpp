#include "kernel/launch.hpp"

#include <cstring>

namespace emulator {
namespace {

// All others are 0, among them the buffer through which a kernel would print.
uint64_t hidden_argument(const Launch& launch, const std::string& kind) {
    if (kind.starts_with("hidden_block_count_")) return launch.blocks.at(kind.back() - 'x');
    if (kind.starts_with("hidden_group_size_")) return launch.threads.at(kind.back() - 'x');
    if (kind == "hidden_grid_dims") return 3;
    if (kind == "hidden_dynamic_lds_size") return launch.dynamic_lds_bytes;
    return 0;
}

}  // namespace

void Launch::take_arguments(void* const* addresses) {
    // The compiler may widen a load of the last arguments, as the runtime gives them whole cache lines.
    constexpr std::size_t line = 64;
    arguments.assign((kernel->metadata.argument_bytes / line + 1) * line, std::byte{0});
    for (const KernelMetadata::Argument& argument : kernel->metadata.arguments) {
        if (argument.kind.starts_with("hidden_")) {
            const uint64_t value = hidden_argument(*this, argument.kind);
            std::memcpy(&arguments[argument.offset], &value, std::min(argument.bytes, sizeof value));
        } else {
            std::memcpy(&arguments[argument.offset], *addresses++, argument.bytes);
        }
    }
}

}  // namespace emulator
