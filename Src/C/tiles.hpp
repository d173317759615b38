#pragma once

#include "ashlar/mesh/on_host.hpp"
#include "convert.hpp"

namespace ashlar::c {

detail::HostArgument argument_of(const ashlar_access& access, const char* name);
std::vector<detail::HostArgument> arguments_of(Named<const ashlar_access*> accesses, int count);

/// A program's routine for tiles, with what it is told beside its arrays.
class TileRoutine {
public:
    TileRoutine(Named<ashlar_tile_routine> routine, void* context, const Geometry& geometry,
                std::span<const detail::HostArgument> arguments);

    /// `copies` are of the arguments. For a flux routine, `fluxes` follows them.
    void operator()(const Box& points, std::span<const detail::HostCopy> copies, int axis = 0,
                    const HostArray<double>* fluxes = nullptr) const;

private:
    ashlar_tile_routine routine_;
    void* context_;
    ashlar_geometry geometry_;
    std::vector<int> types_;
};

}  // namespace ashlar::c
