#include "comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "norms.hpp"

namespace ashlar::command {
namespace {

/// The largest difference between two lists of numbers.
struct Difference {
    double largest = 0;
    double first = 0;
    double second = 0;
    double scale = 0;  ///< the largest finite magnitude in either

    /// Returns whether this pair is the new largest.
    bool include(double a, double b) {
        for (const double value : {a, b})
            if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
        const double gap = gap_between(a, b);
        if (gap <= largest) return false;
        *this = {gap, a, b, scale};
        return true;
    }
};

// Blocks on one lattice, so that the order in which cells are met does not depend on the boxes. Each is shrunk to
// what the boxes have of it.
std::vector<Box> blocks_over(const StoredLevel& a, const StoredLevel& b) {
    const Index extent = detail::block_extent(a.geometry);
    std::map<std::array<int, 3>, Box> by_place;
    for (const StoredLevel* level : {&a, &b})
        for (const Box& box : level->boxes) {
            const Box cells = box.shifted(-level->geometry.domain().lo);
            for_each_point(cells.coarsened(extent), [&](Index place) {
                const Box part = cells & Box{place, place}.refined(extent);
                Box& block = by_place.try_emplace({place.z, place.y, place.x}, part).first->second;
                block = hull(block, part);
            });
        }
    std::vector<Box> blocks;
    blocks.reserve(by_place.size());
    for (const auto& [place, block] : by_place) blocks.push_back(block.shifted(a.geometry.domain().lo));
    return blocks;
}

/// The first that has each name.
template <class Named>
std::map<std::string_view, int> numbers_by_name(const std::vector<Named>& all) {
    std::map<std::string_view, int> numbers;
    for (int number = 0; const Named& one : all) numbers.emplace(one.name, number++);
    return numbers;
}

// None for integers and text, which no tolerance applies to.
std::span<const double> reals_in(const NamedValue& value) {
    if (const auto* list = std::get_if<std::vector<double>>(&value)) return *list;
    if (const auto* real = std::get_if<double>(&value)) return {real, 1};
    return {};
}

class Comparison {
public:
    Comparison(const StoredState& a, const StoredState& b, Tolerance options)
        : a_(a), b_(b), options_(std::move(options)) {}

    /// Prints a line for each thing compared, and returns how many differ.
    int run() {
        const int levels = common_levels();
        for_each_shared(a_.contents().components, b_.contents().components, "field", true, [&](int in_a, int in_b) {
            for (int level = 0; level < levels; ++level) compare_field(in_a, in_b, level);
        });
        for_each_shared(a_.contents().species, b_.contents().species, "species", true,
                        [&](int in_a, int /*in_b*/) { compare_species(a_.contents().species[in_a].name); });
        if (options_.names.empty() && a_.contents().format == b_.contents().format) compare_values();
        return differences_;
    }

private:
    void differ(const std::string& line) {
        fmt::print("{}\n", line);
        ++differences_;
    }

    void report(const std::string& subject, const Difference& found, const std::string& where) {
        if (found.largest == 0) return fmt::print("{}: equal\n", subject);
        const std::string line = fmt::format(
            "{}: largest difference {:.3g} ({:.3g} of the largest value) {}: {} and {}", subject, found.largest,
            found.scale > 0 ? found.largest / found.scale : HUGE_VAL, where, found.first, found.second);
        if (options_.allows(found.largest, found.scale))
            fmt::print("{}; within tolerance\n", line);
        else
            differ(line);
    }

    /// Calls `visit` with the numbers, in each list, of what both have.
    template <class Named, class Visit>
    void for_each_shared(const std::vector<Named>& in_a, const std::vector<Named>& in_b, const std::string& kind,
                         bool is_selectable, const Visit& visit) {
        const auto is_wanted = [&](const Named& one) {
            return !is_selectable || options_.names.empty() || std::ranges::count(options_.names, one.name) > 0;
        };
        const std::map<std::string_view, int> of_a = numbers_by_name(in_a);
        const std::map<std::string_view, int> of_b = numbers_by_name(in_b);
        for (const Named& one : in_a) {
            if (!is_wanted(one)) continue;
            if (of_b.contains(one.name))
                visit(of_a.at(one.name), of_b.at(one.name));
            else
                differ(fmt::format("{} {}: only in {}", kind, one.name, a_.path()));
        }
        for (const Named& one : in_b)
            if (is_wanted(one) && !of_a.contains(one.name))
                differ(fmt::format("{} {}: only in {}", kind, one.name, b_.path()));
    }

    int common_levels() {
        const std::vector<StoredLevel>& in_a = a_.contents().levels;
        const std::vector<StoredLevel>& in_b = b_.contents().levels;
        const auto extent_of = [](const Geometry& mesh) {
            return fmt::format("from {} to {}", detail::per_axis(mesh.lo(), mesh.dimensions()),
                               detail::per_axis(mesh.hi(), mesh.dimensions()));
        };
        const Geometry& mesh = in_a[0].geometry;
        const Geometry& other = in_b[0].geometry;
        if (mesh.dimensions() != other.dimensions() || detail::axis_of_unequal_extent(other, mesh))
            differ(fmt::format("the domains run {} and {}", extent_of(mesh), extent_of(other)));
        else if (const auto difference = detail::unequal_shape(mesh, other))
            differ(*difference);

        if (in_a.size() != in_b.size()) differ(fmt::format("there are {} and {} levels", in_a.size(), in_b.size()));

        int level = 0;
        for (; level < std::ssize(in_a) && level < std::ssize(in_b); ++level) {
            const Index cells = in_a[level].geometry.domain().extent();
            const Index other_cells = in_b[level].geometry.domain().extent();
            if (cells == other_cells && mesh.dimensions() == other.dimensions()) continue;
            differ(fmt::format("level {} has {} and {} cells, so it and finer ones are not compared", level,
                               detail::per_axis(cells, mesh.dimensions(), " x "),
                               detail::per_axis(other_cells, other.dimensions(), " x ")));
            break;
        }
        return level;
    }

