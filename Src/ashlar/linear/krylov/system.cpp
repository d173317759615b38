#include "ashlar/linear/krylov/system.hpp"

#include "ashlar/device/launch/folds.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"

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

double System::take_mean(FloatVector& r, int component) const {
    FloatVector shares;
    double total = 0;
    double volume = 0;
    for (Field<float>& level : r) {
        Field<float>& own = shares.emplace_back(level.layout(), level.subfield(component).spec(), Unwritten{});
        find_volumes(int(shares.size()) - 1, own);
        total += level.geometry().mean_cell_volume() * sum(level, component);
        volume += level.geometry().mean_cell_volume() * sum(own);
    }
    for (std::size_t level = 0; level < r.size(); ++level)
        axpy(r[level].subfield(component), -total / volume, shares[level]);
    return total / volume;
}

}  // namespace ashlar::detail::inline linear
