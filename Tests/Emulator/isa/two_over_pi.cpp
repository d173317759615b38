#include "isa/two_over_pi.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "isa/bits.hpp"

namespace emulator {
namespace {

// The bits after the point, with the most significant first.
constexpr std::array<uint64_t, 19> words{0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                         0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                         0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                         0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                         0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

uint64_t word_at(std::size_t n) { return n < words.size() ? words[n] : 0; }

}  // namespace

double segment_of_two_over_pi(double argument, uint32_t segment) {
    constexpr int digits = 53;
    const auto exponent = int(bit_field(bits_of(argument), 52, 11));
    const int skipped = digits * int(segment % 32) + std::max(0, exponent - 1077);
    const int within = skipped % 64;
    const uint64_t window = word_at(skipped / 64) << within | word_at(skipped / 64 + 1) >> 1 >> (63 - within);
    // For the largest arguments the segment would underflow, so it comes 2^128 times too large.
    return std::ldexp(double(window >> (64 - digits)), (exponent >= 1968 ? 128 : 0) - digits - skipped);
}

}  // namespace emulator
