#pragma once

#include <array>
#include <csignal>

namespace ashlar::detail::inline sim {

/// While it lives, SIGTERM, SIGUSR1 and a first SIGINT only ask the run to stop. A request holds for any later run of
/// the process too.
class StopSignals {
public:
    static constexpr std::array<int, 3> numbers{SIGTERM, SIGUSR1, SIGINT};

    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals();

    /// The number of one that this process has had, or zero.
    [[nodiscard]] static int received();
    [[nodiscard]] static const char* name_of(int number);

private:
    std::array<struct sigaction, numbers.size()> earlier_{};
};

}  // namespace ashlar::detail::inline sim
