#include "ashlar/io/hdf5/calls.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {
namespace {

hid_t native_type(Scalar scalar) {
    switch (scalar) {
        case Scalar::int32: return H5T_NATIVE_INT32;
        case Scalar::uint32: return H5T_NATIVE_UINT32;
        case Scalar::int64: return H5T_NATIVE_INT64;
        case Scalar::float32: return H5T_NATIVE_FLOAT;
        case Scalar::float64: return H5T_NATIVE_DOUBLE;
    }
    return H5I_INVALID_HID;
}

// HDF5 describes a compound type in one message of under 64 KiB. A member takes its name, an offset of up to 4 bytes,
// and up to 20 bytes for its own type.
bool fits_a_compound(const Element& element) {
    std::size_t bytes = 0;
    for (const Element::Member& member : element.members) bytes += member.name.size() + 1 + 4 + 20;
    return bytes <= 65000;
}

herr_t keep_first_cause(unsigned /*depth*/, const H5E_error2_t* error, void* cause) {
    std::string& text = *static_cast<std::string*>(cause);
    if (text.empty() && error->desc != nullptr) text = error->desc;
    return 0;
}

}  // namespace

Hdf5Scope::Hdf5Scope() {
    std::feholdexcept(&environment_);
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Scope::~Hdf5Scope() {
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
    std::fesetenv(&environment_);
}

void fail_in_hdf5(std::string_view subject) {
    std::string cause;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first_cause, &cause);
    fail("HDF5 failed on {}: {}", subject, cause);
}

Handle type_of(const Element& element) {
    if (element.members.empty()) return {H5Tcopy(native_type(element.scalar)), "a type"};
    if (!fits_a_compound(element)) return {H5Tcreate(H5T_OPAQUE, element.bytes()), "a type"};
    Handle compound(H5Tcreate(H5T_COMPOUND, element.bytes()), "a type");
    for (std::size_t offset = 0; const Element::Member& member : element.members) {
        checked(H5Tinsert(compound, member.name.c_str(), offset, native_type(member.type)), member.name);
        offset += Element::bytes_of(member.type);
    }
    return compound;
}

Handle text_type(std::size_t bytes) {
    Handle type(H5Tcopy(H5T_C_S1), "a type");
    checked(H5Tset_size(type, bytes), "a type");
    return type;
}

Handle list_space(std::int64_t count) {
    const auto length = hsize_t(count);
    return {H5Screate_simple(1, &length, nullptr), "a dataspace"};
}

Handle property_list(hid_t kind) { return {H5Pcreate(kind), "a property list"}; }

}  // namespace ashlar::detail::inline io
