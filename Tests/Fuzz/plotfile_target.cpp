#include <algorithm>
#include <set>

#include "Fuzz/stored_files.hpp"
#include "Fuzz/targets.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar::test {
namespace {

constexpr std::string_view mark = "\n@@ ";

// Only the known names are taken, so that no input can write elsewhere.
Files unpacked(const std::string& bytes, const std::set<std::string>& known) {
    Files files;
    for (std::size_t start = bytes.find(mark); start != std::string::npos;) {
        start += mark.size();
        const std::size_t end = bytes.find(mark, start);
        const std::string section = bytes.substr(start, end - start);
        const std::string name = section.substr(0, section.find('\n'));
        if (known.contains(name)) files[name] = section.substr(std::min(name.size() + 1, section.size()));
        start = end;
    }
    return files;
}

}  // namespace

FuzzTarget plotfile_target(const Runtime& runtime, const std::string& folder) {
    std::vector<std::string> paths;
    for (const int dimensions : {2, 1, 3}) {
        SampleRun run(small_hierarchy(runtime, dimensions, true, dimensions == 3 ? Index(2, 1, 2) : 2));
        make_small(run);
        write_plot(paths.emplace_back(folder + "/seed" + std::to_string(dimensions)), run.snapshot(),
                   {.single_precision = dimensions == 3});
    }
    for (const char* name : {"plain", "packed_ids", "single_with_ghosts", "nodal_version_2"})
        paths.push_back(std::string(STORED_FILES "/amrex/") + name);

    FuzzTarget target;
    std::set<std::string> known;
    for (const std::string& path : paths) {
        std::string& seed = target.seeds.emplace_back();
        for (const auto& [name, contents] : files_in(path)) {
            seed += std::string(mark) + name + '\n' + contents;
            known.insert(name);
        }
    }
    target.read = [runtime, known, path = folder + "/plt"](const std::string& bytes) {
        replace_files(runtime.ranks(), path, unpacked(bytes, known));
        read_stored(runtime, path);
    };
    return target;
}

}  // namespace ashlar::test
