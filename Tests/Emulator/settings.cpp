#include "settings.hpp"

#include <charconv>
#include <climits>
#include <cstdlib>
#include <map>
#include <sstream>
#include <variant>

#include <hip/hip_version.h>

#include "basics.hpp"

namespace emulator {
namespace {

int number_from(std::string_view key, std::string_view text, int least, int most) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most)
        fault("{} is '{}', but must be a whole number from {} to {}", key, text, least, most);
    return number;
}

void assign(std::string_view key, std::string_view text, int* to) { *to = number_from(key, text, 1, INT_MAX); }
void assign(std::string_view key, std::string_view text, bool* to) { *to = number_from(key, text, 0, 1) == 1; }
void assign(std::string_view /*key*/, std::string_view text, std::string* to) { *to = text; }

void take(std::string_view word, Settings& to) {
    const std::map<std::string_view, std::variant<int*, bool*, std::string*>> members{
        {"gpu", &to.gpu},
        {"gpus", &to.gpus},
        {"compute_units", &to.compute_units},
        {"memory_mib", &to.memory_mib},
        {"most_blocks", &to.most_blocks},
        {"wavefront_width", &to.wavefront_width},
        {"rocm", &to.rocm},
        {"reverse", &to.reverse},
        {"races", &to.races},
        {"host_access", &to.host_access},
        {"abort", &to.abort},
        {"refuse", &to.refuse}};
    const std::size_t equals = word.find('=');
    const auto found = members.find(word.substr(0, equals));
    if (equals == std::string_view::npos || found == members.end()) {
        std::string keys;
        for (const auto& [key, member] : members) keys += fmt::format(" {}", key);
        fault("'{}' is not key=value with one of the keys{}", word, keys);
    }
    std::visit([&](auto* member) { assign(found->first, word.substr(equals + 1), member); }, found->second);
}

std::string variable(const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? text : "";
}

}  // namespace

Settings::Settings() : gpu(EMULATOR_GPU), rocm(HIP_VERSION_MAJOR), launches(variable("ASHLAR_EMULATOR_LAUNCHES")) {
    std::istringstream words(variable("ASHLAR_EMULATOR"));
    try {
        for (std::string word; words >> word;) take(word, *this);
    } catch (const Fault& mistake) {
        fmt::print(stderr, "emulator: in ASHLAR_EMULATOR, {}\n", mistake.what());
        std::_Exit(2);
    }
}

const Settings& settings() { return the<Settings>(); }

}  // namespace emulator
