#pragma once

#include <optional>

#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/exchange/crossing_plan.hpp"
#include "ashlar/mesh/exchange/joint_copies.hpp"
#include "ashlar/mesh/exchange/wall_plan.hpp"

namespace ashlar::detail::inline amr {

template <class T>
struct Refinement;
class CutInterpolation;

/// Fills some points of a fine field from the level below. The coarse values around each piece are gathered into a
/// patch on the fine box's rank, so a result depends on those values alone and never on the coarse boxes.
class InterpolationPlan {
public:
    /// Each target's item is a local box of `fine`. It serves fields of reals, or of integers, as `fine` is; with
    /// `own`, those whose interpolator has that reach. Collective.
    InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                      const std::vector<WorkBox>& targets, const Interpolator* own = nullptr);

    /// For the ghosts of `fine` that no box of its level covers. Kept with its layout. Collective.
    static const InterpolationPlan& for_ghosts(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                               const Interpolator* own);

    /// The same for the far side of its CrossingPlan, or null if it has none.
    static const InterpolationPlan* for_far_side(const Layout& coarse, const FieldBase& fine, Interpolation method,
                                                 const Interpolator* own);

    /// With the boundaries and components of `spec`. The views of the fine field take in its ghosts. Collective.
    template <class T>
    void run(const Blend<T>& coarse, const FieldSpec& spec, double time, const Views<T>& fine) const;

    /// The same in two parts. It keeps `owned`, which `coarse` may refer to; the plan and the spec must outlive it.
    template <class T>
    class Run final : public GhostsFromBelow {
    public:
        Run(const InterpolationPlan& plan, const Blend<T>& coarse, const FieldSpec& spec, double time,
            const Views<T>& fine, std::shared_ptr<const CopySource<T>> owned, const InterpolationPlan* far_side)
            : plan_(plan),
              far_side_(far_side),
              coarse_(coarse),
              spec_(spec),
              time_(time),
              fine_(fine),
              owned_(std::move(owned)),
              patches_(plan.runtime_, plan.patches_, fine.components, "coarse patch") {}

        [[nodiscard]] PlannedCopy gather() const override {
            return {&plan_.gather_, CopyPlan::Job<T>{coarse_, patches_.views}};
        }
        void interpolate() const override { plan_.refine(patches_.views, spec_, time_, fine_); }
        void interpolate_far_side(const std::variant<Views<double>, Views<float>, Views<int>>& far) const override {
            far_side_->run(coarse_, spec_, time_, std::get<Views<T>>(far));
        }

    private:
        const InterpolationPlan& plan_;
        const InterpolationPlan* far_side_;
        Blend<T> coarse_;
        const FieldSpec& spec_;
        double time_;
        Views<T> fine_;
        std::shared_ptr<const CopySource<T>> owned_;
        Buffer<T> patches_;
    };

private:
    struct Patches;

    InterpolationPlan(const Layout& coarse, const FieldBase& fine, Interpolation method,
                      const std::vector<WorkBox>& targets, bool is_own, const Patches& patches);
    void split_parents(const std::vector<WorkBox>& targets);
    [[nodiscard]] const PackedWorkList& parents(bool in_lanes) const;
    template <class T>
    void refine(const Views<T>& patches, const FieldSpec& spec, double time, const Views<T>& fine) const;
    template <class T>
    void refine_all(const Refinement<T>& on, const Views<T>& patches, const FieldSpec& spec) const;
    template <class T>
    void refine_cells(const Refinement<T>& on) const;
    template <class T>
    void refine_points(const Refinement<T>& on, const Views<T>& patches) const;

    Runtime runtime_;
    Centring centring_;
    Index ratio_;
    Interpolation method_;
    Index slope_axes_;
    std::optional<PointWeights> weights_;  // for slopes, unless the mesh is uniform
    DeviceArray<WorkBox> targets_;
    Storage patches_;
    DeviceArray<Slot> patch_of_target_;
    CopyPlan gather_;
    WallPlan walls_;
    std::shared_ptr<const CutInterpolation> near_body_;

    // It has those that its kernels run over.
    std::optional<WorkList> parents_for_rule_;  // of a program's interpolator
    std::vector<WorkBox> parent_boxes_;         // of cells; their lists are made on first use
    mutable std::optional<PackedWorkList> parents_;
    mutable std::optional<PackedWorkList> parents_in_lanes_;
    std::optional<PackedWorkList> whole_parents_;  // on the CPU: those whose children need no test, and so vectorise
    std::optional<PackedWorkList> fine_points_;    // of faces, edges, nodes and integers
    std::optional<PackedWorkList> sloped_points_;  // of the patches, for faces and edges
};

/// How many coarse points around a fine point's parent are read.
int reach_of(Interpolation method, const Interpolator* own);

/// Integers are labels rather than amounts, whatever their spec says.
template <class T>
Interpolation interpolation_of(const Field<T>& field) {
    return std::is_floating_point_v<T> ? field.spec().interpolation : Interpolation::constant;
}

}  // namespace ashlar::detail::inline amr
