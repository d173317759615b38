#pragma once

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar {

/// Runs a kernel at every point of a level, in one launch and in any order.
///
///     for_each_cell("diffuse", reads(u, Reach{1}), writes(v),
///         [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) { ... });
///
/// The points are those of the first written field, be they cells, faces, edges or nodes, unless `over` or
/// `with_ghosts` says otherwise. The kernel gets one view per `reads`, `fills`, `writes` or `updates`, in order, and
/// writes only its own point. Throws if fields are on different layouts, lack values or fresh ghosts, or are written
/// while their neighbours are read or with another centring than that of the points. Involves no other rank, unless it
/// `fills` a field.
template <class... ArgumentsThenKernel>
void for_each_cell(const char* label, const ArgumentsThenKernel&... all) {
    detail::with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            detail::KernelRequest request(label, detail::Overlapped{}, arguments...);
            const auto body = detail::point_body(request, kernel, arguments...);
            request.run([&](const detail::WorkList& points) { detail::launch(label, points, 1, body); });
        },
        all...);
}

/// As `for_each_cell`, for schemes in stages. The kernel is `(Tile tile, views...)`, runs its stages with
/// `tile.for_each`, and writes the points of `tile.box`. Each `Scratch` argument gives a view of memory that the stages
/// share: a GPU block's shared memory, or a buffer that stays in a CPU's cache. Tiles are sized to fit it. It also
/// throws if the scratch of a single cell does not fit.
template <class... ArgumentsThenKernel>
void for_each_tile(const char* label, const ArgumentsThenKernel&... all) {
    detail::with_kernel_first(
        [label](const auto& kernel, const auto&... arguments) {
            detail::KernelRequest request(label, detail::Overlapped{}, arguments...);
            request.cut_into_tiles();
            auto bound = detail::bind_kernel(request, kernel, arguments...);
            const detail::TileBody<decltype(bound)> body{bound};
            request.run([&](const detail::WorkList& tiles) {
                detail::launch_tiles(label, tiles, request.scratch_bytes(), body);
            });
        },
        all...);
}

}  // namespace ashlar
