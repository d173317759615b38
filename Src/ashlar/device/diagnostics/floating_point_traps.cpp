#include "ashlar/device/diagnostics/floating_point_traps.hpp"

#include <cfenv>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline device {

FloatingPointTraps::FloatingPointTraps() : before_(fegetexcept()) {
    std::feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) < 0)
        fail("this processor cannot trap floating-point errors; run with debug.trap_fpe=0");
}

FloatingPointTraps::~FloatingPointTraps() { fedisableexcept(FE_ALL_EXCEPT & ~before_); }

}  // namespace ashlar::detail::inline device
