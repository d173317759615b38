#pragma once

#include <map>

#include "ashlar/particles/species.hpp"
#include "ashlar/particles/storage/bins.hpp"

namespace ashlar::detail::inline particles {

/// All that a Species holds.
struct Population {
    struct OnLevel {
        Store store;
        Bins bins{};
        bool has_new_boxes = false;  ///< so that the particles' box numbers mean nothing
    };

    enum class Placement : std::uint8_t {
        redistributed,
        by_level,  ///< each is in or near a box of its level, but may belong on another
        regridding,
    };

    Hierarchy hierarchy;
    SpeciesSpec spec;
    std::vector<AttributeSpec> attributes{};
    std::vector<std::shared_ptr<OnLevel>> levels{};  ///< during a regrid, perhaps more than the hierarchy has
    Placement placement = Placement::redistributed;
    bool is_faulty = false;  ///< some are in no box, and an error has said so
    Tally tally{};
    std::int64_t next_id = spec.first_id;
    std::int64_t arrangement = 0;  ///< changes whenever a particle's position or place in memory may have
    std::vector<std::int64_t> absorbed_words{};
    bool is_known_finite = false;  ///< no attribute has been written since all were found finite
    /// For each field and component that it deposits on: the latest exponent of the scale, and whether that has been
    /// the same twice. It is only a guess, which each deposit checks.
    std::map<std::pair<std::string, int>, std::pair<int, bool>> deposit_scales{};
    /// Each list of neighbours shares it. While there is one, only a move or the program may sort the particles.
    std::shared_ptr<const int> keeps_order = std::make_shared<int>();
    /// The word of `ParticleRequest::report`. It is in host memory that kernels can reach, so reading it needs no copy.
    Allocation foreign_attribute{runtime(), Memory::host, sizeof(std::uint32_t)};

    [[nodiscard]] const Runtime& runtime() const { return hierarchy.runtime(); }
    [[nodiscard]] int record_width() const { return Record::fixed_words + int(attributes.size()); }
    [[nodiscard]] int finest() const { return hierarchy.level_count() - 1; }

    /// The largest `mark_of(store, level)` of all levels and ranks. Marks are below 2^63. Collective.
    template <class MarkOf>
    [[nodiscard]] std::int64_t largest_mark(const MarkOf& mark_of) const {
        std::int64_t largest = 0;
        for (int level = 0; level < std::ssize(levels); ++level)
            largest = greater(largest, std::int64_t(mark_of(levels[level]->store, level)));
        return runtime().ranks().max(largest);
    }

    /// Each throws unless the species is fit for `action`, such as "deposit".
    void require_levels(const char* action) const;
    void require_boxes(const char* action) const;
    void require_one_time(const char* action) const;
    /// Leaves it `redistributed`, if the levels' times allow. Collective.
    void require_redistributed(const char* action);

    /// Moves `next` on by `count` * `each` identifiers, and returns the first. Throws if there are too few.
    std::int64_t take_ids(std::int64_t& next, double count, std::int64_t each) const;
    /// Takes in this rank's records, which have their identifiers and may lie anywhere. Those that `are_new` are
    /// removed if they lie in a body. Collective.
    void admit(std::vector<std::int64_t> words, bool are_new = false);
};

/// Applies the walls to the particles on the levels from `first` up, and takes each to the finest box of those up to
/// `last` that holds it. Levels above `last` are left alone if they exist. `is_home` is what a HomeTest has just
/// found on `last`, if any. Collective.
void redistribute(Population& all, int first, int last, const std::uint8_t* is_home = nullptr);

}  // namespace ashlar::detail::inline particles
