#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "basics.hpp"

namespace emulator {

/// What the compiler has noted of a kernel.
struct KernelMetadata {
    struct Argument {
        std::string kind;  ///< those that the runtime adds begin with "hidden_"
        std::size_t offset;
        std::size_t bytes;
    };

    std::vector<Argument> arguments;
    std::size_t argument_bytes = 0;
    uint32_t most_threads = 0;
};

/// By mangled name, from the MessagePack in a code object's note.
std::map<std::string, KernelMetadata> parse_metadata(std::string_view note);

}  // namespace emulator
