#include "ashlar/base/inputs/command_line.hpp"

#include <filesystem>
#include <span>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline base {
namespace {

constexpr InputsPlace command_line{};

/// A dash starts an option unless it starts a negative number.
bool is_option(std::string_view argument) {
    return argument.starts_with("--") || (argument.starts_with('-') && is_key(argument.substr(1, 1)));
}

/// Whether `arguments` start with `key=` or `key =`. A path such as `runs/n=64/inputs` does not.
bool starts_with_setting(std::span<const std::string> arguments) {
    const std::string_view first = arguments.front();
    const std::size_t equals = first.find('=');
    if (!is_key(trim_blanks(first.substr(0, equals)))) return false;
    return equals != std::string_view::npos || (arguments.size() > 1 && arguments[1].starts_with('='));
}

void append_value(std::string_view value, Setting& setting) {
    value = trim_blanks(value);
    if (!value.empty()) setting.words.push_back({.text = std::string(value)});
}

/// Removes one setting from the front of `arguments`.
Setting take_setting(std::span<const std::string>& arguments) {
    const auto take_argument = [&arguments] {
        const std::string& argument = arguments.front();
        arguments = arguments.subspan(1);
        return argument;
    };
    std::string head = take_argument();
    if (head.find('=') == std::string::npos) head += take_argument();
    const std::size_t equals = head.find('=');

    Setting setting;
    setting.key = trim_blanks(std::string_view(head).substr(0, equals));
    append_value(std::string_view(head).substr(equals + 1), setting);
    while (!arguments.empty() && !starts_with_setting(arguments)) append_value(take_argument(), setting);
    // A shell passes output.dir="" without its quotes. For any other key, this is likelier to be an unset variable.
    if (setting.words.empty() && setting.key != "output.dir")
        setting.place().refuse("no value; write one after the '=', or '\"\"' for an empty text");
    if (setting.words.empty()) setting.words.emplace_back();
    return setting;
}

}  // namespace

std::vector<Setting> parse_arguments(const std::vector<std::string>& arguments) {
    std::span<const std::string> rest = arguments;
    if (!rest.empty() && !starts_with_setting(rest))
        command_line.refuse(
            fmt::format("{} is not a setting; give at most one inputs file, then key=value", excerpt(rest.front())));
    std::vector<Setting> settings;
    while (!rest.empty()) settings.push_back(take_setting(rest));
    return settings;
}

CommandLine CommandLine::parse(int argc, const char* const* argv) {
    CommandLine command;
    if (argc > 0) command.program = std::filesystem::path(argv[0]).filename().string();
    for (int i = 1; i < argc; ++i) {
        const std::string_view argument = argv[i];
        if (argument == "-h" || argument == "--help")
            command.help = true;
        else if (is_option(argument))
            command_line.refuse(
                fmt::format("unknown option {}; settings are written key=value, without dashes, and --help lists them",
                            excerpt(argument)));
        else if (argument.empty() && (command.settings.empty() || !command.settings.back().ends_with('=')))
            command_line.refuse(fmt::format("argument {} is empty; is a shell variable unset?", i));
        else
            command.settings.emplace_back(argument);
    }
    if (!command.settings.empty() && !starts_with_setting(command.settings)) {
        command.file = command.settings.front();
        command.settings.erase(command.settings.begin());
    }
    // A malformed command line is refused before any file is read.
    if (!command.help) parse_arguments(command.settings);
    return command;
}

}  // namespace ashlar::detail::inline base
