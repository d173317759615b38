#pragma once

// Private to the library's .cpp files: public headers do not include fmt.

#include <fmt/core.h>

#include "ashlar/base/error.hpp"

namespace ashlar::detail::inline base {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Error(fmt::format(message, static_cast<Args&&>(args)...));
}

}  // namespace ashlar::detail::inline base
