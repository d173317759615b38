#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ashlar::detail::inline geometry {

/// Where the sides of a graded mesh's cells lie, on any level.
///
/// It holds those of one level. Within each of these cells the spacing goes on in the geometric progression that its
/// neighbours suggest. That continues a grading or a logarithmic radius exactly, and any smooth map to second order. So
/// some numbers are the whole mesh, and a file can hold it without the program's map.
class Stretching {
public:
    /// For each axis in rising order, or none if its cells are even.
    using Nodes = std::array<std::vector<double>, 3>;

    /// Equal nodes give the same object. It lasts as long as the program, so that a Geometry can be plain data.
    static const Stretching* of(Nodes nodes);
    /// Null unless `of` has returned that address.
    static const Stretching* at(const void* address);

    [[nodiscard]] bool has(int axis) const { return !nodes_[axis].empty(); }
    /// Number `n`, from 0 to `cells`, on a level of so many. A plane has the same bits on all levels.
    [[nodiscard]] double node(int axis, std::int64_t n, std::int64_t cells) const;

private:
    explicit Stretching(Nodes nodes) : nodes_(std::move(nodes)) {}

    Nodes nodes_;
};

}  // namespace ashlar::detail::inline geometry
