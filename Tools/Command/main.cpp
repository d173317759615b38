#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "doctor.hpp"

namespace {

constexpr const char* usage = R"(usage: ashlar COMMAND

  doctor   shows how Ashlar was built and where each rank runs, and tests that set-up;
           start it as you start your program, with mpiexec or srun
)";

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    if (words == std::vector<std::string_view>{"doctor"}) return ashlar::command::doctor(argv[0]);
    if (!words.empty() && (words.back() == "--help" || words.back() == "-h")) {
        fmt::print("{}", usage);
        return EXIT_SUCCESS;
    }
    if (!words.empty())
        fmt::print(stderr, "ashlar: error: '{}' is not {}\n", words[words[0] == "doctor" ? 1 : 0],
                   words[0] == "doctor" ? "wanted: doctor takes no arguments" : "a command");
    fmt::print(stderr, "{}", usage);
    return 2;
}
