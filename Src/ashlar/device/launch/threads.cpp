#include "ashlar/device/launch/threads.hpp"

#include <algorithm>
#include <cfenv>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <thread>

#include <sched.h>

#include "ashlar/base/portable.hpp"

#ifdef _OPENMP
#include <omp.h>

#include "ashlar/device/launch/team_size.hpp"
#endif

namespace ashlar::detail::inline device {

void adopt_traps(int traps) {
    if (fegetexcept() == traps) return;
    fedisableexcept(FE_ALL_EXCEPT);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
}

#ifdef _OPENMP

int default_thread_count(int ranks_on_node) {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
    return std::clamp(int(std::thread::hardware_concurrency()) / ranks_on_node, 1, omp_get_max_threads());
}

void run_on_threads(int threads, void (*work)(const void*, int), const void* context) {
    if (threads == 1) {
        work(context, 0);
        return;
    }
    using Clock = TeamSize::Clock;
    thread_local TeamSize team;
    const Clock::time_point woken = Clock::now();
    const int size = team.at(woken, threads);
    const int traps = fegetexcept();
    Clock::rep worked = 0;
    std::exception_ptr failure;
#pragma omp parallel num_threads(size) reduction(max : worked)
    {
        const Clock::time_point begun = Clock::now();
#pragma omp for schedule(static, 1) nowait
        for (int thread = 0; thread < threads; ++thread) {
            adopt_traps(traps);
            try {
                work(context, thread);
            } catch (...) {
#pragma omp critical(ashlar_failure)
                failure = std::current_exception();
            }
        }
        worked = (Clock::now() - begun).count();
    }
    const Clock::time_point ended = Clock::now();
    team.note(ended, size, ended - woken - Clock::duration(worked));
    if (failure) std::rethrow_exception(failure);
}

#else

int default_thread_count(int ranks_on_node) {
    if (!gpu_build) return 1;
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    cores = std::min(cores, int(std::thread::hardware_concurrency()) / ranks_on_node);
    if (const char* setting = std::getenv("OMP_NUM_THREADS"))
        std::from_chars(setting, setting + std::strlen(setting), cores);
    return std::max(cores, 1);
}

void run_on_threads(int threads, void (*work)(const void*, int), const void* context) {
    for (int thread = 0; thread < threads; ++thread) work(context, thread);
}

#endif

}  // namespace ashlar::detail::inline device
