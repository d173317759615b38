#pragma once

// The workloads of Docs/performance.md. Except for `plan` they use the public interface only, with default settings.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ashlar/device/runtime.hpp"

namespace ashlar::bench {

struct Setup {
    Runtime runtime;
    int n;
    int box;  ///< 0: Ashlar's choice
    int reps;
    std::vector<double> shape;  ///< of a solver's domain
    std::string pattern;        ///< of the coefficient in `jump`, or the `formula`
    int ranks;                  ///< of the job in `plan`; 0: in proportion to its boxes
    int components;             ///< of `species`
    std::string coordinates;    ///< of `blast`
    struct Cut {
        std::string body;
        double size;  ///< of the body's small feature, in cells
        std::string wall;
        std::string solution;
        int levels;
        int edge;  ///< the sphere of `stl` has 8 edge^2 triangles
    };
    Cut cut;
    double beta;  ///< of `curlcurl`

    /// The median of `reps` values of `seconds()`, after one that is discarded.
    [[nodiscard]] double median_of(const std::function<double()>& seconds) const;
    /// The time that `work` takes, with every rank's device idle at both ends.
    [[nodiscard]] double seconds_of(const std::function<void()>& work) const;
    [[nodiscard]] double median_seconds(const std::function<void()>& work) const;
};

struct Result {
    double seconds = 0;
    double check = 0;
    std::int64_t iterations = 0;
    std::uint64_t digest = 0;
    std::int64_t cell_updates = 0;  ///< of a tutorial
    int components = 0;             ///< of `species`

    std::vector<std::pair<std::string, double>> figures{};  ///< further ones, by name

    struct Solve {
        double setup_seconds;
        double residual;  ///< recomputed, as a share of the right-hand side's largest value
    };
    std::optional<Solve> solve{};

    struct Formula {
        double compiled_seconds;  ///< of a kernel with the same expression in C++
        double kernel_seconds;    ///< of a kernel that calls the formula's evaluator
        double difference;        ///< the largest, from the compiled kernel
    };
    std::optional<Formula> formula{};

    struct Plan {
        int ranks;
        std::int64_t boxes;
        std::int64_t own_cells;
        std::int64_t messages;  ///< to this rank in a ghost fill
        std::int64_t message_cells;
        std::int64_t process_bytes;  ///< at their peak, with the stand-in's
    };
    std::optional<Plan> plan{};
};

/// In the order of `Solid::Kind`.
inline std::vector<std::string> body_names() {
    return {"sphere", "centred", "cavity", "lattice", "plate", "gap", "slot", "pack", "random", "tiny", "sliver"};
}

Result copy_case(const Setup& setup);
Result heat_case(const Setup& setup);
Result halo_case(const Setup& setup);
Result sum_case(const Setup& setup);
Result species_case(const Setup& setup);
Result vortex_case(const Setup& setup);
Result euler_case(const Setup& setup);
Result blast_case(const Setup& setup);
Result particles_case(const Setup& setup);
Result current_case(const Setup& setup);
Result checkpoint_case(const Setup& setup);
Result plan_case(const Setup& setup);
Result poisson_case(const Setup& setup);
Result composite_case(const Setup& setup);
Result varcoef_case(const Setup& setup);
Result jump_case(const Setup& setup);
Result nodal_case(const Setup& setup);
Result tensor_case(const Setup& setup);
Result rz_case(const Setup& setup);
Result formula_case(const Setup& setup);
Result cut_case(const Setup& setup);
Result stl_case(const Setup& setup);
Result cut_poisson_case(const Setup& setup);
Result cut_project_case(const Setup& setup);
Result fft_case(const Setup& setup);
Result fft_poisson_case(const Setup& setup);
Result open_poisson_case(const Setup& setup);
Result curl_curl_case(const Setup& setup);

}  // namespace ashlar::bench
