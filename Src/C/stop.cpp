// How a program ends after a call that has failed.

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "ashlar/comm/mpi/end_mpi.hpp"
#include "ashlar/sim/loop/program.hpp"
#include "handles.hpp"

namespace ashlar::c {
namespace {

[[noreturn]] void stop_with_help(const std::optional<Job>& job) {
    if (!job || job->ranks.is_root()) fmt::print("{}", Call::last_error());
    if (job && job->is_callers) detail::end_mpi();
    std::exit(EXIT_SUCCESS);
}

[[noreturn]] void stop_with_error(const std::optional<Job>& job) {
    const std::string program = program_invocation_short_name;
    if (job && !Call::is_in_routine()) {
        detail::report_failure(job->ranks, program, Call::last_error());
        job->ranks.barrier();  // a launcher may end the rank that is still printing
        if (job->is_callers) job->ranks.abort(EXIT_FAILURE);
        std::exit(EXIT_FAILURE);
    }
    static std::mutex first_thread;
    first_thread.lock();
    std::fflush(stdout);
    fmt::print(stderr, "{}: error: {}\n", program, Call::last_error());
    if (job && job->ranks.size() > 1) job->ranks.abort(EXIT_FAILURE);
    // Other threads may still be using what `exit` would destroy.
    if (Call::is_in_routine()) std::_Exit(EXIT_FAILURE);
    std::exit(EXIT_FAILURE);
}

}  // namespace
}  // namespace ashlar::c

using namespace ashlar::c;

int ashlar_stop(int status) {
    try {
        status == ASHLAR_WANTS_HELP ? stop_with_help(job()) : stop_with_error(job());
    } catch (const std::exception&) {  // even the message could not be given
        std::_Exit(EXIT_FAILURE);
    }
}
