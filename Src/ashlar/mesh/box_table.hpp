#pragma once

/// @file
/// A field's memory, for a program's own HIP or CUDA kernels and for other libraries.

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// Where one box of a field lies in device memory. Rows along x are contiguous, and may be padded.
template <class T>
struct BoxData {
    T* data;     ///< component 0 at `stored.lo`
    Box stored;  ///< with the ghosts
    Box valid;
    /// In values. Along an inactive axis it is 0.
    std::int64_t stride_y;
    std::int64_t stride_z;          ///< likewise
    std::int64_t stride_component;  ///< in values
    int components;

    /// In kernels only. The point must be in `stored`, which is not checked.
    ASHLAR_INLINE T& operator()(int i, int j, int k, int component = 0) const {
        return data[(i - stored.lo.x) + (j - stored.lo.y) * stride_y + (k - stored.lo.z) * stride_z +
                    component * stride_component];
    }
};

/// An entry for each of this rank's boxes, in the order of their local numbers. `DeviceArray(runtime, table)` takes it
/// to the device, so that one launch covers them all. It is good while the values live, and a step of an AmrField
/// may swap or replace those, so make it again in each step. Order the work on the runtime's `stream()`, and call
/// `mark_written` after writing.
template <FieldValue T>
std::vector<BoxData<T>> box_table(Field<T>& field);

/// The same, only to be read. Throws if the field has no values.
template <FieldValue T>
std::vector<BoxData<const T>> box_table(const Field<T>& field);

}  // namespace ashlar
