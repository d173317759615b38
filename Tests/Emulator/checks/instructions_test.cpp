// The same source gives the same values on the emulator as on the host, whichever instructions the compiler chooses.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#define BOTH __host__ __device__

namespace {

constexpr int lanes = 64;
constexpr int count = 4096;

/// Memory that the host and kernels can both reach.
template <class T>
class Pinned {
public:
    explicit Pinned(std::size_t size) { EXPECT_EQ(hipHostMalloc(&data_, size * sizeof(T)), hipSuccess); }
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
    ~Pinned() { static_cast<void>(hipHostFree(data_)); }

    [[nodiscard]] T* data() const { return data_; }

private:
    T* data_ = nullptr;
};

template <class Function, class Result>
__global__ void tabulate(Function function, Result* results) {
    const int n = int(blockIdx.x * blockDim.x + threadIdx.x);
    results[n] = function(n);
}

template <class Result, class Function>
std::vector<Result> on_device(int blocks, int threads, const Function& function) {
    const Pinned<Result> results(blocks * threads);
    tabulate<<<blocks, threads>>>(function, results.data());
    EXPECT_EQ(hipDeviceSynchronize(), hipSuccess);
    return {results.data(), results.data() + blocks * threads};
}

// An integer of any length; or a real number that is no NaN, and mostly of a moderate size.
template <class T>
T random_value(std::mt19937_64& random) {
    const std::uint64_t bits = random();
    if constexpr (std::is_integral_v<T>) {
        return T(std::int64_t(bits) >> random() % 64);
    } else {
        using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
        const T any = std::bit_cast<T>(Bits(bits));
        if (random() % 4 == 0 && !std::isnan(any)) return any;
        return T(std::ldexp(double(std::int64_t(bits)), -54 - int(random() % 16)));
    }
}

// All triples of some special values, and then random ones.
template <class T>
std::vector<std::array<T, 3>> triples() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> special{0, 1, T(-1), 2, 31, 33, Limits::min(), Limits::max(), Limits::lowest()};
    if constexpr (std::is_floating_point_v<T>)
        special.insert(special.end(), {T(-0.0), T(2.5), Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()});
    std::vector<std::array<T, 3>> all;
    for (const T a : special)
        for (const T b : special)
            for (const T c : special) all.push_back({a, b, c});
    std::mt19937_64 random(1);
    while (all.size() < count)
        all.push_back({random_value<T>(random), random_value<T>(random), random_value<T>(random)});
    return all;
}

template <class T>
bool is_close(T a, T b, int ulps) {
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
        if (ulps == 0) return a == b && std::signbit(a) == std::signbit(b);
        using Limits = std::numeric_limits<T>;
        return a == b || std::abs(a - b) <= T(ulps) * std::max(Limits::epsilon() * std::abs(b), Limits::denorm_min());
    }
    return a == b;
}

/// `function(a, b, c)` returns an array. It runs again with inputs that depend on the block alone, which the compiler
/// gives to the scalar unit where it can.
template <class T, class Function>
void expect_as_on_host(const Function& function, int ulps = 0) {
    const auto inputs = triples<T>();
    const Pinned<std::array<T, 3>> pinned(count);
    const auto* const table = std::ranges::copy(inputs, pinned.data()).out - count;
    using Result = decltype(function(T{}, T{}, T{}));
    const auto by_lane = [=] BOTH(int n) { return function(table[n][0], table[n][1], table[n][2]); };
    const auto by_block = [=] __device__(int /*n*/) { return by_lane(int(blockIdx.x)); };
    for (const auto& results : {on_device<Result>(count / 128, 128, by_lane), on_device<Result>(count, 1, by_block)}) {
        for (int n = 0; n < count; ++n) {
            const Result expected = by_lane(n);
            for (std::size_t m = 0; m < expected.size(); ++m)
                ASSERT_TRUE(is_close(results[n][m], expected[m], ulps))
                    << "value " << m << " of " << testing::PrintToString(inputs[n]) << " is " << +results[n][m]
                    << ", not " << +expected[m];
        }
    }
}

// HIP's compiler takes the deduction guide of std::array for a function of the host.
template <class T, class... Others>
BOTH std::array<T, 1 + sizeof...(Others)> array_of(T first, Others... others) {
    return {first, others...};
}

