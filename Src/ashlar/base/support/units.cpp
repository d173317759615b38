#include "ashlar/base/support/units.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

namespace ashlar::detail::inline base {
namespace {

std::string scaled(double amount, double step, const std::array<const char*, 7>& units) {
    std::size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= step;
    return fmt::format("{:.3g}{}", amount, units[unit]);
}

}  // namespace

std::string bytes_text(double bytes) {
    return scaled(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string count_text(double count) { return scaled(count, 1000, {"", " k", " M", " G", " T", " P", " E"}); }

std::string duration_text(double seconds) {
    if (seconds < 59.95) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
    const double whole = std::round(seconds);
    if (whole < 3600) return fmt::format("{:.0f} min {:02.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
    return fmt::format("{:.0f} h {:02.0f} min", std::floor(whole / 3600), std::floor(std::fmod(whole, 3600) / 60));
}

}  // namespace ashlar::detail::inline base
