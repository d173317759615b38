#include "ashlar/sim/records/history.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "ashlar/amr/probe.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "ashlar/io/files/csv.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/sim/loop/window.hpp"

namespace ashlar::detail::inline sim {

namespace fs = std::filesystem;

namespace {

Point in_window(const Hierarchy& hierarchy, Point place) {
    if (hierarchy.cells_shifted() == 0) return place;
    const Geometry& geometry = hierarchy.coarsest_geometry();
    return lowest(highest(place + distance_shifted(hierarchy), geometry.lo()), geometry.hi());
}

}  // namespace

void History::add(const std::string& name, std::function<double()> measure) {
    validate_name(name);
    if (name == "step" || name == "time" ||
        std::ranges::count(columns_, name, &decltype(columns_)::value_type::first) > 0)
        fail("the history has a column '{}' already; give each its own name", name);
    if (!measure) fail("the history's column '{}' has an empty function", name);
    if (hierarchy_.level_count() > 0) fail("'{}' must be added to the history before the simulation starts", name);
    columns_.emplace_back(name, std::move(measure));
}

void History::add_probes(const DeclaredFields& fields) {
    for (const std::pair<std::string, Point>& named : probes()) {
        const Point place = named.second;
        for (const DeclaredFields::Any& any : fields.all())
            std::visit(
                [&](const auto* field) {
                    for (int n = 0; n < field->spec().components && field->spec().plotted; ++n)
                        columns_.emplace_back(field->spec().component_name(n) + "_at_" + named.first,
                                              [=] { return probe(*field, in_window(field->hierarchy(), place), n); });
                },
                any);
    }
    const std::vector<FieldSpec> derived = fields.derived_specs();
    for (const std::pair<std::string, Point>& named : probes())
        for (std::size_t number = 0; number < derived.size(); ++number)
            for (int n = 0; n < derived[number].components && derived[number].plotted; ++n)
                columns_.emplace_back(derived[number].component_name(n) + "_at_" + named.first,
                                      [this, &fields, number, place = named.second, n] {
                                          return probe(derived_on_levels(fields, number), in_window(hierarchy_, place),
                                                       n);
                                      });
}

// One without a name is called after its place, with p for a point and m for a minus, so that if it is moved it does
// not continue its column.
std::vector<std::pair<std::string, Point>> History::probes() const {
    std::vector<std::pair<std::string, Point>> all;
    for (const Point place : settings_.probes) {
        std::string name = per_axis(place, hierarchy_.coarsest_geometry().dimensions(), "_");
        std::ranges::replace(name, '.', 'p');
        std::ranges::replace(name, '-', 'm');
        std::erase(name, '+');
        all.emplace_back(name, place);
    }
    all.insert(all.end(), settings_.named_probes.begin(), settings_.named_probes.end());
    return all;
}

// The first probe of a row derives them all, after one ghost fill.
const std::vector<Field<double>>& History::derived_on_levels(const DeclaredFields& fields, std::size_t wanted) {
    const auto derive_all = [&] {
        const std::vector<FieldSpec> specs = fields.derived_specs();
        for (std::size_t number = 0; number < specs.size(); ++number)
            for (int level = 0; specs[number].plotted && level < hierarchy_.level_count(); ++level)
                derived_[number].push_back(fields.derive(number, hierarchy_[level]));
    };
    if (derived_.empty()) fields.with_ghosts_filled(derive_all);
    return derived_.at(wanted);
}

std::string History::header() const {
    std::vector<std::string> names{"step", "time"};
    for (const auto& column : columns_) names.push_back(column.first);
    return csv_header(names);
}

void History::read_before(const std::string& checkpoint) {
    if (checkpoint.empty()) return;
    const Communicator& ranks = hierarchy_.runtime().ranks();
    const std::int64_t now = hierarchy_[0].steps;
    // A job also writes a row for its last step, which an unbroken run has only if a row is due there.
    const bool is_due = settings_.history_every == 0 || now % settings_.history_every == 0;
    on_root(ranks, [&] {
        const fs::path path = fs::canonical(checkpoint).parent_path() / OutputFolder::history_name;
        if (!is_taken(path)) return;
        std::istringstream lines(InputFile(path).read_all());
        // A last line with no end was being written when the run was killed.
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            if (line.ends_with('\r')) line.pop_back();
            std::int64_t step = -1;
            std::from_chars(line.data(), line.data() + line.size(), step);
            drops_rows_ = step > now || (step == now && !is_due);
            if (drops_rows_) break;
            if (step == now) step_written_ = now;
            earlier_ += line + '\n';
        }
    });
    drops_rows_ = ranks.max(int{drops_rows_}) > 0;
}

std::string History::first_text(const fs::path& folder, std::string& note) {
    std::string earlier = std::exchange(earlier_, {});
    if (settings_.history_every == 0) return earlier;
    const std::int64_t step = hierarchy_.level_count() > 0 ? hierarchy_[0].steps : 0;
    if (step > 0 && earlier.empty()) note = "there is no history beside the checkpoint, so a new one begins";
    if (earlier.starts_with(header())) return earlier;
    if (std::ranges::count(earlier, '\n') > 1) {
        fs::path aside = folder / fmt::format("history-before-{}.csv", step);
        for (int copy = 2; is_taken(aside); ++copy)
            aside.replace_filename(fmt::format("history-before-{}-{}.csv", step, copy));
        write_whole_file(aside, earlier, Durability::on_disk);
        note = fmt::format("the history had other columns, so its rows so far are in {}", aside.string());
    }
    step_written_ = -1;
    return header();
}

std::string History::open(OutputFolder& folder) {
    std::string note;
    if (folder.only_adds()) return note;
    if (drops_rows_) folder.keep_copy_of_history();
    is_open_ = is_kept();
    const Communicator& ranks = hierarchy_.runtime().ranks();
    on_root(ranks, [&] {
        path_ = fs::path(folder.path()) / OutputFolder::history_name;
        // A job that writes no rows must still drop those of the steps that it redoes, or a later job would adopt them.
        if (!is_open_ && !(drops_rows_ && is_taken(path_))) return;
        const std::string text = first_text(folder.path(), note);
        write_whole_file(path_, text, Durability::on_disk);
        length_ = std::ssize(text);
    });
    step_written_ = ranks.max(step_written_);
    return note;
}

void History::write_if_due(bool is_last) {
    const Level& clock = hierarchy_[0];
    if (!is_open_ || clock.steps == step_written_ || (clock.steps % settings_.history_every != 0 && !is_last)) return;
    std::string row = fmt::format("{},{}", clock.steps, clock.time);
    for (const auto& column : columns_) row += fmt::format(",{}", column.second());
    derived_.clear();
    row += '\n';
    on_root(hierarchy_.runtime().ranks(), [&] {
        OpenFile file(path_);
        file.write_at(length_, std::as_bytes(std::span(row)));
        file.close();
        length_ += std::ssize(row);
    });
}

void History::sync() const {
    if (!is_open_) return;
    on_root(hierarchy_.runtime().ranks(), [&] {
        OpenFile file(path_);
        file.sync();
        file.close();
    });
}

}  // namespace ashlar::detail::inline sim
