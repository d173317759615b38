#include "ashlar/sim/loop/outrun_watch.hpp"

#include <fmt/core.h>

#include "ashlar/amr/uncovered.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline sim {
namespace {

constexpr int regrids_per_look = 16;
// A feature that has just formed has tags outside the finer level too, but only once, and one that spreads has few.
constexpr double least_escaped_share = 0.2;
constexpr int escapes_to_be_sure = 3;

std::string remedy(int buffer, const TimeSettings& settings) {
    // A wave crosses at most `cfl` cells in a step. What outruns that much is faster than the step allows for.
    const double reach = std::ceil(settings.cfl * settings.regrid_every);
    if (reach <= buffer)
        return fmt::format("they move more than time.cfl cells in a step, so try amr.buffer={}", 2 * buffer);
    const auto every = int(buffer / settings.cfl);
    return fmt::format("they would not with amr.buffer={}{}", reach,
                       every > 0 ? fmt::format(", or with amr.regrid_every={}", every) : "");
}

}  // namespace

std::string OutrunWatch::inspect(const Hierarchy& hierarchy, const Level& level, Tags& tags,
                                 const TimeSettings& settings) {
    if (has_spoken_ || level.steps == 0 || level + 1 >= hierarchy.level_count()) return {};
    Record& record = by_level_[level];
    if (record.regrids++ % regrids_per_look != 0 && record.escapes_in_a_row == 0) return {};

    const double tagged = sum(tags.marks());
    const double escaped = dot(tags.marks(), uncovered_cells(hierarchy, level));
    record.escapes_in_a_row = escaped > least_escaped_share * tagged ? record.escapes_in_a_row + 1 : 0;
    has_spoken_ = record.escapes_in_a_row == escapes_to_be_sure;
    if (!has_spoken_) return {};
    return fmt::format(
        "note: tagged features outrun level {}: at t = {:.5g}, {:.0f}% of the cells tagged on level {} had "
        "left it since the last regrid; {}",
        level + 1, level.time, 100 * escaped / tagged, level.number, remedy(hierarchy.settings().buffer, settings));
}

}  // namespace ashlar::detail::inline sim
