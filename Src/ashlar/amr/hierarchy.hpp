#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "ashlar/amr/amr_settings.hpp"
#include "ashlar/amr/level.hpp"
#include "ashlar/base/support/shared.hpp"

namespace ashlar {

class Follower;
struct SavedField;
class Tags;

namespace detail::inline amr {
struct HierarchyState;
}

namespace detail::inline mesh {
class Cutter;
}

/// What a hierarchy has done since it was first built.
struct Counters {
    std::int64_t cell_updates = 0;   ///< cells times steps, over all levels
    std::int64_t clipped_tiles = 0;  ///< tagged, but left unrefined because they did not nest
};

/// What a program may keep in checkpoints beside fields and particles.
using NamedValue = std::variant<int, std::int64_t, double, std::string, std::vector<double>>;

/// Nested levels with their clocks, and the fields and other followers that live on them. A cheap handle.
///
/// Make it, make its fields, and `build` it. A step of a level is then `begin_step`, the program's kernels, the steps
/// of the finer level, and `synchronise`; `Simulation` is such a loop.
class Hierarchy {
public:
    /// Sets the fields on a level, which are zero until then. May be empty.
    using Initialiser = std::function<void(const Level&)>;
    /// Says which cells of a level need a finer one. The fields' ghosts are filled. May be empty: nothing is then
    /// tagged.
    using Tagger = std::function<void(const Level&, Tags&)>;

    /// Sets the fields in these cells of a level, which have just entered a moving window. May be empty.
    using Entrance = std::function<void(const Level&, const Box& cells)>;

    /// Throws if the settings cannot refine `coarsest`. Collective.
    Hierarchy(const Runtime& runtime, const Geometry& coarsest, const AmrSettings& settings = {});

    [[nodiscard]] const Runtime& runtime() const;
    [[nodiscard]] const Geometry& coarsest_geometry() const;
    /// With the tile that was chosen, if it was automatic.
    [[nodiscard]] const AmrSettings& settings() const;
    /// Between `level` and the one below, whether or not they exist; 1 on inactive axes. Throws for a level below 1.
    [[nodiscard]] Index ratio(int level) const;
    /// The one that all levels have. Throws if they may differ.
    [[nodiscard]] Index ratio() const;

    /// None until `build`.
    [[nodiscard]] const std::vector<Level>& levels() const;
    [[nodiscard]] int level_count() const { return int(levels().size()); }
    /// Throws if there is no such level.
    [[nodiscard]] const Level& operator[](int level) const;
    [[nodiscard]] const Counters& counters() const;

    /// Makes the levels one by one, calling `initialise` on each new or changed one and tagging again, and finally
    /// averages them down. Throws if it has levels already. Collective.
    void build(const Initialiser& initialise, const Tagger& tag = {}, double time = 0);
    /// In place of `build`: makes levels with these cells and clocks, on boxes that suit this run. Fields are zero.
    /// If the settings left the tile automatic, it becomes `tile`, with which the levels were made. Throws, and changes
    /// nothing, if the settings cannot give such levels. Collective.
    void restore(const std::vector<StoredLevel>& stored, const Counters& counters = {},
                 int tile = AmrSettings::automatic);

    /// Remakes the levels above `base` from tags, keeping the values they had and interpolating the rest. The levels
    /// from `base` up must be at one time. Those up to `base` do not change at all, so finer ones are clipped to nest.
    /// It adds at most one level, and none above `finest`. Throws if fluxes still await `synchronise`. Collective.
    void regrid(int base, const Tagger& tag, int finest = AmrSettings::deepest_level);
    /// Repartitions a level if its costs burden one rank so much more than others that the move will pay. No
    /// region changes. All levels must be at one time. Collective.
    /// Returns whether any boxes have changed.
    bool balance();
    /// Moves the domain along `axis` by so many cells of level 0, up to its length, as a window over space. Indices,
    /// boxes and fixed levels go with it, so each level gets a new layout and geometry; values and particles stay where
    /// they are in space. Those that it leaves are lost, and such particles count as absorbed. Cells that enter are
    /// zero on level 0 and interpolated above it, or as their fields compute them, until `enter` sets them. Returns
    /// those of level 0. Throws, and changes nothing, unless the levels are at one time, the axis is straight, even and
    /// not periodic, and there is no body. Collective.
    Box shift(int axis, int cells, const Entrance& enter = {});
    /// How far it has moved, in cells of level 0.
    [[nodiscard]] Index cells_shifted() const;
    /// Makes the load balance follow measured time: this rank has worked so long on `level`, not counting waits.
    void add_work_time(int level, double seconds);

    /// Starts a step of `level` that ends at `time`: each field's values, with their ghosts filled if it is
    /// `prefilled`, become its old values, and new ones are awaited. Throws unless `time` is later than the level's,
    /// and the fluxes of its last step are corrected. A level's first step in this process is checked for values that
    /// it leaves unwritten, which the next `begin_step` or `synchronise` refuses, and for kernels that read stale
    /// ghosts. Collective.
    void begin_step(int level, double time);
    /// Once the level above `coarse` has caught up with it: corrects fluxes, and averages down. Throws unless that
    /// level exists and is at the same time. Collective.
    void synchronise(int coarse);

    /// Copies the levels, which must be at one time, with their fields, particles, counters and declared values.
    /// Calling the result goes back to them, as often as need be, while those fields and species live. Both are
    /// collective.
    [[nodiscard]] std::function<void()> savepoint();

    /// A variable that lives as long as the hierarchy, and that checkpoints save and restore. Between steps it must be
    /// the same on all ranks, or checkpoints and a Simulation's steps refuse it. Its type is one of NamedValue's.
    /// Throws if the name is taken, or could not be a field's.
    template <class T>
    T& declare_value(const std::string& name, T initial) {
        return std::get<T>(add_value(name, std::move(initial)));
    }

    /// @cond LIBRARY
    /// Throws if it is built, or has one already.
    void set_cutter(std::shared_ptr<detail::Cutter> cutter) const;
    /// That of level 0, had the window moved so far from its start. Throws if it cannot.
    [[nodiscard]] Geometry shifted_geometry(Index cells) const;
    /// In place of `restore`, for levels that were stored when it had.
    void restore_shifted(const std::vector<StoredLevel>& stored, const Counters& counters, int tile, Index cells);
    /// Null unless it has a body.
    [[nodiscard]] const detail::Cutter* cutter() const;
    /// Whether level 0 has begun a step, and has yet to synchronise with the levels above it.
    [[nodiscard]] bool is_within_step() const;
    /// Throws, saying that it cannot do `action`, unless all levels are at one time.
    void require_one_time(const char* action) const;
    /// If the level's first step has not been checked yet: throws if it has left a value unwritten. Collective.
    void require_written(int level);
    [[nodiscard]] std::map<std::string, NamedValue>& values() const;
    /// Of all followers. Throws if one does not say.
    [[nodiscard]] std::vector<SavedField> saved_fields() const;
    /// Tells the followers that a checkpoint has been read. Collective.
    void finish_restart();
    /// In order of construction.
    [[nodiscard]] const std::vector<Follower*>& followers() const;
    /// @endcond

private:
    NamedValue& add_value(const std::string& name, NamedValue initial);

    friend class Follower;
    detail::Shared<detail::HierarchyState> state_;
};

}  // namespace ashlar
