#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/mesh/layout/box_tree.hpp"
#include "comparison.hpp"
#include "inspection.hpp"
#include "norms.hpp"
#include "run_folder.hpp"

namespace ashlar::command {
namespace {

bool has_component(const StoredState& state, const std::string& name) {
    return std::ranges::count(state.contents().components, name, &StoredComponent::name) > 0;
}

void require_known_names(const StoredState& a, const StoredState& b, const Tolerance& tolerance,
                         const Inputs& options) {
    const auto holds = [](const StoredState& state, const std::string& name) {
        return has_component(state, name) ||
               std::ranges::count(state.contents().species, name, &StoredSpecies::name) > 0;
    };
    for (const std::string& name : tolerance.names)
        if (!holds(a, name) && !holds(b, name))
            options.refuse("fields",
                           fmt::format("neither has a component or species called '{}'; ashlar info lists them", name));
}

void note_unequal_times(const StoredState& a, const StoredState& b) {
    const double first = a.contents().levels[0].time;
    const double second = b.contents().levels[0].time;
    if (first != second) fmt::print("note: the times are {} and {}\n", first, second);
}

// Those that are asked for, which both must have, or else all that both have but a body's fractions.
std::vector<std::string> components_for_norms(const StoredState& a, const StoredState& b, const Tolerance& tolerance) {
    std::vector<std::string> names;
    for (const std::string& name : tolerance.names)
        if (has_component(a, name) || has_component(b, name)) names.push_back(name);
    for (const StoredComponent& component : a.contents().components)
        if (tolerance.names.empty() && has_component(b, component.name) && component.name != volume_fraction_name)
            names.push_back(component.name);
    if (names.empty()) detail::fail("'{}' and '{}' have no field to take norms of", a.path(), b.path());
    return names;
}

Norms print_norms(const StoredState& a, const StoredState& b, const std::string& name, const std::string& subject) {
    const Norms norms = difference_between(a, b, name);
    fmt::print("{}: L1 = {:.9e}  L2 = {:.9e}  max = {:.9e}\n", subject, norms.l1, norms.l2, norms.max);
    return norms;
}

// Whatever their boxes and their first indices.
bool have_the_same_cells(const StoredLevel& a, const StoredLevel& b) {
    if (a.geometry.domain().extent() != b.geometry.domain().extent()) return false;
    const detail::BoxTree in_b(b.boxes);
    std::int64_t in_one_only = 0;
    for (const Box& box : b.boxes) in_one_only += box.size();
    for (const Box& own : a.boxes) {
        const Box box = own.shifted(b.geometry.domain().lo - a.geometry.domain().lo);
        in_one_only += box.size();
        in_b.for_each_overlap(box, [&](int /*number*/, const Box& other) { in_one_only -= 2 * (box & other).size(); });
    }
    return in_one_only == 0;
}

bool agree(const std::string& first, const std::string& second, const Tolerance& tolerance, bool with_norms,
           const Inputs& options) {
    const StoredState a(first);
    const StoredState b(second);
    require_known_names(a, b, tolerance, options);
    note_unequal_times(a, b);
    const bool by_norms_alone =
        with_norms && !std::ranges::equal(a.contents().levels, b.contents().levels, have_the_same_cells);
    int differences = by_norms_alone ? 0 : compare_level_by_level(a, b, tolerance);
    for (const std::string& name : with_norms ? components_for_norms(a, b, tolerance) : std::vector<std::string>{}) {
        const Norms norms = print_norms(a, b, name, name);
        if (by_norms_alone && !tolerance.allows(norms.max, norms.largest_value)) ++differences;
    }
    fmt::print("{} and {} {}\n", a.path(), b.path(), differences == 0 ? "agree" : "differ");
    return differences == 0;
}

bool runs_agree(const Paths& folders, const Tolerance& tolerance, const Inputs& options) {
    const Steps of_a = RunFolder(folders[0]).frames();
    const Steps of_b = RunFolder(folders[1]).frames();
    Steps all = of_a;
    all.insert(of_b.begin(), of_b.end());
    bool is_same = true;
    std::size_t shared = 0;
    for (const auto& [step, path] : all) {
        const bool is_in_both = of_a.contains(step) && of_b.contains(step);
        if (!is_in_both) fmt::print("step {}: only in {}\n", step, path);
        shared += std::size_t{is_in_both};
        is_same = (!is_in_both || agree(path, of_b.at(step), tolerance, false, options)) && is_same;
    }
    if (is_same && shared < all.size())
        fmt::print("the {} steps that both have agree, but {} are in one run only\n", shared, all.size() - shared);
    is_same = is_same && shared == all.size();
    fmt::print("the runs in {} and {} {}\n", folders[0], folders[1], is_same ? "agree" : "differ");
    return is_same;
}

// How many times finer the finest level of `fine` is, along the axis where that is most.
double refinement(const StoredState& coarse, const StoredState& fine) {
    const Index from = coarse.contents().levels.back().geometry.domain().extent();
    const Index to = fine.contents().levels.back().geometry.domain().extent();
    return std::max({double(to.x) / from.x, double(to.y) / from.y, double(to.z) / from.z});
}

// Richardson's estimate: with an error of order p, successive differences fall by the ratio to the power p.
void print_orders(const Paths& paths, const Tolerance& tolerance, const Inputs& options) {
    std::vector<StoredState> states;
    for (const std::string& path : paths) states.emplace_back(last_frame(path));
    std::ranges::sort(states, {},
                      [](const StoredState& state) { return state.contents().levels.back().geometry.domain().size(); });
    const StoredState& middle = states[1];
    const double ratio = refinement(states[0], middle);
    if (ratio == 1 || ratio != refinement(middle, states[2]))
        detail::fail(
            "an order needs each plot to be finer than the last by one ratio, and theirs are {} and {}; choose "
            "other resolutions, or compare two at a time",
            ratio, refinement(middle, states[2]));
    require_known_names(states[0], middle, tolerance, options);
    note_unequal_times(states[0], middle);
    note_unequal_times(middle, states[2]);
    fmt::print("coarse is {}, middle is {}, fine is {}\n", states[0].path(), middle.path(), states[2].path());

    const auto order = [&](double coarse, double fine) {
        const double value = std::log(coarse / fine) / std::log(ratio);
        return std::isfinite(value) ? fmt::format("{:.3f}", value) : "none";
    };
    for (const std::string& name : components_for_norms(states[0], middle, tolerance)) {
        const Norms coarse = print_norms(states[0], middle, name, name + ", coarse - middle");
        const Norms fine = print_norms(middle, states[2], name, name + ", middle - fine");
        fmt::print("{}, observed order: L1 = {}  L2 = {}  max = {}\n", name, order(coarse.l1, fine.l1),
                   order(coarse.l2, fine.l2), order(coarse.max, fine.max));
    }
}

}  // namespace

int compare(const Paths& paths, Inputs& options) {
    const Tolerance tolerance{
        options.get("absolute", 0.0, "difference that is tolerated", at_least(0)),
        options.get("relative", 0.0, "and beyond that, this fraction of the largest value on the level", at_least(0)),
        options.get_list<std::string>("fields", {}, "components and species to compare, if not all", {1})};
    const bool with_norms =
        options.get("norms", false, "1, or --norms: also the L1, L2 and max differences, at any resolutions");
    options.finish();
    if (paths.size() == 3) {
        if (!with_norms) detail::fail("three paths give an order of convergence; add --norms, or compare two");
        print_orders(paths, tolerance, options);
        return EXIT_SUCCESS;
    }
    const bool is_same = !with_norms && std::ranges::all_of(paths, RunFolder::is_at)
                             ? runs_agree(paths, tolerance, options)
                             : agree(last_frame(paths[0]), last_frame(paths[1]), tolerance, with_norms, options);
    return is_same ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace ashlar::command
