#include "Fuzz/hdf5_listing.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>

#include "ashlar/base/error.hpp"
#include "ashlar/io/hdf5/builder.hpp"
#include "ashlar/io/hdf5/calls.hpp"

namespace ashlar::test {
namespace {

using detail::checked;
using detail::Element;
using detail::Handle;
using detail::Scalar;

constexpr std::string_view letters = "iulfd";  // in the order of Scalar

Scalar scalar_called(const std::string& word) {
    return Scalar(word.empty() ? 0 : letters.find(word.back()) % letters.size());
}

Element element_called(const std::string& type) {
    Element element{scalar_called(type)};
    std::istringstream members(type.find(':') == std::string::npos ? "" : type);
    for (std::string member; std::getline(members, member, ',');)
        element.members.push_back({member.substr(0, member.find(':')), scalar_called(member)});
    return element;
}

// Calls `use` with a zero of the type of an element's `place`th number.
template <class Use>
void with_number(const Element& element, std::size_t place, const Use& use) {
    switch (element.members.empty() ? element.scalar : element.members[place % element.members.size()].type) {
        case Scalar::int32: return use(std::int32_t{});
        case Scalar::uint32: return use(std::uint32_t{});
        case Scalar::int64: return use(std::int64_t{});
        case Scalar::float32: return use(float{});
        case Scalar::float64: return use(double{});
    }
}

std::string name_of_number(hid_t type) {
    const bool is_wide = H5Tget_size(type) == 8;
    if (H5Tget_class(type) == H5T_FLOAT) return is_wide ? "d" : "f";
    if (is_wide) return "l";
    return H5Tget_sign(type) == H5T_SGN_NONE ? "u" : "i";
}

std::string name_of_type(hid_t type) {
    if (H5Tget_class(type) != H5T_COMPOUND) return name_of_number(type);
    std::string text;
    for (int member = 0; member < H5Tget_nmembers(type); ++member) {
        char* name = H5Tget_member_name(type, member);
        text += std::string(member > 0 ? "," : "") + name + ':' +
                name_of_number(Handle(H5Tget_member_type(type, member), name));
        H5free_memory(name);
    }
    return text;
}

// The type and the values, which `read(into)` gives.
template <class Read>
std::string values_text(hid_t type, hid_t space, const Read& read) {
    std::string bytes(H5Sget_simple_extent_npoints(space) * H5Tget_size(type), '\0');
    if (!bytes.empty()) checked(read(bytes.data()), "a seed");
    if (H5Tget_class(type) == H5T_STRING) {
        std::ranges::replace(bytes, '\n', ' ');
        return "- " + bytes.substr(0, std::min<std::size_t>(bytes.find('\0'), 60)) + '\n';
    }
    std::ostringstream text;
    const Element element = element_called(name_of_type(type));
    text << name_of_type(type);
    for (std::size_t place = 0, start = 0; start < bytes.size(); ++place)
        with_number(element, place, [&](auto value) {
            std::memcpy(&value, &bytes[start], sizeof value);
            start += sizeof value;
            text << ' ' << value;
        });
    return text.str() + '\n';
}

std::vector<std::string> names_in(hid_t group, bool of_attributes) {
    std::vector<std::string> names;
    const auto add = [](hid_t /*group*/, const char* name, const auto* /*facts*/, void* all) -> herr_t {
        static_cast<std::vector<std::string>*>(all)->emplace_back(name);
        return 0;
    };
    checked(of_attributes ? H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names)
                          : H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names),
            "a seed");
    return names;
}

std::string listing_at(hid_t file, const std::string& path) {
    const Handle object(H5Oopen(file, path.c_str(), H5P_DEFAULT), path);
    if (H5Iget_type(object) == H5I_DATASET) {
        const Handle type(H5Dget_type(object), path);
        return "dataset " + path + " - " + values_text(type, Handle(H5Dget_space(object), path), [&](void* into) {
                   return H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
               });
    }
    std::string text;
    for (const std::string& name : names_in(object, true)) {
        const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT), name);
        const Handle type(H5Aget_type(attribute), name);
        text += (H5Tget_class(type) == H5T_STRING ? "text " : "attribute ") + path + ' ' + name + ' ' +
                values_text(type, Handle(H5Aget_space(attribute), name),
                            [&](void* into) { return H5Aread(attribute, type, into); });
    }
    for (const std::string& name : names_in(object, false))
        text += listing_at(file, (path == "/" ? "" : path) + '/' + name);
    return text;
}

}  // namespace

std::string listing_of(const std::string& hdf5_file) {
    const detail::Hdf5Scope scope;
    return listing_at(Handle(H5Fopen(hdf5_file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), hdf5_file), "/");
}

std::vector<ListedObject> objects_in(const std::string& listing) {
    std::vector<ListedObject> objects;
    std::istringstream lines(listing);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        ListedObject object;
        std::string type;
        if (!(words >> object.kind >> object.path >> object.name >> type)) continue;
        object.path.erase(0, 1);
        object.element = element_called(type);
        if (object.kind == "text") std::getline(words >> std::ws, object.bytes);
        std::string word;
        for (std::size_t place = 0; words >> word; ++place)
            with_number(object.element, place, [&](auto value) {
                std::from_chars(word.data(), word.data() + word.size(), value);
                object.bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
            });
        objects.push_back(std::move(object));
    }
    return objects;
}

std::string hdf5_image(const std::vector<ListedObject>& objects, std::int64_t lead_bytes) {
    detail::Hdf5Builder file(lead_bytes);
    for (const auto& [kind, path, name, element, bytes] : objects) {
        try {
            if (kind == "text") file.set(path, name, bytes);
            if (kind == "attribute")
                file.set_items(path, name, element, bytes.data(), std::ssize(bytes) / element.bytes());
            if (kind == "dataset") file.add(path, element, std::as_bytes(std::span(bytes)));
        } catch (const Error&) {
            continue;  // a name that is taken, say
        }
    }
    return std::move(file.finish().pieces.front().bytes);
}

}  // namespace ashlar::test
