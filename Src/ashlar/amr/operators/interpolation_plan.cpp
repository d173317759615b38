#include "ashlar/amr/operators/interpolation_plan.hpp"

#include <algorithm>

#include "ashlar/amr/interpolator.hpp"
#include "ashlar/amr/operators/cut_interpolation.hpp"
#include "ashlar/amr/operators/reconstruction.hpp"
#include "ashlar/amr/operators/shared_limiter.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"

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

// The limiter looks at all components of a cell. That is a long chain for one thread, so on a GPU several share it.
using ComponentLanes = std::conditional_t<gpu_build, EightLanes, OneLane>;

template <class T, class Ratio>
struct RefineCellsTogether {
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = 4};

    Refinement<T> on;
    Ratio ratio;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        ASHLAR_PER_THREAD(item);
        const WorkBox target = on.targets[item];
        return [this, box = target.box, coarse = on.patches[item], fine = on.fine[target.item]](int i, int j, int k) {
            const Parent<T> parent{coarse, {ComponentLanes::point_of(i), j, k}, ratio(), on.slope_axes};
            limit_together(parent, ComponentLanes::of(i), [&](int component, T centre, const Slopes<T>& slopes) {
                write_children(fine, box, parent.cell, ratio, component,
                               [&](Index child) { return centre + slopes.rise(child, ratio()); });
            });
        };
    }
};

// A fine face or edge needs the slopes of several coarse ones, so those are found first, three for each component.
template <class T, bool HasOneComponent>
struct StoreSlopes {
    Views<const T> patches;
    Views<T> slopes;
    Index ratio;
    Index slope_axes;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        return [this, coarse = patches[item], to = slopes[item]](int i, int j, int k) {
            const Parent<T> parent{coarse, {i, j, k}, ratio, slope_axes};
            const auto store = [&](int component, T /*centre*/, const Slopes<T>& found) {
                to(i, j, k, 3 * component) = found.along[0];
                to(i, j, k, 3 * component + 1) = found.along[1];
                to(i, j, k, 3 * component + 2) = found.along[2];
            };
            if constexpr (HasOneComponent) {
                if (!parent.has(0)) return store(0, 0, {});
                const Variation<T> variation(parent, 0);
                store(0, variation.centre, variation.limit(variation.central).slopes);
            } else {
                limit_together(parent, OneLane{}, store);
            }
        };
    }
};

// Where children differ in size, the parent's value lies at their centroid. This moves it to the middle, from which the
// other kernels count. The furthest child is then further away than the limiter assumed, so the slopes give up that
// much.
template <class T>
struct AllowForWeights {
    Views<T> patches;
    Views<T> slopes;
    Index ratio;
    PointWeights weights;

    ASHLAR_INLINE auto bind(int item, int n) const {
        return [this, n, coarse = patches[item], slope = slopes[item]](int i, int j, int k) {
            double shift = 0;
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                if (ratio[axis] == 1 || weights.nodal[axis] != 0) continue;
                double moment = 0;
                double total = 0;
                for (int child = 0; child < ratio[axis]; ++child) {
                    const double weight = weights.along(axis, Index(i, j, k)[axis] * ratio[axis] + child);
                    moment += weight * Slopes<double>::offset_of(child, ratio[axis]);
                    total += weight;
                }
                const double furthest = -Slopes<double>::offset_of(0, ratio[axis]);
                T& own = slope(i, j, k, 3 * n + axis);
                own = T(own * furthest / (furthest + std::abs(moment / total)));
                shift += own * (moment / total);
            }
            coarse(i, j, k, n) -= T(shift);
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
            const auto weighted = [&](Index corner, T mean) {
                const Index at = parent + corner;
                const T rise =
                    on.slope_axes == 0
                        ? 0
                        : Slopes<T>{{slope(at, 3 * n), slope(at, 3 * n + 1), slope(at, 3 * n + 2)}}.rise(child, ratio);
                const Index share = corner * along + (1 - corner) * (ratio - along);
                return ((coarse(at, n) - mean) + rise) * T(share.x * share.y * share.z);
            };
            const T parts = T(ratio.x * ratio.y * ratio.z);
            // A point on a coarse one, or between two, gets the same bits from fewer terms.
            if (last.x + last.y + last.z <= 1) {
                const T mean = (coarse(parent, n) + coarse(parent + last, n)) / 2;
                return mean + (weighted(0, mean) + (last == 0 ? 0 : weighted(last, mean))) / parts;
            }
            const T mean = sum_of_corners([&](Index corner) { return coarse(parent + corner * last, n); }) / 8;
            return mean + sum_of_corners([&](Index corner) {
                              return all_at_most(corner, last) ? weighted(corner, mean) : T(0);
                          }) / parts;
        }
    }

    ASHLAR_INLINE auto bind(int item, int component) const {
        return [this, coarse = on.patches[item], slope = slopes[item], fine = on.fine[on.targets[item].item],
                component](int i, int j, int k) {
            const auto below = [](int index, int by) { return by <= 2 ? index >> (by - 1) : floor_divide(index, by); };
            const Index parent(below(i, ratio.x), below(j, ratio.y), below(k, ratio.z));
            fine(i, j, k, component) = value_of(coarse, slope, parent, Index(i, j, k) - parent * ratio, component);
        };
    }
};