template <class T>
void check_integers() {
    expect_as_on_host<T>([] BOTH(T a, T b, T c) {
        using Unsigned = std::make_unsigned_t<T>;
        using DoubleVector = std::common_type_t<Unsigned, unsigned>;  // so that nothing overflows
        const auto x = Unsigned(a);
        const auto y = Unsigned(b);
        const auto z = Unsigned(c);
        const int shift = int(z % (8 * sizeof(T)));
        const T divisor = b == 0 || b == T(-1) ? 7 : b;
        return array_of(T(DoubleVector{x} + y + z), T(DoubleVector{x} - y), T(DoubleVector{x} * y + z), T(a / divisor),
                        T(a % divisor), T(a / 7), T(DoubleVector{x} << shift), T(a >> shift), T(std::rotl(x, shift)),
                        T((x & y) | (~x & z)), T(~(x ^ y)), T(x >> 3 & 15), T(std::popcount(x)), T(std::countl_zero(x)),
                        T(std::countr_zero(x)), std::min({a, b, c}), std::max<T>(a, b), std::clamp<T>(a, 3, 100),
                        T(x > y ? x - y : 0), a <= b ? c : T(a != c), T(__builtin_bswap32(unsigned(x))),
                        T((x & 0xfff) * (y & 0xfff)));
    });
}

TEST(Integers, OfEveryWidthAndSign) {
    check_integers<std::int8_t>();
    check_integers<std::int16_t>();
    check_integers<std::uint16_t>();
    check_integers<std::int32_t>();
    check_integers<std::uint32_t>();
    check_integers<std::int64_t>();
    check_integers<std::uint64_t>();
}

template <class T>
void check_reals() {
    expect_as_on_host<T>([] BOTH(T a, T b, T c) {
        const T tame = std::abs(a) < 1e9 ? a : 5;
        int exponent = 0;
        const T mantissa = std::frexp(tame, &exponent);
        return array_of(a + b, a - b, a * b, a / b, -std::abs(a) * c, std::fma(a, b, c), std::floor(a), std::ceil(a),
                        std::trunc(a), std::rint(a), std::round(a), std::copysign(a, tame), std::fmax(a, b) + 0,
                        std::fmin(a, b) + 0, std::ldexp(b, exponent), mantissa, T(int(tame)),
                        T(unsigned(std::abs(tame))), T(std::int64_t(tame * 1e6)), T(float(a)), T(a < b), T(!(a >= b)),
                        T(a != b), T(std::isnan(a)), T(std::isinf(a)), T(std::isnormal(a)), std::sqrt(a));
    });
    expect_as_on_host<T>(
        [] BOTH(T a, T b, T /*c*/) {
            return array_of(std::exp(a), std::log(a), std::sin(a), std::cos(a), std::tanh(a), std::atan2(a, b),
                            std::cbrt(a), std::pow(std::abs(a), b));
        },
        4);
}

TEST(Reals, InSinglePrecision) { check_reals<float>(); }
TEST(Reals, InDoublePrecision) { check_reals<double>(); }

BOTH __attribute__((noinline)) unsigned sum_through(const unsigned* values, unsigned how_many) {
    unsigned sum = 0;
    for (unsigned n = 0; n < how_many; ++n) sum = 3 * sum + values[n];
    return sum;
}

TEST(Scratch, HoldsArraysThatAreIndexedAtRunTimeOrPassedToACall) {
    expect_as_on_host<unsigned>([] BOTH(unsigned a, unsigned b, unsigned c) {
        unsigned values[100];
        for (unsigned n = 0; n < 100; ++n) values[n] = a * n;
        values[b % 100] = c;
        return array_of(values[c % 100], sum_through(values, a % 100));
    });
}

template <class T>
void check_short_array() {
    expect_as_on_host<unsigned>([] BOTH(unsigned a, unsigned b, unsigned c) {
        T values[12];
        for (unsigned n = 0; n < 12; ++n) values[n] = T(a >> n & 63);
        for (unsigned n = 1; n < b % 12; ++n) values[n] += values[n - 1];
        return array_of(values[c % 12], values[11]);
    });
}

TEST(Registers, HoldShortArraysThatAreIndexedAtRunTime) {
    check_short_array<double>();
    check_short_array<unsigned>();
    check_short_array<std::uint16_t>();
    check_short_array<std::uint8_t>();
}

