#include "ashlar/bodies/cutting/fingerprint.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/bodies/cutting/body_cutter.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar::detail::inline bodies {
namespace {

constexpr int body_integrals = 3;

// The weights are smooth, so it does not matter which of two cells has a wall that lies between them.
struct AddFingerprint {
    CutCells cuts;
    Box domain;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins) const {
        const CutCell& cut = cuts[{i, j, k}];
        const auto weight = [&](Point offset, Point slope) {
            const Point at = as_point(Index(i, j, k) - domain.lo) + offset;
            const Index cells = domain.extent();
            const double rise = inner(slope, {at.x / cells.x, at.y / cells.y, at.z / cells.z});
            return 1 + rise * (1 + rise * (1 + rise));
        };
        if (cut.fraction < 1) {
            bins.add(0, (1 - cut.fraction) * weight({}, {0.31, 0.57, 0.83}));
            bins.add(1, (1 - cut.fraction) * weight({}, {0.97, 0.23, 0.41}));
        }
        if (cut.wall_area > 0)
            bins.add(2, (cut.body + 1) * cut.wall_area * weight(cut.wall_centroid, {0.43, 0.89, 0.19}));
    }
};

std::vector<double> integrals_over_body(const Layout& coarsest) {
    return reduce_bins("body: fingerprint", body_integrals, over(coarsest),
                       AddFingerprint{coarsest.cut_cells(), coarsest.geometry().domain()});
}

// Level 0, cut as it was when the checkpoint was written. The run may have another `max_level` now.
Layout cut_as_before(const Hierarchy& hierarchy, const std::vector<double>& stored) {
    const Geometry& coarsest = hierarchy.coarsest_geometry();
    std::vector<Geometry> levels{coarsest};
    for (std::size_t n = body_integrals; n + 3 <= stored.size(); n += 3) {
        const auto along = [&](int axis) { return stored[n + axis] == 4 ? 4 : stored[n + axis] == 2 ? 2 : 1; };
        levels.push_back(levels.back().refined({along(0), along(1), along(2)}));
    }
    const Layout layout(hierarchy.runtime(), coarsest);
    layout.set_cut_table(make_cutter(hierarchy.runtime(), Body(shape_of(hierarchy)), levels)->cut(layout));
    return layout;
}

}  // namespace

std::vector<double> fingerprint_of(const Hierarchy& hierarchy) {
    std::vector<double> numbers = integrals_over_body(hierarchy[0].layout);
    for (int level = 1; level <= hierarchy.settings().max_level; ++level) {
        const Index ratio = hierarchy.ratio(level);
        numbers.insert(numbers.end(), {double(ratio.x), double(ratio.y), double(ratio.z)});
    }
    return numbers;
}

void require_same_body(const Hierarchy& hierarchy, const std::vector<double>* stored) {
    const bool has_body = hierarchy.cutter() != nullptr;
    if (stored == nullptr && !has_body) return;
    if (stored == nullptr || !has_body)
        fail("it was made {} a body in the mesh, and this run has {}", has_body ? "without" : "with",
             has_body ? "one" : "none");
    const auto agree = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
    if (std::ssize(*stored) < body_integrals ||
        !std::ranges::equal(std::span(*stored).first(body_integrals),
                            integrals_over_body(cut_as_before(hierarchy, *stored)), agree))
        fail("it was made with another body than this run has; give the same one, in the same place, or start afresh");
}

}  // namespace ashlar::detail::inline bodies
