#include "ashlar/multigrid/from_below.hpp"

#include "ashlar/amr/interpolation_plan.hpp"
#include "ashlar/multigrid/margins.hpp"

namespace ashlar::detail {
namespace {

std::vector<WorkBox> points_of(Targets targets, const FieldBase& fine) {
    const Layout& layout = fine.layout();
    if (targets == Targets::rim && fine.centring() != Centring::cell()) return find_hanging_nodes(layout);
    Sources around;
    std::vector<WorkBox> whole;
    for (int box = 0; box < layout.local_count(); ++box) {
        const Box points = fine.valid_points(box).grown(layout.geometry().active());
        whole.push_back({layout.geometry().within_walls(points, fine.centring()), box});
        if (targets == Targets::rim) around.find(layout, fine.centring(), whole.back());
    }
    return targets == Targets::rim ? around.uncovered : whole;
}

}  // namespace

template <class T>
void take_from_below(Targets targets, const Field<T>& coarse, Field<T>& fine) {
    const CacheKey key{"solver's values from below", {fine.centring().nodal, int(targets)}, &coarse.layout()};
    const auto& plan = fine.layout().template cached<InterpolationPlan>(key, [&] {
        const HostTimer timer(fine.runtime().device(), "plan interpolation");
        return std::make_shared<InterpolationPlan>(coarse.layout(), fine, Interpolation::quadratic,
                                                   points_of(targets, fine));
    });
    // With no boundaries, the coarse values are extrapolated past walls.
    plan.template run<T>({coarse.views(0)}, {.components = fine.components(), .centring = fine.centring()}, 0, fine);
    fine.mark_written();
}

template void take_from_below(Targets, const Field<double>&, Field<double>&);
template void take_from_below(Targets, const Field<float>&, Field<float>&);

}  // namespace ashlar::detail
