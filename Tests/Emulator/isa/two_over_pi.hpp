#pragma once

#include "basics.hpp"

namespace emulator {

/// What v_trig_preop_f64 gives: 53 consecutive bits of 2/π, with their true weight, for reducing the argument of a
/// sine. Segment 0 begins with the first bit that matters for an argument of that size.
double segment_of_two_over_pi(double argument, uint32_t segment);

}  // namespace emulator
