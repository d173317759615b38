#include "ashlar/sim/history.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "ashlar/amr/probe.hpp"
#include "ashlar/base/fail.hpp"
#include "ashlar/base/per_axis.hpp"
#include "ashlar/io/csv.hpp"
#include "ashlar/io/files.hpp"
#include "ashlar/io/on_root.hpp"

namespace ashlar::detail {

namespace fs = std::filesystem;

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
    for (const Point place : settings_.probes) {
        // In the name, so that a probe which is moved does not continue its column.
        const std::string at = '@' + per_axis(place, hierarchy_.coarsest_geometry().dimensions(), ":");
        for (const DeclaredFields::Any& any : fields.all())
            std::visit(
                [&](const auto* field) {
                    for (int n = 0; n < field->spec().components && field->spec().plotted; ++n)
                        columns_.emplace_back(field->spec().component_name(n) + at,
                                              [=] { return probe(*field, place, n); });
                },
                any);
    }
}

std::string History::header() const {
    std::string line = "step,time";
    for (const auto& column : columns_) line += ',' + csv_heading(column.first);
    return line + '\n';
}

void History::read_before(const std::string& checkpoint) {
    if (checkpoint.empty() || settings_.history_every == 0) return;
    on_root(hierarchy_.runtime().ranks(), [&] {
        const fs::path path = fs::canonical(checkpoint).parent_path() / OutputFolder::history_name;
        if (!is_taken(path)) return;
        std::istringstream lines(InputFile(path).read_all());
        // A last line with no end was being written when the run was killed.
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            if (line.ends_with('\r')) line.pop_back();
            std::int64_t step = -1;
            std::from_chars(line.data(), line.data() + line.size(), step);
            if (step >= hierarchy_[0].steps) break;  // that of the checkpoint is written again, if it is due
            earlier_ += line + '\n';
        }
    });
}

std::string History::open(const OutputFolder& folder) {
    std::string note;
    if (settings_.history_every == 0) return note;
    on_root(hierarchy_.runtime().ranks(), [&] {
        path_ = fs::path(folder.path()) / OutputFolder::history_name;
        const std::int64_t step = hierarchy_.level_count() > 0 ? hierarchy_[0].steps : 0;
        if (step > 0 && earlier_.empty()) note = "there is no history beside the checkpoint, so a new one begins";
        if (std::ranges::count(earlier_, '\n') < 2) earlier_.clear();
        if (!earlier_.empty() && !earlier_.starts_with(header())) {
            fs::path aside = fs::path(folder.path()) / fmt::format("history-before-{}.csv", step);
            for (int copy = 2; is_taken(aside); ++copy)
                aside.replace_filename(fmt::format("history-before-{}-{}.csv", step, copy));
            create_file(aside, std::exchange(earlier_, {}));
            note = fmt::format("the history had other columns, so its rows so far are in {}", aside.string());
        }
        const std::string text = earlier_.empty() ? header() : std::exchange(earlier_, {});
        write_whole_file(path_, text);
        length_ = std::ssize(text);
    });
    return note;
}

void History::write_if_due(bool is_last) {
    const Level& clock = hierarchy_[0];
    if (settings_.history_every == 0 || (clock.steps % settings_.history_every != 0 && !is_last)) return;
    std::string row = fmt::format("{},{}", clock.steps, clock.time);
    for (const auto& column : columns_) row += fmt::format(",{}", column.second());
    row += '\n';
    on_root(hierarchy_.runtime().ranks(), [&] {
        OpenFile file(path_);
        file.write_at(length_, std::as_bytes(std::span(row)));
        file.close();
        length_ += std::ssize(row);
    });
}

void History::sync() const {
    if (settings_.history_every == 0) return;
    on_root(hierarchy_.runtime().ranks(), [&] {
        OpenFile file(path_);
        file.sync();
        file.close();
    });
}

}  // namespace ashlar::detail
