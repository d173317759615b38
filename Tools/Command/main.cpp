#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>

#include <fmt/core.h>

#include "ashlar/base/config.hpp"
#include "doctor.hpp"
#include "inspection.hpp"

namespace ashlar::command {
namespace {

constexpr const char* usage = R"(usage: ashlar COMMAND [PATH ...] [key=value ...]

A PATH is a checkpoint, a plotfile (Ashlar's or AMReX's) or an HDF5 plot; or a run's folder, for all of those in it.

  info PATH ...          shows what each holds, and the range of each field
  verify PATH ...        reads all of each, and tests its checksums
  compare A B            shows the largest difference of each field on each level, and where it is
  compare A B --norms    also the L1, L2 and max differences, at any resolutions; of runs, for their last plots
  compare A B C --norms  those of three resolutions, and the observed order
  slice PATH OUT.png     draws a plane
  slice PATH OUT.csv     lists the values along a line
  radial PATH OUT.csv    lists the means over shells around a centre
  --version              shows the version
  doctor                 shows how Ashlar was built and where each rank runs, and tests that set-up;
                         start it as you start your program, with mpiexec or srun

'ashlar COMMAND --help' lists a command's keys.
)";

struct Inspection {
    std::string_view name;
    int (*run)(const Paths&, Inputs&);
    Count paths;
    const char* wanted;
};

constexpr std::array<Inspection, 5> inspections{{{"info", info, {1}, "one or more paths"},
                                                 {"verify", verify, {1}, "one or more paths"},
                                                 {"compare", compare, {2, 3}, "two paths, or three with --norms,"},
                                                 {"slice", slice, {2, 2}, "two paths"},
                                                 {"radial", radial, {2, 2}, "two paths"}}};

int misuse(const std::string& problem) {
    if (!problem.empty()) fmt::print(stderr, "ashlar: error: {}\n", problem);
    fmt::print(stderr, "{}", usage);
    return exit_trouble;
}

// A path such as n=64/plt000000 is no setting.
bool is_path(std::string_view word) {
    std::error_code ignored;
    return std::filesystem::exists(word, ignored) || (!word.starts_with('-') && word.find('=') >= word.find('/'));
}

int inspect(const Inspection& inspection, std::span<char*> given) {
    // The one option with dashes may come anywhere.
    std::vector<const char*> words(given.begin(), given.end());
    if (inspection.run == compare && std::erase(words, std::string_view("--norms")) > 0) words.push_back("norms=1");
    const auto first_option = std::ranges::find_if_not(words, is_path);
    const Paths paths(words.begin(), first_option);
    const std::string program = fmt::format("ashlar {}", inspection.name);
    std::vector<const char*> arguments{program.c_str()};
    arguments.insert(arguments.end(), first_option, words.end());
    const detail::CommandLine command = detail::CommandLine::parse(int(arguments.size()), arguments.data());
    if (!command.help && (std::ssize(paths) < inspection.paths.fewest || std::ssize(paths) > inspection.paths.most))
        return misuse(fmt::format("{} takes {} before its keys, and was given {}", inspection.name, inspection.wanted,
                                  paths.size()));
    Inputs options(command, "");
    return inspection.run(paths, options);
}

int dispatch(std::span<char*> words) {
    if (words.size() < 2) return misuse("");
    const std::string_view name = words[1];
    const std::string_view last = words.back();
    if (const auto* found = std::ranges::find(inspections, name, &Inspection::name); found != inspections.end())
        return inspect(*found, words.subspan(2));
    if (name == "--version") {
        fmt::print("ashlar {}\n", version);
        return EXIT_SUCCESS;
    }
    if (last == "--help" || last == "-h") throw HelpRequest{};
    if (name != "doctor") return misuse(fmt::format("'{}' is not a command", name));
    if (words.size() > 2) return misuse(fmt::format("'{}' is not wanted: doctor takes no arguments", words[2]));
    return doctor(words[0]);
}

}  // namespace
}  // namespace ashlar::command

int main(int argc, char** argv) {
    try {
        return ashlar::command::dispatch({argv, std::size_t(argc)});
    } catch (const ashlar::HelpRequest& help) {
        // Without the usage of a program that takes an inputs file.
        const std::size_t keys = std::min(help.text.find("\n\n"), help.text.size());
        std::printf("%s%s", ashlar::command::usage, help.text.c_str() + std::min(keys + 1, help.text.size()));
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "ashlar: error: %s\n", error.what());
        return ashlar::command::exit_trouble;
    }
}
