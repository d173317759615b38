#pragma once

#include <string_view>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/sim/summary.hpp"
#include "ashlar/sim/time_settings.hpp"

namespace ashlar::detail::inline sim {

/// What a run says on standard output, from the root rank only. On a terminal its progress is one line that is
/// rewritten. Elsewhere, as in a batch job, it keeps a log: plain lines that start with the clock time.
class Console {
public:
    Console(const Communicator& ranks, bool quiet);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { end_progress_line(); }

    void say(std::string_view line);
    void say_even_if_quiet(std::string_view line);
    /// Says it with the clock time, but not on a terminal.
    void log(std::string_view line);
    void show_start(const Hierarchy& hierarchy, const TimeSettings& settings);
    void show_progress(const Hierarchy& hierarchy, const TimeSettings& settings, double seconds);
    /// Collective.
    void show_end(const Runtime& runtime, const Summary& summary);

private:
    void end_progress_line();

    bool is_root_;
    bool speaks_;
    bool on_terminal_;
    bool progress_line_open_ = false;
    std::int64_t first_updates_ = 0;  // those of the runs before a restart
    double first_fraction_ = 0;
    double shown_seconds_ = 0;
    double shown_fraction_ = 0;
};

/// The time per label on this rank, with each one's share of `seconds`.
std::string profile_table(const std::vector<ProfileEntry>& entries, double seconds);

}  // namespace ashlar::detail::inline sim
