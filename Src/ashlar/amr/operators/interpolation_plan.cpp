#include "ashlar/amr/operators/interpolation_plan.hpp"

#include "ashlar/amr/interpolator.hpp"
#include "ashlar/amr/operators/reconstruction.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"

namespace ashlar::detail::inline amr {
namespace {

struct Unclipped {
    ASHLAR_INLINE explicit Unclipped(const Box& /*target*/) {}
    ASHLAR_INLINE static bool contains(Index /*child*/) { return true; }
};

template <class T, class Profile, class Ratio, class Target>
struct RefineCells {
    Refinement<T> on;
    Ratio ratio;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const WorkBox target = on.targets[item];
        return [this, box = Target(target.box), coarse = on.patches[item], fine = on.fine[target.item], component](
                   int i, int j, int k) {
            const Profile profile({coarse, {i, j, k}, ratio(), on.slope_axes}, component);
            write_children(fine, box, {i, j, k}, ratio, component,
                           [&](Index child) { return profile.at(child, ratio()); });
        };
    }
};

// The limiter looks at all components of a cell, so one thread takes them all.
template <class T, class Ratio>
struct RefineCellsTogether {
    Refinement<T> on;
    Ratio ratio;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        ASHLAR_PER_THREAD(item);
        const WorkBox target = on.targets[item];
        return [this, box = target.box, coarse = on.patches[item], fine = on.fine[target.item]](int i, int j, int k) {
            const Parent<T> parent{coarse, {i, j, k}, ratio(), on.slope_axes};
            limit_together(parent, [&](int component, T centre, const Slopes<T>& slopes) {
                write_children(fine, box, parent.cell, ratio, component,
                               [&](Index child) { return centre + slopes.rise(child, ratio()); });
            });
        };
    }
};

// A fine face or edge needs the slopes of several coarse ones, so those are found first, three for each component.
template <class T>
struct StoreSlopes {
    Views<const T> patches;
    Views<T> slopes;
    Index ratio;
    Index slope_axes;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        return [this, coarse = patches[item], to = slopes[item]](int i, int j, int k) {
            const Parent<T> parent{coarse, {i, j, k}, ratio, slope_axes};
            limit_together(parent, [&](int component, T /*centre*/, const Slopes<T>& found) {
                to(i, j, k, 3 * component) = found.along[0];
                to(i, j, k, 3 * component + 1) = found.along[1];
                to(i, j, k, 3 * component + 2) = found.along[2];
            });
        };
    }
};

// Linear between the coarse points along nodal axes, and as for cells along the others. An integer is the largest of
// those coarse points.
template <class T>
struct RefinePoints {
    Refinement<T> on;
    Views<const T> slopes;  // not read if there are no slope axes
    Index ratio;
    Index nodal;

    ASHLAR_INLINE T value_of(const View<const T>& coarse, const View<const T>& slope, Index parent, Index child,
                             int n) const {
        const Index along = child * nodal;
        const Index last = lesser(along, 1);
        if constexpr (std::is_integral_v<T>) {
            return largest_over(last + 1, [&](Index corner) { return coarse(parent + corner, n); });
        } else {
            // Only differences from the mean are weighted, so that a constant comes out exactly.
            const T mean = sum_of_corners([&](Index corner) { return coarse(parent + corner * last, n); }) / 8;
            const T change = sum_of_corners([&](Index corner) {
                if (!all_at_most(corner, last)) return T(0);
                const Index at = parent + corner;
                const T rise =
                    on.slope_axes == 0
                        ? 0
                        : Slopes<T>{{slope(at, 3 * n), slope(at, 3 * n + 1), slope(at, 3 * n + 2)}}.rise(child, ratio);
                const Index share = corner * along + (1 - corner) * (ratio - along);
                return ((coarse(at, n) - mean) + rise) * T(share.x * share.y * share.z);
            });
            return mean + change / T(ratio.x * ratio.y * ratio.z);
        }
    }