    void compare_field(int of_a, int of_b, int level) {
        const StoredComponent& component = a_.contents().components[of_a];
        const Geometry& mesh = a_.contents().levels[level].geometry;
        const Index shift = b_.contents().levels[level].geometry.domain().lo - mesh.domain().lo;
        // A plot has the means over cells of a field that a checkpoint has on nodes or faces.
        const bool is_alike = component.centring == b_.contents().components[of_b].centring;
        const Centring centring = is_alike ? component.centring : Centring::cell();
        Difference found;
        Index where;
        std::optional<Index> unmatched;
        for (const Box& block : blocks_over(a_.contents().levels[level], b_.contents().levels[level])) {
            const StoredValues in_a = a_.read(level, of_a, block);
            const StoredValues in_b = b_.read(level, of_b, block.shifted(shift));
            for_each_point(centring.points(block), [&](Index point) {
                const std::optional<double> a = is_alike ? in_a(point) : in_a.in_cell(point);
                const std::optional<double> b = is_alike ? in_b(point + shift) : in_b.in_cell(point + shift);
                if (a && b && found.include(*a, *b)) where = point;
                if (a.has_value() != b.has_value() && !unmatched) unmatched = point;
            });
        }
        const auto place = [&](Index point) {
            return fmt::format("at index {}, position {}", detail::per_axis(point, mesh.dimensions()),
                               detail::per_axis(mesh.host_position(point, centring), mesh.dimensions()));
        };
        const std::string subject = fmt::format("{}, level {}", component.name, level);
        if (unmatched)
            differ(fmt::format("{}: the regions differ, first {}; the next line is of their common part", subject,
                               place(*unmatched)));
        report(subject, found, place(where));
    }

    void compare_species(const std::string& name) {
        const ParticleTable in_a = a_.particles(name);
        const ParticleTable in_b = b_.particles(name);
        std::vector<std::array<std::int64_t, 2>> pairs;
        for (std::int64_t a = 0, b = 0; a < in_a.size() && b < in_b.size();) {
            if (in_a.id(a) == in_b.id(b))
                pairs.push_back({a++, b++});
            else
                ++(in_a.id(a) < in_b.id(b) ? a : b);
        }
        if (std::ssize(pairs) != in_a.size() || std::ssize(pairs) != in_b.size())
            differ(fmt::format("{}: of {} and {} particles, {} have the same identifiers", name, in_a.size(),
                               in_b.size(), pairs.size()));

        const auto compare_column = [&](const std::string& column, const auto& in_first, const auto& in_second) {
            Difference found;
            std::int64_t id = 0;
            for (const auto& [a, b] : pairs)
                if (found.include(in_first(in_a, a), in_second(in_b, b))) id = in_a.id(a);
            report(fmt::format("{}, {}", name, column), found, fmt::format("for particle {}", id));
        };
        for (int axis = 0; axis < a_.contents().levels[0].geometry.dimensions(); ++axis) {
            const auto position = [axis](const ParticleTable& table, std::int64_t row) {
                return table.position(row)[axis];
            };
            compare_column(fmt::format("position_{}", "xyz"[axis]), position, position);
        }
        const auto attribute = [](int number) {
            return [number](const ParticleTable& table, std::int64_t row) {
                return detail::value_of(table.record(row), table.attributes(), number);
            };
        };
        for_each_shared(in_a.attributes(), in_b.attributes(), name + ", attribute", false, [&](int of_a, int of_b) {
            compare_column(in_a.attributes()[of_a].name, attribute(of_a), attribute(of_b));
        });
    }

    void compare_values() {
        const std::map<std::string, NamedValue>& in_b = b_.contents().values;
        for (const auto& [name, value] : in_b)
            if (!a_.contents().values.contains(name)) differ(fmt::format("value {}: only in {}", name, b_.path()));
        for (const auto& [name, a] : a_.contents().values) {
            const std::string subject = "value " + name;
            const auto b = in_b.find(name);
            if (b == in_b.end())
                differ(fmt::format("{}: only in {}", subject, a_.path()));
            else if (a == b->second)
                report(subject, {}, "");
            else
                compare_reals(subject, reals_in(a), reals_in(b->second));
        }
    }

    void compare_reals(const std::string& subject, std::span<const double> a, std::span<const double> b) {
        if (a.empty() || a.size() != b.size()) return differ(subject + ": not the same");
        Difference found;
        std::size_t where = 0;
        for (std::size_t n = 0; n < a.size(); ++n)
            if (found.include(a[n], b[n])) where = n;
        report(subject, found, fmt::format("at entry {}", where));
    }

    const StoredState& a_;
    const StoredState& b_;
    Tolerance options_;
    int differences_ = 0;
};

}  // namespace

int compare_level_by_level(const StoredState& a, const StoredState& b, const Tolerance& tolerance) {
    return Comparison(a, b, tolerance).run();
}

}  // namespace ashlar::command
