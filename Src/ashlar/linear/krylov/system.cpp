#include "ashlar/linear/krylov/system.hpp"

#include "ashlar/device/launch/folds.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"

namespace ashlar::detail::inline linear {

double System::residual(DoubleVector& u, double scale, FloatVector& r) {
    prepare_residual(u);
    const Runtime& runtime = u.front().runtime();
    Reduction largest(runtime.device());
    residual(u, scale, r, largest);
    return largest_magnitude(runtime, largest.folded<Largest>());
}

void System::store_residual(DoubleVector& u, double scale, FloatVector& r) {
    prepare_residual(u);
    Reduction unwanted(u.front().runtime().device());
    residual(u, scale, r, unwanted);
}

}  // namespace ashlar::detail::inline linear