TEST(Vectors, OfFloatsAndOfShortIntegersArePacked) {
    expect_as_on_host<float>([] BOTH(float a, float b, float c) {
        using Pair = float __attribute__((ext_vector_type(2)));
        const Pair negated = -Pair{a, b};
        const Pair mixed = negated * Pair{c, a} + 2 - Pair{b, b};
        return array_of(negated[0], negated[1], mixed[0], mixed[1]);
    });
    expect_as_on_host<std::uint16_t>([] BOTH(std::uint16_t a, std::uint16_t b, std::uint16_t c) {
        using Pair = std::uint16_t __attribute__((ext_vector_type(2)));
        const Pair mixed = (Pair{a, b} * Pair{c, a} - Pair{b, c} + 5) >> 3;
        return array_of(mixed[0], mixed[1]);
    });
}

BOTH int value_in(int lane) { return lane * lane + 1; }

TEST(Lanes, ExchangeValuesAcrossAll64) {
    using Values = std::array<std::int64_t, 10>;
    const auto results = on_device<Values>(1, lanes, [] __device__(int lane) {
        const int mine = value_in(lane);
        return Values{__shfl(mine, 63 - lane),
                      __shfl_down(mine, 33),
                      __shfl_xor(mine, 5),
                      std::int64_t(__ballot(lane % 3 == 0)),
                      __lane_id(),
                      __builtin_amdgcn_readlane(mine, 40),
                      __builtin_amdgcn_update_dpp(-1, mine, 0x112, 0xf, 0xf, false),  // two lanes up, in rows of 16
                      __builtin_amdgcn_update_dpp(-1, mine, 0x142, 0xa, 0xf, false),  // lane 15 to the odd rows
                      __builtin_amdgcn_ds_swizzle(mine, 0x081f),                      // swaps pairs of lanes
                      __builtin_amdgcn_ds_permute(4 * ((lane + 1) % lanes), mine)};
    });
    for (int lane = 0; lane < lanes; ++lane)
        EXPECT_THAT(results[lane], testing::ElementsAre(value_in(63 - lane), value_in(lane < 31 ? lane + 33 : lane),
                                                        value_in(lane ^ 5), std::int64_t(0x9249249249249249), lane,
                                                        value_in(40), lane % 16 >= 2 ? value_in(lane - 2) : -1,
                                                        lane / 16 % 2 == 1 ? value_in(lane / 16 * 16 - 1) : -1,
                                                        value_in(lane ^ 2), value_in((lane + 63) % lanes)));
}

struct Totals {
    int sum;
    int least;
    unsigned most;
    unsigned bits;
    unsigned swaps;
    unsigned countdown;
    float halves;
    unsigned long long long_sum;
    double quarters;

    __device__ void take(int n) {
        atomicAdd(&sum, n);
        atomicMin(&least, 5 - n);
        atomicMax(&most, unsigned(n) << 24);
        atomicOr(&bits, 1U << n % 20);
        for (unsigned seen = 0, expected = 1; seen != expected;) {
            expected = seen;
            seen = atomicCAS(&swaps, expected, expected + 2);
        }
        __builtin_amdgcn_atomic_dec32(&countdown, 99, __ATOMIC_RELAXED, "agent");  // ROCm 5's atomicDec does not link
        atomicAdd(&halves, 0.5F);
        atomicAdd(&long_sum, 1ULL << 31);
        atomicAdd(&quarters, 0.25);
    }
};

TEST(Atomics, AddUpInLdsAndInMainMemory) {
    const Pinned<Totals> pinned(1);
    Totals* const global = &(*pinned.data() = {});
    const auto in_lds = on_device<Totals>(1, 256, [=] __device__(int n) {
        __shared__ Totals shared;
        if (n == 0) shared = {};
        __syncthreads();
        shared.take(n);
        global->take(n);
        __syncthreads();
        return shared;
    });
    for (const Totals& totals : {in_lds.back(), *global})
        EXPECT_THAT(totals,
                    testing::FieldsAre(255 * 128, -250, 255U << 24, 0xfffffU, 512U, 44U, 128.0F, 1ULL << 39, 64.0));
}

__device__ int variable[2] = {3, 4};

TEST(Variables, AreInitialisedAndCanBeCopied) {
    const int five = 5;
    EXPECT_EQ(hipMemcpyToSymbol(HIP_SYMBOL(variable), &five, sizeof five, sizeof five), hipSuccess);
    EXPECT_THAT(on_device<int>(1, 2, [] __device__(int n) { return variable[n]++; }), testing::ElementsAre(3, 5));
    int after[2] = {};
    EXPECT_EQ(hipMemcpyFromSymbol(after, HIP_SYMBOL(variable), sizeof after), hipSuccess);
    EXPECT_THAT(after, testing::ElementsAre(4, 6));
}

}  // namespace
