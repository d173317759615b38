#include "ashlar/sim/stop_signals.hpp"

#include <atomic>

namespace ashlar::detail {
namespace {

std::atomic<int> latest_signal = 0;

void note(int number) { latest_signal = number; }

}  // namespace

StopSignals::StopSignals() {
    latest_signal = 0;
    for (std::size_t n = 0; n < numbers.size(); ++n) {
        struct sigaction action{};
        sigaction(numbers[n], nullptr, &action);
        is_taken_over_[n] = action.sa_handler == SIG_DFL || action.sa_handler == note;
        if (!is_taken_over_[n]) continue;
        action.sa_handler = note;
        action.sa_flags = int(SA_RESTART | (numbers[n] == SIGINT ? SA_RESETHAND : 0));
        sigaction(numbers[n], &action, nullptr);
    }
}

StopSignals::~StopSignals() {
    // A batch system may send its signal again while the program is writing its last results.
    if (latest_signal != 0) return;
    for (std::size_t n = 0; n < numbers.size(); ++n)
        if (is_taken_over_[n]) std::signal(numbers[n], SIG_DFL);
}

int StopSignals::received() { return latest_signal; }

const char* StopSignals::name_of(int number) {
    return number == SIGTERM ? "SIGTERM" : number == SIGUSR1 ? "SIGUSR1" : "Ctrl-C";
}

}  // namespace ashlar::detail
