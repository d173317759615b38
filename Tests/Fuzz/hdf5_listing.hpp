#pragma once

// An HDF5 file as text, so that a change gives a sound file with other contents, and reaches Ashlar's own checks.
// A line has a kind, a path, an attribute's name or "-", a type, and the values:
//
//     attribute /level_0 cells i 8 2
//     dataset /level_0/boxes - lo_i:i,hi_i:i 0 3 4 7
//     text /field_flux type - float32

#include "ashlar/io/hdf5/element.hpp"

namespace ashlar::test {

struct ListedObject {
    std::string kind;
    std::string path;  ///< without the first slash
    std::string name;
    detail::Element element;
    std::string bytes;
};

std::string listing_of(const std::string& hdf5_file);
/// Makes the best of any text.
std::vector<ListedObject> objects_in(const std::string& listing);
/// The bytes of a file with those of them that HDF5 can hold.
std::string hdf5_image(const std::vector<ListedObject>& objects, std::int64_t lead_bytes = 0);

}  // namespace ashlar::test
