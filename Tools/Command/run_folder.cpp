#include "run_folder.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/series.hpp"

namespace ashlar::command {
namespace {

std::optional<std::int64_t> step_of_plot(const std::filesystem::path& path) {
    const std::string name = path.extension() == ".h5" ? path.stem() : path.filename();
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    std::int64_t step = 0;
    if (!name.substr(0, digits).ends_with("plt") ||
        std::from_chars(name.data() + digits, name.data() + name.size(), step).ec != std::errc{})
        return std::nullopt;
    return step;
}

std::optional<std::int64_t> step_of_checkpoint(const std::filesystem::path& path) {
    return detail::checkpoint_series.step_of(path.filename().string());
}

bool is_named_by_step(const std::filesystem::path& path) { return step_of_plot(path) || step_of_checkpoint(path); }

}  // namespace

bool RunFolder::is_at(const std::string& path) {
    const auto has = [&](const std::filesystem::path& name) { return detail::is_taken(path / name); };
    if (!detail::is_folder(path) || has("Header") || has("Level_0") || has(detail::index_name) ||
        has(detail::data_name(0)))
        return false;
    // One that has lost those files is still known by its name, with or without a slash at its end.
    return !is_named_by_step((std::filesystem::path(path) / "").parent_path()) ||
           std::ranges::any_of(detail::list_folder(path), is_named_by_step);
}

RunFolder::RunFolder(const std::string& path) {
    for (const std::filesystem::path& entry : detail::list_folder(path)) {
        if (const auto step = step_of_checkpoint(entry)) checkpoints[*step] = entry;
        const auto step = step_of_plot(entry);
        if (!step) continue;
        const bool is_twin = entry.extension() == ".h5" && detail::is_folder(entry.parent_path() / entry.stem());
        if (const auto [other, is_new] = (is_twin ? twins : plots).emplace(*step, entry); !is_new)
            detail::fail("'{}' and '{}' are plots of one step; give the plots themselves, not their folder",
                         other->second, entry.string());
    }
    if (frames().empty())
        detail::fail(
            "cannot read '{}': the folder is not a plotfile, with a Header, nor a checkpoint, with an {}, and it "
            "holds none; a run writes plots if it has output.plot_every or output.plot_interval",
            path, detail::index_name);
}

std::multimap<std::int64_t, std::string> RunFolder::all() const {
    std::multimap<std::int64_t, std::string> both(checkpoints.begin(), checkpoints.end());
    both.insert(twins.begin(), twins.end());
    both.insert(plots.begin(), plots.end());
    return both;
}

std::string last_frame(const std::string& path) {
    return RunFolder::is_at(path) ? RunFolder(path).frames().rbegin()->second : path;
}

}  // namespace ashlar::command