    ASHLAR_INLINE auto bind(int item, int component) const {
        const WorkBox target = on.targets[item];
        return [this, box = target.box, coarse = on.patches[item], slope = slopes[item], fine = on.fine[target.item],
                component](int i, int j, int k) {
            write_children(fine, box, {i, j, k}, AnyRatio{ratio}, component,
                           [&](Index child) { return value_of(coarse, slope, {i, j, k}, child, component); });
        };
    }
};

std::vector<Box> patches_under(const std::vector<WorkBox>& targets, Index nodal, Index ratio, Index slope_axes) {
    std::vector<Box> patches;
    patches.reserve(targets.size());
    // A fine point between two nodal coarse points needs the upper one too.
    for (const WorkBox& target : targets)
        patches.push_back(Box{target.box.lo, target.box.hi + nodal * (ratio - 1)}.coarsened(ratio).grown(slope_axes));
    return patches;
}

std::vector<Transfer> sources_of(const Storage& patches, const Layout& coarse, const FieldBase& fine) {
    Sources sources;
    for (int patch = 0; const Slot& slot : patches.slots()) sources.find(coarse, fine.centring(), {slot.box, patch++});
    fine.runtime().ranks().together([&] {
        if (sources.uncovered.empty()) return;
        fail(
            "field '{}' cannot be interpolated: the coarser level lacks {}; it has more ghosts than the levels are "
            "nested for",
            fine.name(), to_string(sources.uncovered.front().box));
    });
    return std::move(sources.transfers);
}

}  // namespace

Interpolator::Interpolator(int reach) : reach_(reach) {
    if (reach < 0 || reach > 16) fail("an interpolator has a reach of {}; it may be 0 to 16", reach);
}

int reach_of(Interpolation method, const Interpolator* own) {
    if (own != nullptr) return own->reach();
    return method == Interpolation::constant ? 0 : method == Interpolation::quartic ? 2 : 1;
}

InterpolationPlan::InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                     const std::vector<WorkBox>& targets, const Interpolator* own)
    : ratio_(ratio_between(coarse.geometry(), fine.geometry())),
      method_(method),
      is_own_(own != nullptr),
      slope_axes_(reach_of(method, own) *
                  (is_own_ ? fine.geometry().active() : lesser(ratio_ - 1, 1 - fine.centring().nodal))),
      targets_(fine.runtime(), targets),
      patches_(fine.runtime(), patches_under(targets, fine.centring().nodal, ratio_, slope_axes_),
               fine.geometry().active()),
      gather_(coarse, sources_of(patches_, coarse, fine)),
      walls_(fine.runtime(), coarse.geometry(), fine.centring(), patches_),
      parents_(parents_of(fine.runtime(), targets, ratio_)) {
    if (is_own_ || method == Interpolation::quartic || fine.centring() == Centring::cell() || slope_axes_ == 0) return;
    std::vector<WorkBox> sloped;
    sloped.reserve(targets.size());
    for (int item = 0; const Slot& slot : patches_.slots()) sloped.push_back({slot.box.grown(-slope_axes_), item++});
    sloped_points_.emplace(fine.runtime(), sloped);
}

const InterpolationPlan& InterpolationPlan::for_ghosts(const Layout& coarse, const FieldBase& fine,
                                                       Interpolation method, const Interpolator* own) {
    const std::vector<WorkBox>& uncovered = ghost_plan(fine).uncovered;
    struct Key : CacheKey<InterpolationPlan, Centring, Index, Interpolation, int> {};
    return fine.layout().cached<Key>({fine.centring(), fine.ghosts(), method, own != nullptr ? own->reach() : -1},
                                     coarse, [&] {
                                         const HostTimer timer(fine.runtime().device(), "plan interpolation");
                                         return InterpolationPlan(coarse, fine, method, uncovered, own);
                                     });
}

