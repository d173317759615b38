#pragma once

#include "ashlar/amr/reflux/flux_plan.hpp"
#include "ashlar/amr/reflux/flux_sheets.hpp"

namespace ashlar::detail::inline amr {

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
