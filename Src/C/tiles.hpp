#pragma once

#include "ashlar/mesh/on_host.hpp"
#include "convert.hpp"

namespace ashlar::c {

/// Describes values with no padding.
ashlar_array contiguous(void* data, const Box& points, const Box& valid, int components, int type);
/// The points of the first written (or else first) field, and so many of its `ghosts`.
Over space_of(const std::vector<detail::HostArgument>& fields, int ghosts);

detail::HostArgument argument_of(const ashlar_access& access, const char* name);
/// For all but flux routines.
std::vector<detail::HostArgument> arguments_of(Named<const ashlar_access*> accesses, int count);

/// A program's routine for tiles, with what it is told beside its arrays.
class TileRoutine {
public:
    TileRoutine(Named<ashlar_tile_routine> routine, void* context, const Geometry& geometry,
                std::span<const detail::HostArgument> arguments);

    /// From now on it is called for each component of its fluxes in turn, and gets only that one of this argument.
    void split(int argument) { split_.push_back(argument); }
    [[nodiscard]] const std::vector<int>& split_arguments() const { return split_; }
    /// For arguments and fluxes that have been split already.
    [[nodiscard]] TileRoutine for_component(int component) const;

    /// `copies` are of the arguments. For a flux routine, `fluxes` follows them.
    void operator()(const Box& points, std::span<const detail::HostCopy> copies, int axis = 0,
                    const HostArray<double>* fluxes = nullptr, void* state = nullptr) const;

private:
    ashlar_tile_routine routine_;
    void* context_;
    ashlar_geometry geometry_;
    std::vector<int> types_;
    std::vector<int> split_;
    int component_ = 0;
};

}  // namespace ashlar::c
