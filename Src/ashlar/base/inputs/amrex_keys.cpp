#include "ashlar/base/inputs/amrex_keys.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/inputs/values.hpp"

namespace ashlar::detail::inline base {
namespace {

/// How AMReX's values become ours.
enum class Carry : std::uint8_t {
    all,
    first,        ///< it has one for each level, and Ashlar one for all
    cadence,      ///< it switches off with -1, and Ashlar with 0
    limit,        ///< it has none with -1, and Ashlar none by default
    stop,         ///< it has none with -1, and Ashlar always has one
    coordinates,  ///< it numbers them
    nothing       ///< there is only advice
};

struct Counterpart {
    std::string_view amrex;  ///< a leading or trailing * stands for any text
    Carry carry;
    std::string_view ashlar;
};

constexpr Counterpart counterparts[] = {
    {"amr.n_cell", Carry::all, "mesh.cells"},
    {"geometry.is_periodic", Carry::all, "mesh.periodic"},
    {"geometry.prob_lo", Carry::all, "mesh.lo"},
    {"geometry.prob_hi", Carry::all, "mesh.hi"},
    {"geometry.coord_sys", Carry::coordinates, "mesh.coordinates"},
    {"geometry.prob_extent", Carry::nothing, "give the high corner, as mesh.hi"},
    {"geometry.dims", Carry::nothing, "remove it, since mesh.cells sets the dimension"},
    {"amr.ref_ratio_vect", Carry::nothing, "write amr.ratio.1, amr.ratio.2 and so on, each with a number per axis"},
    {"amr.blocking_factor*", Carry::first, "amr.tile"},
    {"amr.max_grid_size*", Carry::nothing, "remove it, since ranks get equal shares anyway; mesh.max_box limits boxes"},
    {"amr.n_error_buf*", Carry::first, "amr.buffer"},
    {"amr.regrid_int", Carry::cadence, "amr.regrid_every"},
    {"amr.grid_eff", Carry::nothing, "remove it, since only the tiles that are needed are refined"},
    {"amr.n_proper", Carry::nothing, "remove it, since the fields' ghosts set the nesting"},
    {"amr.subcycling_mode", Carry::nothing, "write amr.subcycle = 0 for None, and otherwise remove it"},
    {"amr.refinement_indicators", Carry::nothing, "write tag.where = FORMULA, or tag.<component>.above and the like"},
    {"amr.regrid_file", Carry::nothing, "give the regions as amr.fixed.<level>"},
    {"amr.initial_grid_file", Carry::nothing, "give the regions as amr.fixed.<level>"},
    {"max_step", Carry::limit, "time.max_steps"},
    {"stop_time", Carry::stop, "time.stop"},
    {"strt_time", Carry::all, "time.start"},
    {"*.cfl", Carry::all, "time.cfl"},
    {"*.do_reflux", Carry::nothing, "remove it, since fluxes are always corrected"},
    {"*.lo_bc", Carry::nothing, "remove it; walls are the program's, and --help lists any keys for them"},
    {"*.hi_bc", Carry::nothing, "remove it; walls are the program's, and --help lists any keys for them"},
    {"amr.plot_int", Carry::cadence, "output.plot_every"},
    {"amr.plot_per", Carry::cadence, "output.plot_interval"},
    {"amr.plot_file", Carry::nothing, "name a folder for all output, as output.dir"},
    {"amr.plot_vars", Carry::nothing, "list the fields as output.fields, or remove it to plot all"},
    {"amr.derive_plot_vars", Carry::nothing, "write derive.<name> = FORMULA for each"},
    {"amr.plot_files_output", Carry::nothing, "remove it; output.plot_every asks for plots"},
    {"amr.check_int", Carry::cadence, "checkpoint.every"},
    {"amr.chk_int", Carry::cadence, "checkpoint.every"},
    {"amr.check_per", Carry::nothing, "write checkpoint.every, in steps, or checkpoint.wall_interval, in seconds"},
    {"amr.check_file", Carry::nothing, "name a folder for all output, as output.dir"},
    {"amr.chk_file", Carry::nothing, "name a folder for all output, as output.dir"},
    {"amr.checkpoint_files_output", Carry::nothing, "remove it; checkpoint.every asks for checkpoints"},
    {"amr.checkpoint_nfiles", Carry::limit, "checkpoint.files"},
    {"amr.restart", Carry::nothing, "write restart = latest, or the path of one of Ashlar's checkpoints"},
    {"amr.data_log", Carry::nothing, "write output.history_every, for history.csv"},
    {"*.v", Carry::nothing, "remove it; output.quiet = 1 prints less"},
    {"*.verbose", Carry::nothing, "remove it; output.quiet = 1 prints less"},
    {"amrex.fpe_trap_*", Carry::all, "debug.trap_fpe"},
    {"fab.format", Carry::nothing, "write output.precision = single, or remove it"},
    {"FILE", Carry::all, "include"}};

bool matches(std::string_view pattern, std::string_view key) {
    if (pattern.starts_with('*')) return key.ends_with(pattern.substr(1));
    return pattern.ends_with('*') ? key.starts_with(pattern.substr(0, pattern.size() - 1)) : key == pattern;
}

// Enough for a value on each level.
std::vector<std::string> values_to_show(const Setting& setting) {
    constexpr std::size_t most_values = 30;
    std::vector<std::string> values;
    for (const Word& word : setting.words)
        for (const Word& part : split_words(word.text, setting.place_of(word)))
            if (values.size() < most_values) values.push_back(part.text);
    if (values.empty()) values.emplace_back();
    return values;
}

std::string ratios_by_level(const std::vector<std::string>& ratios) {
    if (std::ranges::count(ratios, ratios.front()) == std::ssize(ratios))
        return "write amr.ratio = " + format_values<std::string>({ratios.front()});
    std::vector<std::string> lines;
    lines.reserve(ratios.size());
    for (const std::string& ratio : ratios)
        lines.push_back(fmt::format("amr.ratio.{} = {}", lines.size() + 1, format_values<std::string>({ratio})));
    return fmt::format("write {} (a list in amr.ratio is per axis, not per level)", fmt::join(lines, " and "));
}

std::string coordinates_called(const std::string& value) {
    const std::string name = lower_case(value);
    if (name == "0" || name == "cartesian") return "cartesian";
    if (name == "1" || name == "rz" || name == "cylindrical") return "cylindrical";
    return name == "2" || name == "spherical" ? "spherical" : "cartesian, cylindrical or spherical";
}

}  // namespace

std::optional<std::string> counterpart_of_amrex_key(const Setting& setting) {
    if (setting.key == "amr.ref_ratio") return ratios_by_level(values_to_show(setting));
    if (setting.key == "geometry.dims" && lower_case(values_to_show(setting).front()) == "rz")
        return "write mesh.coordinates = cylindrical";
    if (constexpr std::string_view prefix = "my_constants."; setting.key.starts_with(prefix))
        return "call it define." + setting.key.substr(prefix.size());

    const auto* found =
        std::ranges::find_if(counterparts, [&](const Counterpart& entry) { return matches(entry.amrex, setting.key); });
    if (found == std::end(counterparts) || found->ashlar == setting.key) return std::nullopt;
    if (found->carry == Carry::nothing) return std::string(found->ashlar);

    std::vector<std::string> values = values_to_show(setting);
    if (found->carry != Carry::all) values.resize(1);
    std::string& first = values.front();
    if (found->carry == Carry::cadence && first.starts_with('-')) first = "0";
    if (found->carry == Carry::limit && first.starts_with('-'))
        return fmt::format("remove it; {} would set a limit", found->ashlar);
    if (found->carry == Carry::stop && first.starts_with('-')) first = "1e30";
    if (found->carry == Carry::coordinates)
        return fmt::format("write {} = {}", found->ashlar, coordinates_called(first));
    return fmt::format("write {} = {}", found->ashlar, format_values(values));
}

}  // namespace ashlar::detail::inline base
