#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <unistd.h>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {

std::string read_inputs_file(const std::string& path) {
    constexpr std::size_t size_limit_in_mib = 1;
    constexpr std::size_t size_limit = size_limit_in_mib << 20U;

    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
        fail("'{}' is a directory; give the inputs file itself", path);
    std::ifstream file(path, std::ios::binary);
    if (!file)
        fail("cannot open the inputs file '{}': {}; check the path, or write key=value if it is a setting", path,
             std::generic_category().message(errno));

    // A pipe has no size to ask for, so read one byte past the limit.
    std::string text(size_limit + 1, '\0');
    file.read(text.data(), static_cast<std::streamsize>(text.size()));
    if (file.bad()) fail("cannot read the inputs file '{}': {}", path, std::generic_category().message(errno));
    text.resize(static_cast<std::size_t>(file.gcount()));
    if (text.size() > size_limit)
        fail("'{}' is larger than the {} MiB that an inputs file may hold; check that it is the right file", path,
             size_limit_in_mib);
    return text;
}

std::string process_environment() {
    std::string text;
    for (char* const* entry = environ; entry != nullptr && *entry != nullptr; ++entry) (text += '\0') += *entry;
    return text;
}

}  // namespace ashlar::detail::inline base
