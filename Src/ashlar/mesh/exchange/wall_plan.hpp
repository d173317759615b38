#pragma once

#include <array>
#include <optional>

#include "ashlar/mesh/exchange/ghost_sources.hpp"
#include "ashlar/mesh/exchange/wall_job.hpp"

namespace ashlar::detail::inline mesh {

/// Whether a component changes its sign in the mirror of a singular side. A spec that has no `along` can say so with
/// `dirichlet()` for that component.
bool is_odd_beyond(const FieldSpec& spec, const Geometry& geometry, Side side, int component);

/// Throws unless `spec` says what lies beyond each wall on the axes where `reach` is positive.
void require_boundaries(const FieldSpec& spec, const Geometry& geometry, Index reach);

/// Fills the points of a storage's boxes that lie beyond walls, from the others. Involves no other rank.
class WallPlan {
public:
    WallPlan(const Runtime& runtime, const Geometry& geometry, Centring centring, const Storage& storage);

    /// Where the spec gives no values, `otherwise` applies; if that is `linear`, also at singular sides, which are
    /// otherwise mirrors. `field` is the one whose `values` they are, if any.
    template <class T>
    void run(const FieldSpec& spec, double time, const Views<T>& values, const FieldBase* field,
             Boundary::Kind otherwise = Boundary::Kind::untouched) const;

private:
    struct Table {
        std::vector<WallRule> rules;
        DeviceArray<GhostSource> sources;
    };

    /// For a program's functions, which take one axis at a time.
    [[nodiscard]] const WorkList& work_list(int axis) const;
    /// Of one axis, or of all.
    [[nodiscard]] const PackedWorkList& packed_list(std::optional<int> axis) const;
    [[nodiscard]] const GhostSource* sources_for(const std::vector<WallRule>& rules) const;

    Runtime runtime_;
    Geometry geometry_;
    Centring centring_;
    int depth_ = 0;  // of the farthest point beyond a wall
    // Those of an axis include its edges and corners with the axes before it.
    std::array<std::vector<WorkBox>, 3> beyond_;
    // Made on first use.
    mutable std::array<std::optional<WorkList>, 3> work_lists_;
    mutable std::array<std::optional<PackedWorkList>, 4> packed_lists_;
    mutable std::vector<Table> tables_;
};

}  // namespace ashlar::detail::inline mesh
