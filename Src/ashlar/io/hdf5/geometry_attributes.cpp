#include "ashlar/io/hdf5/geometry_attributes.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {

void set_geometry(Hdf5Builder& file, const std::string& group, const Geometry& geometry) {
    const DomainSpec spec = geometry.spec();
    file.set(group, "cells", spec.cells);
    file.set(group, "first_index", spec.first_index);
    file.set(group, "lo", spec.lo);
    file.set(group, "hi", spec.hi);
    file.set(group, "periodic", std::vector<int>(spec.periodic.begin(), spec.periodic.end()));
}

Geometry get_geometry(const Hdf5Input& file, const std::string& group) try {
    const std::vector<int> periodic = file.list<int>(group, "periodic");
    return Geometry({.cells = file.list<int>(group, "cells"),
                     .lo = file.list<double>(group, "lo"),
                     .hi = file.list<double>(group, "hi"),
                     .periodic = std::vector<bool>(periodic.begin(), periodic.end()),
                     .first_index = file.list<int>(group, "first_index")});
} catch (const Error& error) {
    fail("'/{}' has no valid domain: {}", group, error.what());
}

}  // namespace ashlar::detail::inline io
