// The vector unit's arithmetic in single and double precision. The hardware's reciprocals, roots and logarithms are
// approximations, and those here are rounded correctly or as the C library does it.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "isa/instruction_set.hpp"
#include "isa/operands.hpp"
#include "isa/two_over_pi.hpp"

namespace emulator {
namespace {

// A NaN loses, and 0 is more than -0.
template <class Real>
Real larger(Real a, Real b) {
    const Real of_equals = from_bits<Real>(bits_of(a) & bits_of(b));
    return a == b ? of_equals : a > b || std::isnan(b) ? a : b;
}

template <class Real>
Real smaller(Real a, Real b) {
    return -larger(-a, -b);
}

// Saturates, and makes 0 of a NaN.
template <class Integer>
Integer to_integer(double value) {
    using Limits = std::numeric_limits<Integer>;
    return Integer(std::isnan(value) ? 0 : std::clamp<double>(value, Limits::min(), Limits::max()));
}

template <class Real>
Real scale_by_power_of_two(Real value, int32_t exponent) {
    return exponent == 0 ? value : std::ldexp(value, exponent);
}

template <class Real>
std::pair<Real, int32_t> split_exponent(Real value) {
    int exponent = 0;
    const Real mantissa = std::isfinite(value) ? std::frexp(value, &exponent) : value;
    return {mantissa, exponent};
}

// A division is a sequence that scales its operands, refines a reciprocal, and ends in v_div_fixup, which is given the
// two original operands. AMD documents the whole as correctly rounded, so here the last step simply divides.
template <class Real>
void define_division(InstructionSet& set) {
    const std::string type = type_name<Real>();
    set["v_div_scale_" + type] = [](Wavefront& wave, const Instruction& instruction) {
        const Source<Real> value(wave, instruction, 2);
        write_result(wave, instruction, [&](int lane) { return value[lane]; });
        write_scalar(wave, instruction.operands[1], uint64_t{0});
    };
    set["v_div_fmas_" + type] = set.at("v_fma_" + type);
    set["v_div_fixup_" + type] = lanewise([](Real /*quotient*/, Real below, Real above) { return above / below; });
}

template <class Real>
void define_precision(InstructionSet& set) {
    const std::string type = type_name<Real>();
    set["v_add_" + type] = lanewise([](Real a, Real b) { return a + b; });
    set["v_mul_" + type] = lanewise([](Real a, Real b) { return a * b; });
    set["v_fma_" + type] = lanewise([](Real a, Real b, Real c) { return std::fma(a, b, c); });
    set["v_fmac_" + type] = set.at("v_fma_" + type);
    set["v_max_" + type] = lanewise([](Real a, Real b) { return larger(a, b); });
    set["v_min_" + type] = lanewise([](Real a, Real b) { return smaller(a, b); });
    set["v_rcp_" + type] = lanewise([](Real a) { return 1 / a; });
    set["v_rsq_" + type] = lanewise([](Real a) { return 1 / std::sqrt(a); });
    set["v_sqrt_" + type] = lanewise([](Real a) { return std::sqrt(a); });
    define_division<Real>(set);

    set["v_floor_" + type] = lanewise([](Real a) { return std::floor(a); });
    set["v_ceil_" + type] = lanewise([](Real a) { return std::ceil(a); });
    set["v_trunc_" + type] = lanewise([](Real a) { return std::trunc(a); });
    set["v_rndne_" + type] = lanewise([](Real a) { return std::nearbyint(a); });
    set["v_fract_" + type] =
        lanewise([](Real a) { return std::min(a - std::floor(a), 1 - std::numeric_limits<Real>::epsilon() / 2); });
    set["v_ldexp_" + type] = lanewise([](Real a, int32_t exponent) { return scale_by_power_of_two(a, exponent); });
    set["v_frexp_mant_" + type] = lanewise([](Real a) { return split_exponent(a).first; });
    set["v_frexp_exp_i32_" + type] = lanewise([](Real a) { return split_exponent(a).second; });

    set["v_cvt_i32_" + type] = lanewise([](Real a) { return to_integer<int32_t>(a); });
    set["v_cvt_u32_" + type] = lanewise([](Real a) { return to_integer<uint32_t>(a); });
    set["v_cvt_" + type + "_i32"] = lanewise([](int32_t a) { return Real(a); });
    set["v_cvt_" + type + "_u32"] = lanewise([](uint32_t a) { return Real(a); });
}

template <int Byte>
void define_byte_conversion(InstructionSet& set) {
    set["v_cvt_f32_ubyte" + std::to_string(Byte)] = lanewise([](uint32_t a) { return float(uint8_t(a >> 8 * Byte)); });
}

}  // namespace

void define_vector_reals(InstructionSet& set) {
    define_precision<float>(set);
    define_precision<double>(set);
    set["v_cvt_f32_f64"] = lanewise([](double a) { return float(a); });
    set["v_cvt_f64_f32"] = lanewise([](float a) { return double(a); });
    set["v_trig_preop_f64"] = lanewise([](double a, uint32_t segment) { return segment_of_two_over_pi(a, segment); });

    set["v_sub_f32"] = lanewise([](float a, float b) { return a - b; });
    set["v_subrev_f32"] = lanewise([](float a, float b) { return b - a; });
    set["v_fmaak_f32"] = set["v_fmamk_f32"] = set.at("v_fma_f32");
    for (const char* name : {"v_mad_f32", "v_mac_f32", "v_madak_f32", "v_madmk_f32"})
        set[name] = lanewise([](float a, float b, float c) { return a * b + c; });
    set["v_max3_f32"] = lanewise([](float a, float b, float c) { return larger(larger(a, b), c); });
    set["v_min3_f32"] = lanewise([](float a, float b, float c) { return smaller(smaller(a, b), c); });
    set["v_med3_f32"] = lanewise([](float a, float b, float c) {
        if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return smaller(smaller(a, b), c);
        return larger(smaller(a, b), smaller(larger(a, b), c));
    });
    set["v_rcp_iflag_f32"] = set.at("v_rcp_f32");
    set["v_exp_f32"] = lanewise([](float a) { return std::exp2(a); });
    set["v_log_f32"] = lanewise([](float a) { return std::log2(a); });
    set["v_sin_f32"] = lanewise([](float turns) { return float(std::sin(2 * std::numbers::pi * turns)); });
    set["v_cos_f32"] = lanewise([](float turns) { return float(std::cos(2 * std::numbers::pi * turns)); });
    define_byte_conversion<0>(set);
    define_byte_conversion<1>(set);
    define_byte_conversion<2>(set);
    define_byte_conversion<3>(set);
}

}  // namespace emulator
