#include "ashlar/sim/loop/stop_signals.hpp"

#include <atomic>

namespace ashlar::detail::inline sim {
namespace {

std::atomic<int> latest_signal = 0;

void note(int number) { latest_signal = number; }

}  // namespace

// It replaces any other handler, because some MPI transports install one that ends the process.
StopSignals::StopSignals() {
    for (std::size_t n = 0; n < numbers.size(); ++n) {
        sigaction(numbers[n], nullptr, &earlier_[n]);
        // A shell makes its background jobs ignore the Ctrl-C that is meant for another.
        if (numbers[n] == SIGINT && earlier_[n].sa_handler == SIG_IGN) continue;
        struct sigaction action{};
        action.sa_handler = note;
        action.sa_flags = int(SA_RESTART | (numbers[n] == SIGINT ? SA_RESETHAND : 0));
        sigaction(numbers[n], &action, nullptr);
    }
}

StopSignals::~StopSignals() {
    // A batch system may send its signal again while the program is writing its last results.
    if (latest_signal != 0) return;
    for (std::size_t n = 0; n < numbers.size(); ++n) sigaction(numbers[n], &earlier_[n], nullptr);
}

int StopSignals::received() { return latest_signal; }

const char* StopSignals::name_of(int number) {
    return number == SIGTERM ? "SIGTERM" : number == SIGUSR1 ? "SIGUSR1" : "Ctrl-C";
}

}  // namespace ashlar::detail::inline sim
