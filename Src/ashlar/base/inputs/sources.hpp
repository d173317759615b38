#pragma once

// Where settings come from: the command line, a file, the environment and an earlier run.

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ashlar::detail::inline base {

/// `PROGRAM [inputs-file] [key=value ...]`, taken apart.
struct CommandLine {
    std::string program;
    std::string file;                   ///< empty when none was given
    std::vector<std::string> settings;  ///< the words after the file
    bool help = false;

    static CommandLine parse(int argc, const char* const* argv);
};

/// The text of an inputs file. Throws when it cannot be read or is past the size limit.
std::string read_inputs_file(const std::string& path);

/// That function, or one that stands for it.
using FileReader = std::function<std::string(const std::string& path)>;

/// This process's environment variables, each as a null character followed by `NAME=value`.
std::string process_environment();

/// A key whose value is not the one that an earlier run saved. Values are as an inputs file holds them.
struct SettingChange {
    std::string key;
    std::optional<std::string> before;  ///< nothing if the earlier run did not read the key
    std::optional<std::string> now;     ///< nothing if this program has no use for the key
    bool is_set = false;                ///< whether this run's file or command line sets it
};

}  // namespace ashlar::detail::inline base