Index slope_axes_of(const Layout& coarse, const FieldBase& fine, Interpolation method, const Interpolator* own) {
    const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
    return reach_of(method, own) *
           (own != nullptr ? fine.geometry().active() : lesser(ratio - 1, 1 - fine.centring().nodal));
}

}  // namespace

Interpolator::Interpolator(int reach) : reach_(reach) {
    if (reach < 0 || reach > 16) fail("an interpolator has a reach of {}; it may be 0 to 16", reach);
}

int reach_of(Interpolation method, const Interpolator* own) {
    if (own != nullptr) return own->reach();
    return method == Interpolation::constant ? 0 : method == Interpolation::quartic ? 2 : 1;
}

// The coarse points that the targets need. The many targets around a small box share one patch, which is no larger than
// theirs together, and far quicker to plan.
struct InterpolationPlan::Patches {
    Index slope_axes;
    std::vector<Box> needed;  // by each target
    std::vector<Box> boxes;
    std::vector<int> of_target;

    Patches(const Layout& coarse, const FieldBase& fine, const std::vector<WorkBox>& targets, Index axes,
            bool may_share)
        : slope_axes(axes) {
        const Index ratio = ratio_between(coarse.geometry(), fine.geometry());
        needed.reserve(targets.size());
        // A fine point between two nodal coarse points needs the upper one too.
        for (const WorkBox& target : targets)
            needed.push_back(
                Box{target.box.lo, target.box.hi + fine.centring().nodal * (ratio - 1)}.coarsened(ratio).grown(axes));

        for (std::size_t first = 0, end = 0; first < targets.size(); first = end) {
            Box all = needed[first];
            std::int64_t apart = 0;
            for (; end < targets.size() && targets[end].item == targets[first].item; ++end) {
                all = hull(all, needed[end]);
                apart += needed[end].size();
            }
            const bool is_shared = may_share && all.size() <= apart;
            for (std::size_t n = first; n < end; ++n) {
                if (n == first || !is_shared) boxes.push_back(is_shared ? all : needed[n]);
                of_target.push_back(int(boxes.size()) - 1);
            }
        }
    }

    [[nodiscard]] std::vector<Slot> slots_in(const Storage& storage) const {
        std::vector<Slot> slots;
        slots.reserve(of_target.size());
        for (const int patch : of_target) slots.push_back(storage.slots()[patch]);
        return slots;
    }

    [[nodiscard]] std::vector<Transfer> sources(const Layout& coarse, const FieldBase& fine) const {
        std::vector<WorkBox> wanted;
        wanted.reserve(boxes.size());
        for (const Box& box : boxes) wanted.push_back({box, int(wanted.size())});
        Sources found = Sources::of(coarse, fine.centring(), wanted);
        fine.runtime().ranks().together([&] {
            for (const auto& [gap, patch] : found.uncovered) {
                const auto users = std::ranges::equal_range(of_target, patch);
                for (auto user = users.begin(); user != users.end(); ++user)
                    if (const Box lacking = gap & needed[user - of_target.begin()]; !lacking.empty())
                        fail(
                            "field '{}' cannot be interpolated: the coarser level lacks {}; it has more ghosts than "
                            "the levels are nested for",
                            fine.name(), to_string(lacking));
            }
        });
        return std::move(found.transfers);
    }
};

// A program's rule may be given a copy that ends where its patch does, so it keeps a patch for each target.
InterpolationPlan::InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                     const std::vector<WorkBox>& targets, const Interpolator* own)
    : InterpolationPlan(coarse, fine, method, targets, own != nullptr,
                        Patches(coarse, fine, targets, slope_axes_of(coarse, fine, method, own), own == nullptr)) {}

