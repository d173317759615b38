#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>

#include <fmt/core.h>

#include "doctor.hpp"
#include "inspection.hpp"

namespace ashlar::command {
namespace {

constexpr const char* usage = R"(usage: ashlar COMMAND [PATH ...] [key=value ...]

A PATH is a checkpoint, a plotfile (Ashlar's or AMReX's) or an HDF5 plot.

  info PATH ...          shows what each holds
  verify PATH ...        reads all of each, and tests its checksums
  compare PATH PATH      shows the largest difference of each field on each level, and where it is
  slice PATH OUT.png     draws a plane
  slice PATH OUT.csv     lists the values along a line
  doctor                 shows how Ashlar was built and where each rank runs, and tests that set-up;
                         start it as you start your program, with mpiexec or srun

'ashlar COMMAND --help' lists a command's keys.
)";

struct Inspection {
    std::string_view name;
    int (*run)(const Paths&, Inputs&);
    std::size_t paths;  ///< 0: one or more
};

constexpr std::array<Inspection, 4> inspections{
    {{"info", info, 0}, {"verify", verify, 0}, {"compare", compare, 2}, {"slice", slice, 2}}};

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

int inspect(const Inspection& inspection, std::span<char*> words) {
    const auto first_option = std::ranges::find_if_not(words, is_path);
    const Paths paths(words.begin(), first_option);
    const std::string program = fmt::format("ashlar {}", inspection.name);
    std::vector<const char*> arguments{program.c_str()};
    arguments.insert(arguments.end(), first_option, words.end());
    const detail::CommandLine command = detail::CommandLine::parse(int(arguments.size()), arguments.data());
    if (!command.help && (paths.empty() || (inspection.paths > 0 && paths.size() != inspection.paths)))
        return misuse(fmt::format("{} takes {} before its keys, and was given {}", inspection.name,
                                  inspection.paths > 0 ? "two paths" : "one or more paths", paths.size()));
    Inputs options(command, "");
    return inspection.run(paths, options);
}

int dispatch(std::span<char*> words) {
    if (words.size() < 2) return misuse("");
    const std::string_view name = words[1];
    const std::string_view last = words.back();
    if (const auto* found = std::ranges::find(inspections, name, &Inspection::name); found != inspections.end())
        return inspect(*found, words.subspan(2));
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
