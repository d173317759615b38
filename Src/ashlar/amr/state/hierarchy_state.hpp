#pragma once

#include "ashlar/amr/balance/measured_costs.hpp"
#include "ashlar/amr/regrid/regridder.hpp"
#include "ashlar/amr/state/first_step_checks.hpp"
#include "ashlar/amr/state/stamps.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"

namespace ashlar::detail::inline amr {

/// Tells the fields on a level's layout what they cannot know by themselves. Call it whenever the level changes.
void describe_to_fields(const Level& level);

/// All that the copies of a Hierarchy share.
struct HierarchyState {
    /// What the load balance knows of a level.
    struct Record {
        std::int64_t steps_on_boxes = 0;
        MeasuredCosts measured_costs;
    };

    Runtime runtime;
    Geometry geometry;
    AmrSettings settings;
    bool has_automatic_tile;
    Geometry unshifted = geometry;
    Index shift = 0;  ///< of the window
    std::vector<Level> levels{};
    std::vector<Follower*> followers{};
    std::unique_ptr<Regridder> regridder{};  ///< once it is built
    std::shared_ptr<Cutter> cutter{};        ///< if it has a body
    Counters counters{};
    std::map<std::string, NamedValue> values{};
    std::vector<Record> records{};
    Stamps stamps{};
    FirstStepChecks first_steps{};
    bool is_within_step = false;
    bool is_timed = false;       ///< on this rank
    bool has_had_costs = false;  ///< beyond those of cells, on any rank

    void require_one_time(int first, int last, const char* action) const;
    void fill_ghosts(const Level& level, bool for_step) const;
    /// Takes the geometry to where the window has moved, for the levels that are made from now on.
    void place_window(Index cells);
    [[nodiscard]] Geometry shifted_geometry(Index cells) const;
    /// Call it before a layout becomes a level's. Collective.
    void cut(const Layout& layout) const;
    void add_level(const Layout& layout, double time, double old_time, std::int64_t steps);
    /// Makes these the layouts of the levels above `base`. Calls `changed` for each level whose boxes are new, and
    /// returns whether there was one. The others keep their layouts, and with them their plans.
    bool install(int base, const std::vector<Layout>& layouts, const Hierarchy::Initialiser& changed);
    /// The same, with the followers' values carried over.
    bool remake(int base, const std::vector<Layout>& layouts);
    /// This rank's costs on a level, beyond those of its cells. Collective.
    [[nodiscard]] std::vector<TileCost> costs(int level, const Tiling& tiling);
};

}  // namespace ashlar::detail::inline amr
