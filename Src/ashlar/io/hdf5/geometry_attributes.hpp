#pragma once

// A geometry as attributes of a group, named after the members of DomainSpec.

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/io/hdf5/builder.hpp"
#include "ashlar/io/hdf5/input.hpp"

namespace ashlar::detail::inline io {

void set_geometry(Hdf5Builder& file, const std::string& group, const Geometry& geometry);
Geometry get_geometry(const Hdf5Input& file, const std::string& group);

}  // namespace ashlar::detail::inline io
