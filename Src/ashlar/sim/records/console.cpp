#include "ashlar/sim/records/console.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

#include <fmt/core.h>
#include <unistd.h>

#include "ashlar/base/support/units.hpp"

namespace ashlar::detail::inline sim {
namespace {

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rate_text(std::int64_t cell_updates, double seconds) {
    return count_text(seconds > 0 ? double(cell_updates) / seconds : 0) + " cells/s";
}

std::string clock_time() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S", localtime_r(&now, &local));
    return text.data();
}

// The memory is that of one rank, because the others do not know when a line is due.
std::string size_text(const Hierarchy& hierarchy) {
    std::string cells;
    for (const Level& level : hierarchy.levels())
        cells += (cells.empty() ? "" : " + ") + count_text(double(level.layout.cell_count()));
    const Runtime& runtime = hierarchy.runtime();
    return fmt::format("cells {}  memory {}{}", cells, bytes_text(double(runtime.memory_use().in_use)),
                       runtime.ranks().size() > 1 ? " on rank 0" : "");
}

double fraction_done(const Level& coarsest, const TimeSettings& settings) {
    if (coarsest.time >= settings.stop) return 1;
    const double of_time =
        settings.stop > settings.start ? (coarsest.time - settings.start) / (settings.stop - settings.start) : 0;
    return std::max(of_time, settings.max_steps > 0 ? double(coarsest.steps) / double(settings.max_steps) : 0);
}

}  // namespace

// A launcher may give its ranks a terminal even when the job writes to a file, but never their controlling one.
Console::Console(const Communicator& ranks, bool quiet)
    : is_root_(ranks.is_root()),
      speaks_(is_root_ && !quiet),
      on_terminal_(ranks.size() == 1 && tcgetpgrp(STDOUT_FILENO) == getpgrp()) {}

void Console::end_progress_line() {
    if (progress_line_open_) std::fputs("\n", stdout);
    progress_line_open_ = false;
}

void Console::say(std::string_view line) {
    if (speaks_) say_even_if_quiet(line);
}

void Console::say_even_if_quiet(std::string_view line) {
    if (!is_root_) return;
    end_progress_line();
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

void Console::log(std::string_view line) {
    if (speaks_ && !on_terminal_) say(fmt::format("{}  {}", clock_time(), line));
}

void Console::show_start(const Hierarchy& hierarchy, const TimeSettings& settings) {
    first_updates_ = hierarchy.counters().cell_updates;
    shown_fraction_ = first_fraction_ = hierarchy[0].steps > 0 ? fraction_done(hierarchy[0], settings) : 0;
    const DeviceFacts& device = hierarchy.runtime().device_facts();
    say(fmt::format("Ashlar {} on {}, each with {}", version, counted(hierarchy.runtime().ranks().size(), "rank"),
                    gpu_build ? device.name : counted(device.workers, "CPU thread")));
    for (const Level& level : hierarchy.levels())
        say(fmt::format("level {}: {} cells, {:.3g}% of the domain", level.number,
                        count_text(double(level.layout.cell_count())),
                        100 * double(level.layout.cell_count()) / double(level.geometry.domain().size())));
}

void Console::show_progress(const Hierarchy& hierarchy, const TimeSettings& settings, double seconds) {
    const Level& coarsest = hierarchy[0];
    const double fraction = fraction_done(coarsest, settings);
    const bool another_tenth = std::floor(10 * fraction) > std::floor(10 * shown_fraction_);
    if (!speaks_ || (!another_tenth && seconds - shown_seconds_ < (on_terminal_ ? 0.1 : 30))) return;
    shown_seconds_ = seconds;
    shown_fraction_ = fraction;

    std::string line = fmt::format("step {}  t = {:.5g}  dt = {:.3g}  {}", coarsest.steps, coarsest.time, coarsest.dt(),
                                   rate_text(hierarchy.counters().cell_updates - first_updates_, seconds));
    if (fraction > first_fraction_)
        line += fmt::format("  {:.0f}%  {} left", std::floor(100 * fraction),
                            duration_text(seconds * (1 - fraction) / (fraction - first_fraction_)));
    if (on_terminal_) {
        fmt::print("\r{}\033[K", line);
        std::fflush(stdout);
        progress_line_open_ = true;
    } else {
        log(line + "  " + size_text(hierarchy));
    }
}

void Console::show_end(const Runtime& runtime, const Summary& summary) {
    const std::int64_t peak = runtime.ranks().max(std::int64_t(runtime.memory_use().peak));
    log(fmt::format("the most memory that a rank held was {}", bytes_text(double(peak))));
    say(fmt::format("reached t = {:.10g} after {} in {}, at {}; digest {:016x}", summary.time,
                    counted(summary.steps, "step"), duration_text(summary.seconds),
                    rate_text(summary.cell_updates - first_updates_, summary.seconds), summary.digest));
}

namespace {

std::string totals_of(const std::vector<ProfileEntry>& entries, double seconds) {
    std::int64_t launches = 0;
    std::int64_t waits = 0;
    std::int64_t uploads = 0;
    double idle = seconds;
    for (const ProfileEntry& entry : entries) {
        if (entry.label == wait_label) waits = entry.calls;
        if (entry.on_host) continue;
        (entry.label == upload_label ? uploads : launches) += entry.calls;
        idle -= entry.seconds;
    }
    return fmt::format("\n{} launches, {} waits, {} uploads; the device stood idle for {:.4f} of {:.4f} s", launches,
                       waits, uploads, std::max(idle, 0.0), seconds);
}

}  // namespace

std::string profile_table(const std::vector<ProfileEntry>& entries, double seconds) {
    std::size_t width = 5;
    for (const ProfileEntry& entry : entries) width = std::max(width, entry.label.size());
    std::string table =
        fmt::format("{:{}}  {:6}  {:>9}  {:>10}  {:>6}", "label", width, "where", "calls", "seconds", "share");
    for (const ProfileEntry& entry : entries)
        table += fmt::format("\n{:{}}  {:6}  {:9}  {:10.4f}  {:5.1f}%", entry.label, width,
                             entry.on_host ? "host" : "kernel", entry.calls, entry.seconds,
                             seconds > 0 ? 100 * entry.seconds / seconds : 0);
    return table + totals_of(entries, seconds);
}

}  // namespace ashlar::detail::inline sim
