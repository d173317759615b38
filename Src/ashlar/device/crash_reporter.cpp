#include "ashlar/device/crash_reporter.hpp"

#include <atomic>
#include <csignal>

#include <unistd.h>

#include "ashlar/device/diagnostics/kernel_log.hpp"

namespace ashlar {
namespace {

struct FatalSignal {
    int number;
    std::string_view meaning;
    struct sigaction before{};
};

std::array<FatalSignal, 4> fatal_signals{{{SIGFPE, "an arithmetic trap (SIGFPE)"},
                                          {SIGSEGV, "a bad address (SIGSEGV)"},
                                          {SIGBUS, "a bad address (SIGBUS)"},
                                          {SIGABRT, "an abort (SIGABRT)"}}};
const detail::KernelLog* watched = nullptr;
std::atomic<bool> reported = false;

void restore_handlers() {
    for (const FatalSignal& signal : fatal_signals) sigaction(signal.number, &signal.before, nullptr);
}

// In one write, so that the lines of several ranks do not mix.
void report(std::string_view meaning) {
    const auto blame = watched->blame();
    if (blame[0].empty()) return;
    std::array<char, 2 * sizeof(detail::KernelLog)> line{};
    std::size_t length = 0;
    for (const std::string_view piece : {{"error: "}, meaning, blame[0], blame[1], blame[2], {"\n"}})
        length += piece.copy(&line[length], piece.size());
    [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), length);
}

void on_signal(int number, siginfo_t* cause, void* /*context*/) {
    // Other threads that fault come back here until the first has spoken.
    if (!reported.exchange(true)) {
        for (const FatalSignal& signal : fatal_signals)
            if (signal.number == number) report(signal.meaning);
        restore_handlers();
    }
    // A faulting instruction runs again by itself, which shows the next handler and a core dump the true place.
    if (cause->si_code <= 0) raise(number);
}

}  // namespace

CrashReporter::CrashReporter(Runtime runtime) : runtime_(std::move(runtime)), installed_(watched == nullptr) {
    if (!installed_) return;
    watched = &runtime_.device().kernel_log();
    reported = false;
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (FatalSignal& signal : fatal_signals) sigaction(signal.number, &action, &signal.before);
}

CrashReporter::~CrashReporter() {
    if (!installed_) return;
    restore_handlers();
    watched = nullptr;
}

}  // namespace ashlar
