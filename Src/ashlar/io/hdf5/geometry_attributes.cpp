#include "ashlar/io/hdf5/geometry_attributes.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {

namespace {

std::string nodes_name(std::size_t axis) { return fmt::format("nodes_{}", axis); }

Coordinates coordinates_called(const std::string& name) {
    for (const Coordinates known : {Coordinates::cartesian, Coordinates::cylindrical, Coordinates::spherical})
        if (name == name_of(known)) return known;
    fail("its coordinates are of no known kind");
}

}  // namespace

void set_geometry(Hdf5Builder& file, const std::string& group, const Geometry& geometry) {
    const DomainSpec spec = geometry.spec();
    file.set(group, "cells", spec.cells);
    file.set(group, "first_index", spec.first_index);
    file.set(group, "lo", spec.lo);
    file.set(group, "hi", spec.hi);
    file.set(group, "periodic", std::vector<int>(spec.periodic.begin(), spec.periodic.end()));
    if (geometry.is_uniform()) return;
    file.set(group, "coordinates", name_of(spec.coordinates));
    for (std::size_t axis = 0; axis < spec.nodes.size(); ++axis)
        if (!spec.nodes[axis].empty())
            file.add(group + '/' + nodes_name(axis), Element::of<double>(), std::as_bytes(std::span(spec.nodes[axis])));
}

Geometry get_geometry(const Hdf5Input& file, const std::string& group) try {
    const std::vector<int> periodic = file.list<int>(group, "periodic");
    DomainSpec spec{.cells = file.list<int>(group, "cells"),
                    .lo = file.list<double>(group, "lo"),
                    .hi = file.list<double>(group, "hi"),
                    .periodic = std::vector<bool>(periodic.begin(), periodic.end()),
                    .first_index = file.list<int>(group, "first_index")};
    if (!file.has(group, "coordinates")) return Geometry(spec);
    spec.coordinates = coordinates_called(file.text(group, "coordinates"));
    spec.nodes.resize(std::min<std::size_t>(spec.cells.size(), 3));
    for (std::size_t axis = 0; axis < spec.nodes.size(); ++axis)
        if (file.has_member(group, nodes_name(axis)))
            spec.nodes[axis] = file.read_all<double>(group + '/' + nodes_name(axis));
    return Geometry(spec);
} catch (const Error& error) {
    fail("'/{}' has no valid domain: {}", group, error.what());
}

}  // namespace ashlar::detail::inline io