InterpolationPlan::InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                     const std::vector<WorkBox>& targets, bool is_own, const Patches& patches)
    : runtime_(fine.runtime()),
      centring_(fine.centring()),
      ratio_(ratio_between(coarse.geometry(), fine.geometry())),
      method_(method),
      slope_axes_(patches.slope_axes),
      targets_(runtime_, targets),
      patches_(runtime_, patches.boxes, fine.geometry().active()),
      patch_of_target_(runtime_, patches.slots_in(patches_)),
      gather_(coarse, patches.sources(coarse, fine)),
      walls_(runtime_, coarse.geometry(), centring_, patches_) {
    if (!is_own && method == Interpolation::limited_linear && !fine.geometry().is_uniform())
        weights_ = PointWeights::of(fine);
    if (fine.layout().has_body() && centring_ == Centring::cell() && fine.type() != ValueType::int32 &&
        (is_own || method != Interpolation::constant))
        near_body_ = std::make_shared<CutInterpolation>(fine, ratio_, targets);
    const bool goes_by_point = !is_own && method != Interpolation::quartic &&
                               (centring_ != Centring::cell() || fine.type() == ValueType::int32 || weights_);
    std::vector<WorkBox> work;
    work.reserve(targets.size());
    for (const WorkBox& target : targets) work.push_back({target.box, int(work.size())});
    if (goes_by_point) {
        fine_points_.emplace(runtime_, work);
        if (slope_axes_ == 0) return;
        work.clear();
        for (const Slot& slot : patches_.slots()) work.push_back({slot.box.grown(-slope_axes_), int(work.size())});
        sloped_points_.emplace(runtime_, work);
    } else if (gpu_build || is_own || method == Interpolation::quartic || ratio_ != 2) {
        for (WorkBox& part : work) part.box = part.box.coarsened(ratio_);
        if (is_own)
            parents_for_rule_.emplace(runtime_, work);
        else
            parent_boxes_ = std::move(work);
    } else {
        split_parents(work);
    }
}

void InterpolationPlan::split_parents(const std::vector<WorkBox>& targets) {
    std::vector<WorkBox> whole;
    std::vector<WorkBox> clipped;
    std::vector<Box> border;
    whole.reserve(targets.size());
    for (const auto& [box, item] : targets) {
        const Box inner = box.grown(1 - ratio_).coarsened(ratio_);
        border.assign(1, box.coarsened(ratio_));
        if (!inner.empty()) subtract(border, inner);
        whole.push_back({inner, item});
        for (const Box& piece : border) clipped.push_back({piece, item});
    }
    whole_parents_.emplace(runtime_, whole);
    parent_boxes_ = std::move(clipped);
}

const PackedWorkList& InterpolationPlan::parents(bool in_lanes) const {
    std::optional<PackedWorkList>& kept = in_lanes && gpu_build ? parents_in_lanes_ : parents_;
    if (kept) return *kept;
    std::vector<WorkBox> work = parent_boxes_;
    for (WorkBox& part : work) part.box = in_lanes ? ComponentLanes::widened(part.box) : part.box;
    return kept.emplace(runtime_, work);
}

const InterpolationPlan& InterpolationPlan::for_ghosts(const Layout& coarse, const FieldBase& fine,
                                                       Interpolation method, const Interpolator* own) {
    const std::vector<WorkBox>& uncovered = ghost_plan(fine).uncovered;
    struct Key : CacheKey<InterpolationPlan, Centring, Index, Interpolation, int, bool> {};
    return fine.layout().cached<Key>(
        {fine.centring(), fine.ghosts(), method, own != nullptr ? own->reach() : -1, fine.type() == ValueType::int32},
        coarse, [&] {
            const HostTimer timer(fine.runtime().device(), "plan interpolation");
            return InterpolationPlan(coarse, fine, method, uncovered, own);
        });
}

const InterpolationPlan* InterpolationPlan::for_far_side(const Layout& coarse, const FieldBase& fine,
                                                         Interpolation method, const Interpolator* own) {
    const CrossingPlan* across = CrossingPlan::of(fine);
    if (across == nullptr) return nullptr;
    struct Key : CacheKey<InterpolationPlan, Centring, Index, Interpolation, int, bool> {};
    return &fine.layout().cached<Key>(
        {fine.centring(), fine.ghosts(), method, own != nullptr ? own->reach() : -1, fine.type() == ValueType::int32},
        coarse, [&] { return InterpolationPlan(coarse, fine, method, across->uncovered(), own); });
}

template <class T>
void InterpolationPlan::run(const Blend<T>& coarse, const FieldSpec& spec, double time, const Views<T>& fine) const {
    const LaunchBatch batch(runtime_.device());
    const Buffer<T> patches(runtime_, patches_, fine.components, "coarse patch");
    gather_.run("gather coarse values", coarse, patches.views);
    refine(patches.views, spec, time, fine);
}

