#pragma once

#include "ashlar/amr/reflux/flux_plan.hpp"
#include "ashlar/mesh/access.hpp"

namespace ashlar::detail::inline amr {

/// Throws unless `field` is cell-centred with as many components as its flux.
void require_conserved(const char* label, const FieldBase& field, int flux_components);

/// Throws if a body cuts the field's cells.
void require_whole_cells(const char* label, const FieldBase& field);

/// Throws if a flux kernel could not read this argument on both sides of a face.
void require_both_sides(const char* label, const Access& access);

/// Throws if the step's new values are there already.
void require_unwritten(const char* label, const FieldBase& field);

/// The faces at which one level's fluxes are added up, and where the totals go.
struct FluxSheets {
    const WorkList* tiles;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;  ///< 1 unless the faces are finer than the totals
};

/// What has crossed the faces between two levels, as each of them computed it; on a uniform mesh, per unit of coarse
/// area. Every value has one writer and the directions are applied in turn, so nothing depends on an order of threads
/// or ranks.
class FluxRegister {
public:
    /// All zero. Collective.
    FluxRegister(const Layout& coarse, const Layout& fine, int components);

    [[nodiscard]] FluxSheets coarse_side() const {
        return {&plan_->coarse_side, plan_->interfaces.data(), coarse_totals_.views, false, 1};
    }
    [[nodiscard]] FluxSheets fine_side() const {
        return {&plan_->fine_side, plan_->interfaces.data(), fine_totals_.views, true, plan_->ratio};
    }

    /// Changes the cells beside the fine level as if they had used the fine fluxes. Collective.
    template <FieldValue T>
    void correct(Field<T>& coarse);

private:
    Layout coarse_;  // the two keep the plan alive
    Layout fine_;
    const FluxPlan* plan_;
    Buffer<double> coarse_totals_;
    Buffer<double> fine_totals_;
};

}  // namespace ashlar::detail::inline amr
