#pragma once

// What every use of HDF5's C interface needs.

#include <cfenv>
#include <string_view>
#include <utility>

#include <hdf5.h>

#include "ashlar/io/hdf5/element.hpp"

namespace ashlar::detail::inline io {

/// While it lives, HDF5 prints no errors, and the overflows with which it probes the processor raise no trap.
class Hdf5Scope {
public:
    Hdf5Scope();
    Hdf5Scope(const Hdf5Scope&) = delete;
    Hdf5Scope& operator=(const Hdf5Scope&) = delete;
    ~Hdf5Scope();

private:
    std::fenv_t environment_{};
    H5E_auto2_t printer_ = nullptr;
    void* printer_data_ = nullptr;
};

/// Throws HDF5's own words for the cause, after `subject`.
[[noreturn]] void fail_in_hdf5(std::string_view subject);

template <class Result>
Result checked(Result result, std::string_view subject) {
    if (result < 0) fail_in_hdf5(subject);
    return result;
}

/// Owns an identifier of any kind.
class Handle {
public:
    Handle() = default;
    Handle(hid_t id, std::string_view subject) : id_(checked(id, subject)) {}
    Handle(Handle&& other) noexcept : id_(other.release()) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle() {
        if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }
    hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

private:
    hid_t id_ = H5I_INVALID_HID;
};

/// Items with more members than HDF5 can describe are stored as plain runs of the same bytes.
Handle type_of(const Element& element);
Handle text_type(std::size_t bytes);
Handle list_space(std::int64_t count);
Handle property_list(hid_t kind);

}  // namespace ashlar::detail::inline io
