#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include <fmt/core.h>

namespace emulator {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

/// Every byte of memory that nobody has written: NaN as a float or a double, and -1 as an integer.
inline constexpr uint8_t poison = 0xff;

/// What ends a kernel: a mistake of the program's, or something that the emulator cannot do.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

[[noreturn]] inline __attribute__((noinline)) void throw_fault(fmt::string_view text, fmt::format_args values) {
    throw Fault(fmt::vformat(text, values));
}

template <class... Values>
[[noreturn]] void fault(fmt::format_string<Values...> text, Values&&... values) {
    throw_fault(text, fmt::make_format_args(values...));
}

/// The only `T`. It is never destroyed, because the destructors of a program's static objects may still call HIP.
template <class T>
T& the() {
    static T* const only = new T;
    return *only;
}

}  // namespace emulator
