#include "run_folder.hpp"

#include <charconv>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/series.hpp"

namespace ashlar::command {

bool RunFolder::is_at(const std::string& path) {
    const auto has = [&](const std::filesystem::path& name) { return detail::is_taken(path / name); };
    return detail::is_folder(path) && !has("Header") && !has(detail::index_name) && !has(detail::data_name(0));
}

RunFolder::RunFolder(const std::string& path) {
    for (const std::filesystem::path& entry : detail::list_folder(path)) {
        const std::string name = entry.extension() == ".h5" ? entry.stem() : entry.filename();
        if (const auto step = detail::checkpoint_series.step_of(name)) checkpoints[*step] = entry;
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        std::int64_t step = 0;
        if (!name.substr(0, digits).ends_with("plt") ||
            std::from_chars(name.data() + digits, name.data() + name.size(), step).ec != std::errc{})
            continue;
        if (const auto [other, is_new] = plots.emplace(step, entry); !is_new)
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
    both.insert(plots.begin(), plots.end());
    return both;
}

std::string last_frame(const std::string& path) {
    return RunFolder::is_at(path) ? RunFolder(path).frames().rbegin()->second : path;
}

}  // namespace ashlar::command
