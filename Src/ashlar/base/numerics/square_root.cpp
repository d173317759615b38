// Built with -fno-math-errno. On a kernel's own file, that flag would let GCC take a root ahead of the test that guards
// it, and so trap.

#include "ashlar/base/math.hpp"

namespace ashlar {

#if ASHLAR_GCC_CPU
double square_root(double x) noexcept { return std::sqrt(x); }
#endif

}  // namespace ashlar
