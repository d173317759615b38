#include "ashlar/particles/storage/population.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/particles/body/impacts.hpp"

namespace ashlar::detail::inline particles {

void Population::require_levels(const char* action) const {
    if (levels.empty() || placement == Placement::regridding)
        fail(
            "cannot {} yet: the levels of species '{}' are still being made; do it in after_initialise, or once the "
            "hierarchy is built",
            action, spec.name);
}

void Population::require_boxes(const char* action) const {
    require_levels(action);
    if (is_faulty)
        fail("cannot {}: species '{}' still has the misplaced particles of an earlier error; move or remove them",
             action, spec.name);
}

void Population::require_one_time(const char* action) const {
    require_levels(action);
    for (const Level& level : hierarchy.levels())
        if (level.time != hierarchy[0].time)
            fail(
                "cannot {} on all levels of species '{}': level 0 is at time {} and level {} at {}; in `advance`, name "
                "the level or give counts in a Field of it, and leave the rest to after_step or advance_all",
                action, spec.name, hierarchy[0].time, level.number, level.time);
}

void Population::require_redistributed(const char* action) {
    require_boxes(action);
    if (placement == Placement::redistributed) return;
    require_one_time(action);
    redistribute(*this, 0, finest());
}

std::int64_t Population::take_ids(std::int64_t& next, double count, std::int64_t each) const {
    const std::int64_t left = Species::last_id - next + 1;
    if (each > 0 && (count > 0x1p53 || std::int64_t(count) > left / each))
        fail(
            "species '{}' has run out of identifiers: {} are left, and the new particles need {:.0f}; none was created",
            spec.name, left, count * double(each));
    const std::int64_t first = next;
    if (each > 0) next += std::int64_t(count) * each;
    return first;
}

void Population::admit(std::vector<std::int64_t> words, bool are_new) {
    const std::int64_t count = std::ssize(words) / record_width();
    for (std::int64_t row = 0; row < count; ++row) Records{words.data(), record_width()}[row].place() = unplaced;
    const DeviceArray<std::int64_t> records(runtime(), words);
    is_known_finite = false;
    levels.front()->store.append({records.data(), record_width()}, count);
    if (are_new) remove_within_body(*this, 0, levels.front()->store.count() - int(count));
    redistribute(*this, 0, finest());
}

}  // namespace ashlar::detail::inline particles
