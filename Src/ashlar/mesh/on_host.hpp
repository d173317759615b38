#pragma once

/// @file
/// Routines that run on the host whatever the backend, such as Fortran that was never ported. Their arguments are those
/// of `for_each_cell`, and are checked alike. The values are copied out of the fields and back, in order with kernels.

#include "ashlar/mesh/kernel/host_routine.hpp"

namespace ashlar {

/// Calls `routine(const Box& points, HostArray<T>...)` for each of this rank's boxes, one after another on the calling
/// thread. Involves no other rank, unless it `fills` a field.
template <class... ArgumentsThenRoutine>
void for_each_host_box(const char* label, const ArgumentsThenRoutine&... all) {
    detail::for_each_on_host(label, detail::HostPieces::boxes, all...);
}

/// The same for tiles that fit a cache. Several threads call it at once.
template <class... ArgumentsThenRoutine>
void for_each_host_tile(const char* label, const ArgumentsThenRoutine&... all) {
    detail::for_each_on_host(label, detail::HostPieces::tiles, all...);
}

}  // namespace ashlar
