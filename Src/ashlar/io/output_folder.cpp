#include "ashlar/io/output_folder.hpp"

#include <algorithm>
#include <optional>

#include "ashlar/base/fail.hpp"
#include "ashlar/io/files.hpp"

namespace ashlar {
namespace {

namespace fs = std::filesystem;

/// The names of files that are numbered by step.
struct Series {
    static constexpr std::size_t least_digits = 6;

    std::string_view prefix;
    std::string_view suffix;

    [[nodiscard]] std::string name(std::int64_t step) const {
        return fmt::format("{}{:0{}}{}", prefix, step, least_digits, suffix);
    }

    [[nodiscard]] bool includes(std::string_view name) const {
        if (!name.starts_with(prefix) || !name.ends_with(suffix)) return false;
        const std::string_view step = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
        return step.size() >= least_digits && std::ranges::all_of(step, [](char c) { return c >= '0' && c <= '9'; });
    }
};

constexpr Series plots{"plt", ""};
constexpr Series pictures{"slice", ".png"};
constexpr std::string_view summary_name = "summary.json";
constexpr std::string_view settings_name = "settings.inputs";
constexpr std::string_view profile_name = "profile.txt";

bool is_output(std::string_view name) {
    return plots.includes(name) || pictures.includes(name) || name == summary_name || name == settings_name ||
           name == profile_name;
}

// All ranks write to one file, as they will for a plot. That also finds a disk which only some of them can see.
void create_and_prove_writable(const Communicator& ranks, const fs::path& folder) {
    std::optional<detail::StagingFolder> staging;
    std::string probe;
    ranks.together([&] {
        if (!ranks.is_root()) return;
        detail::create_folder(folder);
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

std::vector<fs::path> find_output(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (is_output(entry->path().filename().string())) found.push_back(entry->path());
    if (error) detail::fail("cannot list '{}': {}", folder.string(), error.message());
    return found;
}

// Returns where it went, or nothing if there was none.
std::string move_output_aside(const fs::path& folder) {
    const std::vector<fs::path> found = find_output(folder);
    if (found.empty()) return {};
    for (int number = 1;; ++number) {
        const fs::path aside = folder / fmt::format("earlier-{}", number);
        if (detail::is_taken(aside) || !detail::create_folder(aside)) continue;
        for (const fs::path& path : found) detail::move_path(path, aside / path.filename());
        return aside;
    }
}

}  // namespace

OutputFolder::OutputFolder(const Communicator& ranks, std::string path) : ranks_(ranks), path_(std::move(path)) {
    if (path_.empty()) detail::fail("the output folder has an empty name; give one, or '.' for the current folder");
    try {
        create_and_prove_writable(ranks_, path_);
        ranks_.together([&] {
            if (ranks_.is_root()) earlier_output_ = move_output_aside(path_);
        });
    } catch (const Error& error) {
        detail::fail("'{}' cannot be the output folder: {}; choose one that every rank can write to", path_,
                     error.what());
    }
    earlier_output_ = ranks_.broadcast(earlier_output_);
}

std::string OutputFolder::plot_path(std::int64_t step) const { return fs::path(path_) / plots.name(step); }
std::string OutputFolder::picture_path(std::int64_t step) const { return fs::path(path_) / pictures.name(step); }

void OutputFolder::write_summary(std::string_view text) const { write_text(summary_name, text); }
void OutputFolder::write_settings(std::string_view text) const { write_text(settings_name, text); }
void OutputFolder::write_profile(std::string_view text) const { write_text(profile_name, text); }

void OutputFolder::write_text(std::string_view name, std::string_view text) const {
    ranks_.together([&] {
        if (ranks_.is_root()) detail::write_whole_file(fs::path(path_) / name, text);
    });
}

}  // namespace ashlar
