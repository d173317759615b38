#include "ashlar/sim/run.hpp"

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "ashlar/device/crash_reporter.hpp"
#include "ashlar/sim/loop/program.hpp"

namespace ashlar {

Inputs read_inputs(const Communicator& ranks, int argc, const char* const* argv) {
    const detail::CommandLine command = detail::CommandLine::parse(argc, argv);
    // One reader, so that thousands of ranks do not open a file, and all see the same text.
    const auto read = [&](const std::string& path) {
        std::string text;
        ranks.together([&] {
            if (ranks.is_root()) text = detail::read_inputs_file(path);
        });
        return ranks.broadcast(text);
    };
    const std::string text = command.file.empty() || command.help ? "" : read(command.file);
    // A launcher may not pass variables on to other nodes, and all ranks must expand a path alike.
    return {command, text, ranks.broadcast(detail::process_environment()), read};
}

int run(int argc, const char* const* argv, const std::function<void(const Runtime&, Inputs&)>& program) {
    const Communicator ranks = Communicator::world();
    try {
        Inputs inputs = read_inputs(ranks, argc, argv);
        const Runtime runtime(ranks);
        const CrashReporter reporter(runtime);
        program(runtime, inputs);
        inputs.finish();
    } catch (const HelpRequest& help) {
        if (ranks.is_root()) fmt::print("{}", help.text);
    } catch (const std::exception& error) {
        detail::report_failure(ranks, argc > 0 ? std::filesystem::path(argv[0]).filename().string() : "ashlar",
                               error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

}  // namespace ashlar
