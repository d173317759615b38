#include "ashlar/io/output_folder.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "ashlar/base/fail.hpp"
#include "ashlar/io/files.hpp"
#include "ashlar/io/on_root.hpp"
#include "ashlar/io/series.hpp"

namespace ashlar {
namespace {

namespace fs = std::filesystem;

using detail::on_root;

constexpr std::array all_series{detail::plotfile_series, detail::hdf5_plot_series, detail::image_series,
                                detail::checkpoint_series};
constexpr std::int64_t no_step = -1;
constexpr std::string_view summary_name = "summary.json";
constexpr std::string_view settings_name = "settings.inputs";
constexpr std::string_view profile_name = "profile.txt";

// All ranks write to one file, as they will for a plot. That also finds a disk which only some of them can see.
void prove_writable(const Communicator& ranks, const fs::path& folder) {
    std::optional<detail::StagingFolder> staging;
    std::string probe;
    on_root(ranks, [&] {
        probe = staging.emplace(folder).path() / "probe";
        detail::create_file(probe);
    });
    probe = ranks.broadcast(probe);
    ranks.together([&] {
        const std::byte mark{1};
        detail::OpenFile file(probe);
        file.write_at(ranks.rank(), {&mark, 1});
        file.close();
    });
}

// What a run was writing when it was killed.
void remove_drafts(const fs::path& folder) {
    std::error_code ignored;  // they do no harm
    for (const fs::path& path : detail::list_folder(folder))
        if (path.filename().string().starts_with(detail::StagingFolder::prefix)) fs::remove_all(path, ignored);
}

std::int64_t step_continued(const fs::path& folder, const fs::path& checkpoint) {
    std::error_code ignored;
    for (const auto& [step, path] : detail::checkpoint_series.find_in(folder))
        if (fs::equivalent(path, checkpoint, ignored)) return step;
    return no_step;
}

// Returns where it went, or nothing if there was none.
std::string move_output_aside(const fs::path& folder, std::int64_t last_kept) {
    std::vector<fs::path> found;
    for (const detail::Series& series : all_series)
        for (const auto& [step, path] : series.find_in(folder))
            if (step > last_kept) found.emplace_back(path);
    // A run that only goes on from where the last one stopped takes over its summary too.
    if (last_kept != no_step && found.empty()) return {};
    for (const std::string_view name : {summary_name, settings_name, profile_name, OutputFolder::history_name})
        if (detail::is_taken(folder / name)) found.push_back(folder / name);
    if (found.empty()) return {};
    // Checkpoints first, latest first: if this is cut short, a restart finds the output that leads up to its own.
    std::ranges::reverse(found);
    for (int number = 1;; ++number) {
        const fs::path aside = folder / fmt::format("earlier-{}", number);
        if (detail::is_taken(aside) || !detail::create_folder(aside)) continue;
        for (const fs::path& path : found) detail::move_path(path, aside / path.filename());
        return aside;
    }
}

}  // namespace

OutputFolder::OutputFolder(const Communicator& ranks, std::string path, const std::string& checkpoint)
    : ranks_(ranks), path_(std::move(path)) {
    if (path_.empty()) detail::fail("the output folder has an empty name; give one, or '.' for the current folder");
    std::int64_t last_kept = no_step;
    try {
        on_root(ranks_, [&] {
            detail::create_folder(path_);
            claim_ = detail::claim_folder(path_);
            remove_drafts(path_);  // first, because they may be what fills the disk
        });
        prove_writable(ranks_, path_);
        on_root(ranks_, [&] {
            last_kept = step_continued(path_, checkpoint);
            earlier_output_ = move_output_aside(path_, last_kept);
        });
    } catch (const Error& error) {
        detail::fail("'{}' cannot be the output folder: {}; choose one that every rank can write to", path_,
                     error.what());
    }
    earlier_output_ = ranks_.broadcast(earlier_output_);
    last_kept = ranks_.max(last_kept);
    if (last_kept == no_step) return;
    for (const detail::Series& series : all_series) {
        const fs::path kept = fs::path(path_) / series.name(last_kept);
        bool exists = false;
        on_root(ranks_, [&] { exists = detail::is_taken(kept); });
        if (ranks_.max(int{exists}) > 0) kept_.insert(kept);
    }
}

std::string OutputFolder::plot_path(std::int64_t step, PlotFormat format) const {
    return fs::path(path_) /
           (format == PlotFormat::hdf5 ? detail::hdf5_plot_series : detail::plotfile_series).name(step);
}

std::string OutputFolder::checkpoint_path(std::int64_t step) const {
    return fs::path(path_) / detail::checkpoint_series.name(step);
}

std::string OutputFolder::image_path(std::int64_t step) const {
    return fs::path(path_) / detail::image_series.name(step);
}

void OutputFolder::keep_latest_checkpoints(int count) const {
    if (count < 1) detail::fail("at least one checkpoint must be kept, not {}", count);
    on_root(ranks_, [&] {
        for (auto found = detail::checkpoint_series.find_in(path_); std::ssize(found) > count;
             found.erase(found.begin()))
            detail::remove_whole(found.begin()->second);
    });
}

void OutputFolder::remove_summary() const {
    const fs::path summary = fs::path(path_) / summary_name;
    on_root(ranks_, [&] {
        if (detail::is_taken(summary)) detail::remove_whole(summary);
    });
}

void OutputFolder::write_summary(std::string_view text) const { write_text(summary_name, text); }
void OutputFolder::write_settings(std::string_view text) const { write_text(settings_name, text); }
void OutputFolder::write_profile(std::string_view text) const { write_text(profile_name, text); }

void OutputFolder::write_text(std::string_view name, std::string_view text) const {
    on_root(ranks_, [&] { detail::write_whole_file(fs::path(path_) / name, text); });
}

}  // namespace ashlar
