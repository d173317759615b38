#pragma once

// Runs a `call(n, foreign)` for particles, and tells the host if it used another species' attribute. The call notes
// that in `foreign`, a local variable, because a branch or a store at each access would keep a CPU's loop from being
// vectorised, which makes it up to ten times slower.

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/particles/kernel/request.hpp"

namespace ashlar::detail::inline particles {

/// Passes on the note of a call, if it made one. When several threads do, any one of theirs is kept.
ASHLAR_INLINE void report_foreign(std::uint32_t foreign, std::uint32_t* report) {
    if (__builtin_expect(foreign == 0, 1)) return;
#if ASHLAR_DEVICE_PASS
    *report = foreign;
#else
    __atomic_store_n(report, foreign, __ATOMIC_RELAXED);
#endif
}

/// Makes a body for a sum or a fold over a store's work_list, as OverParticles does. It reports once for each patch.
template <class Call>
struct ReportingTerms {
    Call call;
    int count;
    std::uint32_t* report;

    struct OfPatch {
        const ReportingTerms& body;
        mutable std::uint32_t any = 0;

        ASHLAR_INLINE ~OfPatch() { report_foreign(any, body.report); }

        ASHLAR_INLINE auto operator()(int i, int /*j*/, int k) const {
            const int n = i + Store::particles_per_row * k;
            std::uint32_t foreign = 0;
            const auto term =
                Store::is_particle(n, body.count) ? body.call(n, foreign) : decltype(body.call(n, foreign)){};
            any = greater(any, foreign);
            return term;
        }
    };

    ASHLAR_INLINE OfPatch bind(int /*item*/, int /*layer*/) const { return {*this}; }
};

/// In place of a HomeTest, for a kernel that moves nothing.
struct NoHomeTest {};

#if ASHLAR_GPU

template <class Call, class Test>
struct Reporting {
    Call call;
    std::uint32_t* report;
    Test test;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        std::uint32_t foreign = 0;
        call(n, foreign);
        report_foreign(foreign, report);
        if constexpr (std::is_same_v<Test, HomeTest>)
            if (test.is_home != nullptr) test.mark(call.particles(), int(n), int(n) + 1);
    }
};

template <class Call, class Test = NoHomeTest>
void launch_particles(const ParticleRequest& request, std::int64_t count, const Call& call, const Test& test = {}) {
    launch_indices(request.label(), request.runtime(), count, Reporting<Call, Test>{call, request.report(), test});
}

#else

/// The call is taken by value, for the reason that launch_cpu.hpp gives.
template <class Call>
ASHLAR_FLATTEN std::uint32_t loop_particles(std::int64_t first, std::int64_t end, const Call call) {
    std::uint32_t any = 0;
    ASHLAR_INDEPENDENT
    for (std::int64_t n = first; n < end; ++n) {
        std::uint32_t foreign = 0;
        call(n, foreign);
        any = greater(any, foreign);
    }
    return any;
}

template <class Call, class Test = NoHomeTest>
void launch_particles(const ParticleRequest& request, std::int64_t count, const Call& call,
                      [[maybe_unused]] const Test& test = {}) {
    if (count == 0) return;
    Device& device = request.runtime().device();
    const int threads = count < 4096 ? 1 : device.facts().workers;
    device.run_kernel(request.label(), [&] {
        on_threads(threads, [&](int thread) {
            // So few are still in the cache for the test.
            const std::int64_t batch = std::is_same_v<Test, HomeTest> ? 512 : count;
            const std::int64_t last = count * (thread + 1) / threads;
            for (std::int64_t first = count * thread / threads; first < last; first += batch) {
                const std::int64_t end = lesser(first + batch, last);
                report_foreign(loop_particles(first, end, call), request.report());
                if constexpr (std::is_same_v<Test, HomeTest>)
                    if (test.is_home != nullptr) mark_those_at_home(test, call.particles(), int(first), int(end));
            }
        });
    });
}

#endif

}  // namespace ashlar::detail::inline particles
