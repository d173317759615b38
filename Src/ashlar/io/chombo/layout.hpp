#pragma once

// What the writer and the reader of HDF5 plots share. The layout is Chombo's.

#include "ashlar/geometry/geometry.hpp"
#include "ashlar/io/hdf5/element.hpp"

namespace ashlar::detail::inline io {

/// The layout puts a cell at its index times the spacing. Returns what must be added to the indices of each level for
/// that to be true, or throws if yt or ParaView would show these levels wrongly.
std::vector<Index> chombo_shifts(const std::vector<Geometry>& levels);

inline std::string level_group(int level) { return "level_" + std::to_string(level); }
inline constexpr const char* boxes_name = "boxes";
inline std::string boxes_path(int level) { return level_group(level) + '/' + boxes_name; }
inline constexpr const char* values_name = "data:datatype=0";
inline std::string values_path(int level) { return level_group(level) + '/' + values_name; }
inline std::string particles_path(int level) { return level_group(level) + "/particles:data"; }
inline constexpr const char* offsets_name = "data:offsets=0";
inline std::string offsets_path(int level) { return level_group(level) + '/' + offsets_name; }
inline constexpr const char* data_attributes_name = "data_attributes";
inline std::string data_attributes_group(int level) { return level_group(level) + '/' + data_attributes_name; }
inline std::string component_attribute(std::size_t number) { return "component_" + std::to_string(number); }
inline std::string column_attribute(std::size_t number) { return "particle_" + component_attribute(number); }
inline std::string species_member(std::size_t number) { return "species_" + std::to_string(number); }
inline std::string species_group(std::size_t number) { return "ashlar/" + species_member(number); }

/// Appends `box` as an item of `box_element(dimensions)`.
void append_box(std::vector<std::int32_t>& numbers, const Box& box, int dimensions);

/// A number for each axis, called `<prefix><letter>`.
Element per_axis_element(const std::string& prefix, const char* letters, int dimensions, Scalar type);

}  // namespace ashlar::detail::inline io
