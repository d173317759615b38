#include "ashlar/io/output_folder.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/files/series.hpp"
#include "ashlar/io/files/shared_pages.hpp"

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
constexpr std::string_view body_name = "body.vtp";
// Each job writes these for itself.
constexpr std::array job_records{summary_name, settings_name, profile_name, body_name};

// One rank of each node writes its own page of one file, as for a plot, and the root reads them all back. That finds a
// disk which only some nodes can see, and one that loses what they write.
void prove_writable(const Communicator& ranks, const fs::path& folder) {
    const bool writes = ranks.rank_on_node() == 0;
    const std::int64_t node = ranks.sum_before(int{writes});
    const std::int64_t nodes = ranks.sum(int{writes});
    const std::int64_t page_bytes = detail::largest_page_bytes(ranks);
    const auto page_of = [&](std::int64_t number) { return std::vector(page_bytes, std::byte(1 + number % 255)); };

    std::optional<detail::StagingFolder> staging;
    std::string probe;
    on_root(ranks, [&] {
        probe = staging.emplace(folder).path() / "probe";
        detail::create_sized_file(probe, nodes * page_bytes);
    });
    probe = ranks.broadcast(probe);
    ranks.together([&] {
        if (!writes) return;
        detail::OpenFile file(probe);
        file.write_at(node * page_bytes, page_of(node));
        file.close();
    });
    on_root(ranks, [&] {
        const detail::InputFile file(probe);
        std::vector<std::byte> found(page_bytes);
        for (std::int64_t number = 0; number < nodes; ++number) {
            file.read_at(number * page_bytes, found);
            if (found != page_of(number))
                detail::fail("its file system lost what node {} wrote to a shared file", number);
        }
    });
}

// What a run was writing when it was killed.
void remove_unfinished(const fs::path& folder) {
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

// The checkpoints come first, latest first. If moving these is cut short, a restart then finds the output that leads up
// to the latest checkpoint that is left.
std::vector<fs::path> output_after(const fs::path& folder, std::int64_t last_kept) {
    std::vector<fs::path> found;
    for (const detail::Series& series : all_series)
        for (const auto& [step, path] : series.find_in(folder))
            if (step > last_kept) found.push_back(path);
    std::ranges::reverse(found);
    return found;
}

void insert_in_order(std::vector<std::int64_t>& steps, std::int64_t step) {
    const auto place = std::ranges::lower_bound(steps, step);
    if (place == steps.end() || *place != step) steps.insert(place, step);
}

}  // namespace

OutputFolder::OutputFolder(const Communicator& ranks, std::string path, const std::string& checkpoint)
    : OutputFolder(ranks, std::move(path), checkpoint, Job{}) {}

OutputFolder::OutputFolder(const Communicator& ranks, std::string path, const std::string& checkpoint, Job job)
    : ranks_(ranks), path_(std::move(path)) {
    if (path_.empty()) detail::fail("the output folder has an empty name; give one, or '.' for the current folder");
    std::int64_t last_kept = no_step;
    try {
        on_root(ranks_, [&] {
            detail::create_folder(path_);
            lock_ = detail::lock_folder(path_);
            remove_unfinished(path_);  // first, because that may be what fills the disk
            last_kept = step_continued(path_, checkpoint);
        });
        prove_writable(ranks_, path_);
        last_kept = ranks_.max(last_kept);
        only_adds_ = !job.takes_steps && last_kept != no_step;
        on_root(ranks_, [&] {
            if (!only_adds_) move_output_aside(last_kept, checkpoint);
            for (const auto& entry : detail::checkpoint_series.find_in(path_))
                insert_in_order(checkpoint_steps_, entry.first);
        });
    } catch (const Error& error) {
        detail::fail("'{}' cannot be the output folder: {}; choose one that every rank can write to", path_,
                     error.what());
    }
    earlier_output_ = ranks_.broadcast(earlier_output_);
    if (last_kept != no_step) find_kept(last_kept);
}

