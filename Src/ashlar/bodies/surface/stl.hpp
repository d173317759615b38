#pragma once

#include <string>
#include <string_view>

#include "ashlar/bodies/surface/triangle.hpp"

namespace ashlar::detail::inline bodies {

/// Throws if it cannot be read, or is larger than 1 GiB.
std::string read_stl_file(const std::string& path);

/// The facets of an ASCII or binary file, all finite. Their stated normals are ignored. Throws, naming `path`, if it is
/// neither.
std::vector<Triangle> parse_stl(std::string_view bytes, const std::string& path);

}  // namespace ashlar::detail::inline bodies
