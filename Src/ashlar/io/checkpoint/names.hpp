#pragma once

#include <string>

#include <fmt/core.h>

namespace ashlar::detail::inline io {

// The files of a checkpoint.
inline constexpr std::string_view index_name = "index.h5";
inline std::string data_name(int file) { return fmt::format("data_{:04}.h5", file); }

// Where values are in a data file, and their parts in the index.
inline std::string field_path(const std::string& name, std::size_t level) {
    return fmt::format("field_{}/level_{}", name, level);
}
inline std::string particles_path(const std::string& name, bool absorbed) {
    return fmt::format("species_{}/{}", name, absorbed ? "absorbed" : "present");
}

}  // namespace ashlar::detail::inline io