void OutputFolder::move_output_aside(std::int64_t last_kept, const std::string& checkpoint) {
    const fs::path folder = path_;
    std::vector<fs::path> found = output_after(folder, last_kept);
    // The history stays beside the checkpoint that continues it, so that it is found however soon this job is killed.
    // Later output that is moved takes a copy along.
    std::error_code ignored;
    const bool history_stays =
        last_kept != no_step || fs::equivalent(fs::canonical(checkpoint, ignored).parent_path(), folder, ignored);
    if (history_stays && !found.empty()) copy_history_aside();
    for (const std::string_view name : job_records) found.push_back(folder / name);
    if (!history_stays) found.push_back(folder / history_name);
    for (const fs::path& path : found)
        if (detail::is_taken(path)) detail::move_path(path, make_earlier_output() / path.filename());
}

void OutputFolder::find_kept(std::int64_t last_kept) {
    std::string names;  // each followed by a slash, which no name has
    on_root(ranks_, [&] {
        for (const detail::Series& series : all_series)
            for (const auto& [step, path] : series.find_in(path_))
                if (step == last_kept) names += path.filename().string() + '/';
        if (!only_adds_) return;
        // If the run in this folder went further, this job's summary would not describe it.
        const bool went_further = !output_after(path_, last_kept).empty();
        for (const std::string_view name : job_records)
            if (went_further || detail::is_taken(fs::path(path_) / name)) (names += name) += '/';
    });
    std::istringstream list(ranks_.broadcast(names));
    for (std::string name; std::getline(list, name, '/');) kept_.push_back(fs::path(path_) / name);
}

const std::string& OutputFolder::make_earlier_output() {
    for (int number = 1; earlier_output_.empty(); ++number)
        if (const fs::path aside = fs::path(path_) / fmt::format("earlier-{}", number);
            !detail::is_taken(aside) && detail::create_folder(aside))
            earlier_output_ = aside;
    return earlier_output_;
}

void OutputFolder::copy_history_aside() {
    const fs::path history = fs::path(path_) / history_name;
    if (!detail::is_taken(history)) return;
    if (const fs::path copy = fs::path(make_earlier_output()) / history_name; !detail::is_taken(copy))
        detail::write_whole_file(copy, detail::InputFile(history).read_all(), detail::Durability::on_disk);
}

void OutputFolder::keep_copy_of_history() {
    on_root(ranks_, [&] { copy_history_aside(); });
    earlier_output_ = ranks_.broadcast(earlier_output_);
}

std::string OutputFolder::plot_path(std::int64_t step, PlotFormat format) const {
    return fs::path(path_) /
           (format == PlotFormat::hdf5 ? detail::hdf5_plot_series : detail::plotfile_series).name(step);
}

std::string OutputFolder::checkpoint_path(std::int64_t step) const {
    insert_in_order(checkpoint_steps_, step);
    return fs::path(path_) / detail::checkpoint_series.name(step);
}

std::string OutputFolder::image_path(std::int64_t step, const std::string& label) const {
    if (!label.empty()) detail::validate_name(label);
    return fs::path(path_) / detail::image_series.name(step, label);
}

void OutputFolder::keep_latest_checkpoints(int count) const {
    if (count < 1) detail::fail("at least one checkpoint must be kept, not {}", count);
    on_root(ranks_, [&] {
        const auto path_of = [&](std::int64_t step) { return fs::path(path_) / detail::checkpoint_series.name(step); };
        std::erase_if(checkpoint_steps_, [&](std::int64_t step) { return !detail::is_taken(path_of(step)); });
        for (; std::ssize(checkpoint_steps_) > count; checkpoint_steps_.erase(checkpoint_steps_.begin()))
            detail::remove_whole(path_of(checkpoint_steps_.front()));
    });
}

void OutputFolder::write_summary(std::string_view text) const { write_text(summary_name, text); }
void OutputFolder::write_settings(std::string_view text) const { write_text(settings_name, text); }
void OutputFolder::write_profile(std::string_view text) const { write_text(profile_name, text); }
void OutputFolder::write_body(std::string_view text) const { write_text(body_name, text); }

void OutputFolder::write_text(std::string_view name, std::string_view text) const {
    const fs::path path = fs::path(path_) / name;
    if (!has_kept(path)) on_root(ranks_, [&] { detail::write_whole_file(path, text); });
}

bool OutputFolder::has_kept(const std::string& path) const { return std::ranges::count(kept_, path) > 0; }

}  // namespace ashlar
