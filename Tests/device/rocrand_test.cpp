// rocRAND's engine, run on the host, gives the stream that the other backends compute for themselves.

#define FQUALIFIERS __host__ __device__ inline  // otherwise it is for devices only

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>
#include <rocrand/rocrand_philox4x32_10.h>

#include "ashlar/device/random.hpp"

namespace ashlar::test {
namespace {

TEST(RocRand, GivesTheSameStream) {
    for (std::uint64_t trial = 0; trial < 200; ++trial) {
        const std::uint64_t seed = mix_bits(trial);
        const auto id = std::int64_t(mix_bits(seed) >> 2);
        const auto step = std::int64_t(mix_bits(id) >> 26);
        Random ours(seed, step, id);
        rocrand_state_philox4x32_10 theirs;
        rocrand_init(seed, id, std::uint64_t(step) << 26, &theirs);
        for (int draw = 0; draw < 7; ++draw) {
            const std::uint64_t low = rocrand(&theirs);
            EXPECT_EQ(ours.bits(), std::uint64_t{rocrand(&theirs)} << 32 | low);
        }
    }
}

}  // namespace
}  // namespace ashlar::test
