#pragma once

// The workloads of Docs/performance.md. They use the public interface only, with default settings.

#include <cstdint>
#include <functional>

#include "ashlar/device/runtime.hpp"

namespace ashlar::bench {

struct Setup {
    Runtime runtime;
    int n;
    int box;  ///< 0: Ashlar's choice
    int reps;

    /// The median of `reps` values of `seconds()`, after one that is discarded.
    [[nodiscard]] double median_of(const std::function<double()>& seconds) const;
    /// The same for the time that `work` takes, with every rank's device idle at both ends.
    [[nodiscard]] double median_seconds(const std::function<void()>& work) const;
};

struct Result {
    double seconds = 0;
    double check = 0;
    std::int64_t iterations = 0;
    std::uint64_t digest = 0;
};

Result copy_case(const Setup& setup);
Result heat_case(const Setup& setup);
Result halo_case(const Setup& setup);
Result sum_case(const Setup& setup);
Result vortex_case(const Setup& setup);

}  // namespace ashlar::bench