template <class T>
void InterpolationPlan::refine(const Views<T>& patches, const FieldSpec& spec, double time,
                               const Views<T>& fine) const {
    walls_.run(spec, time, patches, nullptr,
               method_ >= Interpolation::quadratic ? Boundary::Kind::linear : Boundary::Kind::constant);

    Refinement<T> on{targets_.data(), patches.read_only(), fine, slope_axes_};
    on.patches.slots = patch_of_target_.data();
    if (!near_body_) return refine_all(on, patches, spec);
    if constexpr (std::is_floating_point_v<T>) {
        // Allowing for the weights of whole cells changes the patches, and cut cells need them as they were.
        std::optional<Buffer<T>> kept;
        if (weights_) {
            std::vector<WorkBox> all;
            for (const Slot& slot : patches_.slots()) all.push_back({slot.box, int(all.size())});
            kept.emplace(runtime_, patches_, fine.components, "coarse patch");
            copy_points("interpolate", WorkList(runtime_, all), patches.read_only(), kept->views,
                        {.count = fine.components});
        }
        refine_all(on, patches, spec);
        if (kept) on.patches = kept->views.read_only();
        on.patches.slots = patch_of_target_.data();
        near_body_->run(on, parents_for_rule_ || method_ < Interpolation::quadratic);
    }
}

template <class T>
void InterpolationPlan::refine_all(const Refinement<T>& on, const Views<T>& patches, const FieldSpec& spec) const {
    if (fine_points_) return refine_points(on, patches);
    if (!parents_for_rule_) return refine_cells(on);
    if (!spec.interpolator->run(*parents_for_rule_, on, ratio_))
        fail(
            "the interpolator of field '{}' is for another type of value; name the field's type, as in "
            "interpolator<float>(...)",
            spec.name);
}

template <class T>
void InterpolationPlan::refine_points(const Refinement<T>& on, [[maybe_unused]] const Views<T>& patches) const {
    std::optional<Buffer<T>> stored;
    Views<const T> slopes = on.patches;
    if constexpr (std::is_floating_point_v<T>) {
        if (sloped_points_) {
            stored.emplace(runtime_, patches_, 3 * on.fine.components, "coarse slopes");
            if (on.fine.components == 1)
                launch(
                    "interpolate", *sloped_points_, 1,
                    StoreSlopes<T, std::is_same_v<T, double>>{patches.read_only(), stored->views, ratio_, slope_axes_});
            else
                launch("interpolate", *sloped_points_, 1,
                       StoreSlopes<T, false>{patches.read_only(), stored->views, ratio_, slope_axes_});
            if (weights_)
                launch("interpolate", *sloped_points_, on.fine.components,
                       AllowForWeights<T>{patches, stored->views, ratio_, *weights_});
            slopes = stored->views.read_only();
            slopes.slots = patch_of_target_.data();
        }
    }
    launch("interpolate", *fine_points_, on.fine.components, RefinePoints<T>{on, slopes, ratio_, centring_.nodal});
}

template <class T>
void InterpolationPlan::refine_cells([[maybe_unused]] const Refinement<T>& on) const {
    if constexpr (std::is_floating_point_v<T>) {
        const int components = on.fine.components;
        const auto run_with = [&]<class Profile>(std::type_identity<Profile>) {
            if constexpr (!gpu_build)
                if (whole_parents_)
                    launch("interpolate", *whole_parents_, components,
                           RefineCells<T, Profile, RatioTwo, Unclipped>{on, {}});
            with_ratio(ratio_, [&]<class Ratio>(Ratio ratio) {
                launch("interpolate", parents(false), components, RefineCells<T, Profile, Ratio, Box>{on, ratio});
            });
        };
        if (method_ == Interpolation::quartic)
            return launch("interpolate", parents(false), components, RefineByChild<T, Quartic<T>>{on, ratio_, {}});
        if (method_ == Interpolation::quadratic) return run_with(std::type_identity<QuadraticReconstruction<T>>());
        if (components == 1) return run_with(std::type_identity<LinearReconstruction<T>>());
        with_ratio(ratio_, [&]<class Ratio>(Ratio ratio) {
            if (whole_parents_) launch("interpolate", *whole_parents_, 1, RefineCellsTogether<T, Ratio>{on, ratio});
            launch("interpolate", parents(true), 1, RefineCellsTogether<T, Ratio>{on, ratio});
        });
    }
}

#define ASHLAR_INSTANTIATE(T)                                                                               \
    template void InterpolationPlan::run(const Blend<T>&, const FieldSpec&, double, const Views<T>&) const; \
    template void InterpolationPlan::refine(const Views<T>&, const FieldSpec&, double, const Views<T>&) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline amr