InterpolationPlan::Parents InterpolationPlan::parents_of(const Runtime& runtime, const std::vector<WorkBox>& targets,
                                                         Index ratio) {
    std::vector<WorkBox> whole;
    std::vector<WorkBox> clipped;
    std::vector<Box> rim;
    whole.reserve(targets.size());
    for (int item = 0; const WorkBox& target : targets) {
        const Box inner = target.box.grown(1 - ratio).coarsened(ratio);
        rim.assign(1, target.box.coarsened(ratio));
        if (!inner.empty()) subtract(rim, inner);
        whole.push_back({inner, item});
        for (const Box& piece : rim) clipped.push_back({piece, item});
        ++item;
    }
    return {WorkList(runtime, whole), WorkList(runtime, clipped)};
}

template <class T>
void InterpolationPlan::run(const Blend<T>& coarse, const FieldSpec& spec, double time, Field<T>& fine) const {
    const Buffer<T> patches(fine.runtime(), patches_, fine.components(), "coarse patch");
    gather_.run("gather coarse values", coarse, patches.views);
    walls_.run(spec, time, patches.views, nullptr,
               method_ >= Interpolation::quadratic ? Boundary::Kind::linear : Boundary::Kind::constant);

    const Refinement<T> on{targets_.data(), patches.views.read_only(), fine.views(fine.ghosts()), slope_axes_};
    std::optional<Buffer<T>> slopes;
    if constexpr (std::is_floating_point_v<T>) {
        if (sloped_points_) {
            slopes.emplace(fine.runtime(), patches_, 3 * fine.components(), "coarse slopes");
            launch("interpolate", *sloped_points_, 1, StoreSlopes<T>{on.patches, slopes->views, ratio_, slope_axes_});
        }
    }
    for (const bool whole : {true, false})
        refine(whole, on, slopes ? slopes->views.read_only() : on.patches, spec, fine.centring());
}

template <class T>
void InterpolationPlan::refine(bool whole, const Refinement<T>& on, const Views<const T>& slopes, const FieldSpec& spec,
                               Centring centring) const {
    const WorkList& parents = whole ? parents_.whole : parents_.clipped;
    const auto run_with = [&](const auto& body) { launch("interpolate", parents, on.fine.components, body); };
    if (is_own_) {
        if (!spec.interpolator->run(parents, on, ratio_))
            fail(
                "the interpolator of field '{}' is for another type of value; name the field's type, as in "
                "interpolator<float>(...)",
                spec.name);
        return;
    }
    if constexpr (std::is_floating_point_v<T>) {
        const auto run_on_cells = [&]<class Profile>(std::type_identity<Profile>) {
            if (whole && ratio_ == 2) return run_with(RefineCells<T, Profile, RatioTwo, Unclipped>{on, {}});
            with_ratio(ratio_,
                       [&]<class Ratio>(Ratio ratio) { run_with(RefineCells<T, Profile, Ratio, Box>{on, ratio}); });
        };
        if (method_ == Interpolation::quartic) return run_with(RefineByChild<T, Quartic<T>>{on, ratio_, {}});
        if (centring == Centring::cell() && method_ == Interpolation::quadratic)
            return run_on_cells(std::type_identity<QuadraticReconstruction<T>>());
        if (centring == Centring::cell() && on.fine.components == 1)
            return run_on_cells(std::type_identity<LinearReconstruction<T>>());
        if (centring == Centring::cell())
            return with_ratio(ratio_, [&]<class Ratio>(Ratio ratio) {
                launch("interpolate", parents, 1, RefineCellsTogether<T, Ratio>{on, ratio});
            });
    }
    run_with(RefinePoints<T>{on, slopes, ratio_, centring.nodal});
}

#define ASHLAR_INSTANTIATE(T) \
    template void InterpolationPlan::run(const Blend<T>&, const FieldSpec&, double, Field<T>&) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline amr
