#pragma once

#include "ashlar/base/hash.hpp"
#include "ashlar/base/index.hpp"
#include "ashlar/base/math.hpp"
#include "ashlar/device/backend/philox.hpp"

namespace ashlar {

/// Random numbers for one particle or cell in one step, in a kernel or on the host. They follow from the arguments
/// alone, so there is no state to keep, and equal arguments give the same sequence: give each use its own `seed`.
/// `stamp` names the step: on a hierarchy it is `level.stamp()`. Each has 2^25 draws.
class Random {
public:
    /// For a particle, or anything else that has a number.
    ASHLAR_INLINE Random(std::uint64_t seed, std::int64_t stamp, std::int64_t identifier)
        : key_(key_for(seed, stamp)), stream_(std::uint64_t(identifier)), first_(std::uint64_t(stamp) << 26 >> 2) {}
    /// For a cell.
    ASHLAR_INLINE Random(std::uint64_t seed, std::int64_t stamp, int level, Index cell)
        : Random(seed ^ mix_bits(joined(cell.z, level)), stamp, std::int64_t(joined(cell.x, cell.y))) {}

    /// 64 random bits: one draw.
    ASHLAR_INLINE std::uint64_t bits() {
        if (draws_++ % 2 == 1) return spare_;
        const detail::PhiloxBlock block = detail::philox(key_, stream_, first_ + draws_ / 2 % (1 << 24));
        spare_ = block.high;
        return block.low;
    }

    /// Uniform in the open interval (0, 1).
    ASHLAR_INLINE double uniform() { return (double(bits() >> 12) + 0.5) * 0x1p-52; }

    /// Of mean 0 and variance 1, by the method of Box and Muller.
    ASHLAR_INLINE double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * pi * uniform());
    }

    /// The normal speed of a particle that crosses a wall, from a Maxwellian of thermal speed 1 and mean normal
    /// velocity `drift`: its density is v exp(-(v - drift)^2 / 2) for positive v. NaN unless the drift is from -30 to
    /// 1e150.
    ASHLAR_INLINE double crossing_speed(double drift = 0) {
        if (std::isnan(drift) || drift < -30 || drift > 1e150) return NAN;
        // By rejection, from the sum of drift times a normal density and a Rayleigh density's tail.
        for (;;) {
            const double normal_share = greater(drift, 0.0) / (greater(drift, 0.0) + 1 / std::sqrt(2 * pi));
            const double z =
                uniform() < normal_share ? normal() : std::sqrt(square(lesser(drift, 0.0)) - 2 * std::log(uniform()));
            if (drift + z > uniform() * (greater(drift, 0.0) + greater(z, 0.0))) return drift + z;
        }
    }

    /// For a `mean` from 0 to 1e12; -1 for any other.
    ASHLAR_INLINE std::int64_t poisson(double mean) {
        if (std::isnan(mean) || mean < 0 || mean > 1e12) return -1;
        if (mean >= 10) return poisson_by_rejection(mean);
        std::int64_t count = 0;
        for (double rest = uniform() * std::exp(mean); rest > 1; rest *= uniform()) ++count;
        return count;
    }

private:
    // Philox's counter has room for the low 38 bits of a stamp, so the others go into its key.
    ASHLAR_INLINE static std::uint64_t key_for(std::uint64_t seed, std::int64_t stamp) {
        return seed ^ mix_bits(std::uint64_t(stamp) >> 38) ^ mix_bits(0);
    }

    ASHLAR_INLINE static std::uint64_t joined(int low, int high) {
        return std::uint64_t{unsigned(high)} << 32 | unsigned(low);
    }

    // By Stirling's series, arranged so that no large terms cancel.
    ASHLAR_INLINE static double log_of_poisson(double count, double mean) {
        if (count < 10) {
            double term = 1;
            for (int n = 1; n <= int(count); ++n) term *= mean / n;
            return std::log(term) - mean;
        }
        const double series = (1 - (1 - 2 / (7 * square(count))) / (30 * square(count))) / (12 * count);
        return count * std::log1p((mean - count) / count) + (count - mean) - std::log(2 * pi * count) / 2 - series;
    }

    // Hormann's transformed rejection with squeeze (1993), with his constants.
    ASHLAR_INLINE std::int64_t poisson_by_rejection(double mean) {
        const double b = 0.931 + 2.53 * std::sqrt(mean);
        const double a = 0.02483 * b - 0.059;
        for (;;) {
            const double u = uniform() - 0.5;
            const double v = uniform();
            const double margin = 0.5 - std::abs(u);
            const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
            if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return std::int64_t(count);
            if (count < 0 || (margin < 0.013 && v > margin)) continue;
            const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / square(margin) + b);
            if (std::log(v * hat) <= log_of_poisson(count, mean)) return std::int64_t(count);
        }
    }

    std::uint64_t key_;
    std::uint64_t stream_;
    std::uint64_t first_;
    std::uint64_t spare_ = 0;
    unsigned draws_ = 0;
};

}  // namespace ashlar
