#pragma once

// The current whose divergence is exactly the change of a particle's cloud (Esirkepov 2001).

#include "ashlar/particles/deposit/cloud.hpp"

namespace ashlar::detail::inline particles {

/// A particle's step along one axis, on the points of its cloud before and after.
template <int Width>
struct CloudStep {
    int first = 0;
    int count = 1;  ///< more than `Width + 1` if the step is too long
    Weights<Width + 1> before{{1}};
    Weights<Width + 1> after{{1}};
    /// The weight that passes from each point to the next, times their distance. Along an inactive axis it is the step.
    Weights<Width> passed{};

    ASHLAR_INLINE CloudStep(const Geometry& geometry, int axis, double from, double to, Centring centring) {
        passed.of[0] = to - from;
        if (axis >= geometry.dimensions()) return;
        const Footing start = Footing::at(geometry, axis, from, Width, centring);
        const Footing end = Footing::at(geometry, axis, to, Width, centring);
        first = lesser(start.first, end.first);
        count = greater(start.first, end.first) - first + Width;
        before = placed(Weights<Width>::at(start.offset, Width), start.first > first);
        after = placed(Weights<Width>::at(end.offset, Width), end.first > first);
        double lost = 0;
        ASHLAR_UNROLL
        for (int n = 0; n < Width; ++n) {
            lost += before.of[n] - after.of[n];
            passed.of[n] = lost * geometry.spacing()[axis];
        }
    }

    /// Of `passed`.
    ASHLAR_INLINE int gaps() const { return greater(count - 1, 1); }

private:
    ASHLAR_INLINE static Weights<Width + 1> placed(const Weights<Width>& own, bool is_later) {
        Weights<Width + 1> all{};
        ASHLAR_UNROLL
        for (int n = 0; n < Width; ++n) {
            all.of[n] += choose(is_later, 0.0, own.of[n]);
            all.of[n + 1] = choose(is_later, own.of[n], 0.0);
        }
        return all;
    }
};

/// Calls `add(gap, m, n, amount)` for the current along one axis. `m` and `n` count the points of the other two.
template <bool UnrollsRows, int Width, class Add>
ASHLAR_FLATTEN ASHLAR_INLINE void spread_current(const CloudStep<Width>& along, const CloudStep<Width>& next,
                                                 const CloudStep<Width>& last, double rate, const Add& add) {
    constexpr bool unrolls_all = UnrollsRows && Width == 2;
    for_up_to<Width + 1, unrolls_all>(last.count, [&](int n) {
        // Over the step, the product of two weights that change linearly.
        const double early = rate * (2 * last.before[n] + last.after[n]) * (1.0 / 6);
        const double late = rate * (last.before[n] + 2 * last.after[n]) * (1.0 / 6);
        for_up_to<Width + 1, unrolls_all>(next.count, [&](int m) {
            const double across = next.before[m] * early + next.after[m] * late;
            for_up_to<Width, UnrollsRows>(along.gaps(), [&](int gap) { add(gap, m, n, across * along.passed[gap]); });
        });
    });
}

}  // namespace ashlar::detail::inline particles
