#include "ashlar/amr/amr_field.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/balance/tile_costs.hpp"
#include "ashlar/amr/operators/interpolation_plan.hpp"
#include "ashlar/amr/reflux/cut_correction.hpp"
#include "ashlar/amr/reflux/flux_register.hpp"
#include "ashlar/amr/reflux/outflow_tally.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_plan.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/kernel/poison.hpp"
#include "ashlar/mesh/layout/field_snapshot.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar {
namespace {

void require_stands_for(const FieldBase& values, const FieldBase& model, int level) {
    if (values.layout() != model.layout() || values.centring() != model.centring() ||
        values.components() != model.components())
        detail::fail("field '{}' cannot stand for '{}' on level {}: they differ in layout, centring or components",
                     values.name(), model.name(), level);
}

template <FieldValue T>
detail::FieldAccess<const T> filling(const AmrField<T>& field, int level, Field<T>& values, double time, Reach reach) {
    detail::FieldAccess<const T> access = reads(values, reach);
    access.fill = std::make_shared<detail::GhostFill>(field.plan_fill(level, values, time));
    return access;
}

}  // namespace

template <FieldValue T>
struct AmrField<T>::LevelState {
    Field<T> current;
    std::optional<Field<T>> old{};                 // once the level has begun a step on these boxes
    std::optional<detail::FluxRegister> fluxes{};  // between this level and the one above
    bool is_mismatch_taken = false;
    DenseOutput dense_output{};
    std::uint64_t dense_revision = 0;  // of the values that it ends with
    bool began_with_dense_output = false;
};

template <FieldValue T>
AmrField<T>::AmrField(const Hierarchy& hierarchy, FieldSpec spec) : Follower(hierarchy), spec_(std::move(spec)) {
    spec_.validate();
    detail::require_boundaries(spec_, hierarchy.coarsest_geometry(), spec_.ghosts);
    if (spec_.interpolation >= Interpolation::quadratic && hierarchy.settings().max_level > 0)
        hierarchy.coarsest_geometry().require_uniform(
            fmt::format("the quadratic or quartic interpolation of field '{}'", spec_.name));
}

template <FieldValue T>
AmrField<T>::~AmrField() = default;

// Levels nest widely enough for an interpolation that reaches one cell.
template <FieldValue T>
Index AmrField<T>::ghosts() const {
    const int reach = detail::reach_of(spec_.interpolation, spec_.interpolator.get());
    return spec_.ghosts + greater(reach - 1, 0) * hierarchy().settings().largest_ratio(hierarchy().coarsest_geometry());
}

// Widening the ghosts to whole coarse cells needs no more of the level below.
template <FieldValue T>
FieldSpec AmrField<T>::spec_on(int level) const {
    FieldSpec spec = spec_;
    if (part_.vector != nullptr && level > 0)
        spec.ghosts = ceil_divide(spec.ghosts, hierarchy().ratio(level)) * hierarchy().ratio(level);
    return spec;
}

template <FieldValue T>
const std::vector<double>& AmrField<T>::track_outflow() {
    if (outflow_ == nullptr)
        outflow_ = std::make_shared<detail::OutflowTally>(
            Hierarchy(hierarchy()).declare_value(spec_.name + ".outflow", std::vector<double>(spec_.components)));
    return outflow_->totals();
}

template <FieldValue T>
typename AmrField<T>::LevelState& AmrField<T>::state(int level) const {
    return *levels_.at(hierarchy()[level].number);
}

template <FieldValue T>
Field<T>& AmrField<T>::operator[](int level) {
    return state(level).current;
}

template <FieldValue T>
const Field<T>& AmrField<T>::operator[](int level) const {
    return state(level).current;
}

template <FieldValue T>
const Field<T>& AmrField<T>::old(int level) const {
    const LevelState& values = state(level);
    if (!spec_.evolves) return values.current;
    if (!values.old)
        detail::fail("field '{}' has no old values on level {} until a step begins there", spec_.name, level);
    return *values.old;
}

template <FieldValue T>
detail::Blend<T> AmrField<T>::at_time(int level, double time) const {
    const Level& clock = hierarchy()[level];
    const auto views = [](const Field<T>& field) {
        field.require_values("interpolation to a finer level");
        return field.views(0);
    };
    // A time that was computed in another way may miss the end of the step by a few units in the last place.
    const double slack =
        8 * std::numeric_limits<double>::epsilon() * std::max(std::abs(clock.old_time), std::abs(clock.time));
    if (!spec_.evolves || (time >= clock.time && time <= clock.time + slack)) return {views((*this)[level])};
    if (!(time >= clock.old_time - slack && time < clock.time))
        detail::fail(
            "field '{}' is needed on level {} at time {}, but is known there only from {} to {}; step a level "
            "before the finer ones",
            spec_.name, level, time, clock.old_time, clock.time);
    if (time <= clock.old_time) return {views(state(level).old ? old(level) : (*this)[level])};
    return {views(old(level)), views((*this)[level]), (time - clock.old_time) / clock.dt()};
}

template <FieldValue T>
void AmrField<T>::fill_ghosts() {
    for (const Level& level : hierarchy().levels()) fill_ghosts(level);
}

template <FieldValue T>
void AmrField<T>::fill_ghosts(int level) {
    const double time = (*this)[level].time();
    if (part_.vector != nullptr && level > 0) {
        const auto& components = *static_cast<const std::array<AmrField*, 3>*>(part_.vector);
        const auto is_ready = [&](const AmrField* field) {
            const auto is_written = [](const Field<T>& own) {
                return own.layout().local_count() == 0 || own.has_values();
            };
            return is_written((*field)[level]) && is_written((*field)[level - 1]) && (*field)[level].time() == time;
        };
        // Until the others are written, this one is filled alone.
        if (hierarchy().runtime().ranks().min(int{std::ranges::all_of(components, is_ready)}) == 1) {
            std::vector<detail::GhostFill> fills;
            fills.reserve(3);
            for (AmrField* field : components) fills.push_back(field->plan_fill(level, (*field)[level], time));
            return detail::fill_together(fills);
        }
    }
    fill_ghosts(level, (*this)[level], time);
}

template <FieldValue T>
void AmrField<T>::fill_ghosts(int level, Field<T>& values, double time) const {
    detail::fill_together({plan_fill(level, values, time)});
}

template <FieldValue T>
void AmrField<T>::fill_ghosts(int level, Field<T>& values, double time, const Field<T>& below) const {
    require_stands_for(below, (*this)[level - 1], level - 1);
    below.require_values("interpolation to a finer level");
    detail::fill_together({plan_fill(level, values, time, [&] { return detail::Blend<T>{below.views(0)}; }, nullptr)});
}

template <FieldValue T>
detail::GhostFill AmrField<T>::plan_fill(int level, Field<T>& values, double time,
                                         std::shared_ptr<const detail::CopySource<T>> below) const {
    return plan_fill(
        level, values, time,
        [&] { return below ? detail::Blend<T>{.computed = below.get()} : at_time(level - 1, time); }, below);
}

template <FieldValue T>
detail::GhostFill AmrField<T>::plan_fill(int level, Field<T>& values, double time,
                                         const std::function<detail::Blend<T>()>& below,
                                         std::shared_ptr<const detail::CopySource<T>> owned) const {
    const Field<T>& model = (*this)[level];
    require_stands_for(values, model, level);
    detail::GhostFill fill{.values = &values, .spec = &model.spec(), .time = time, .is_within_level = true};
    if (level == 0 || values.ghosts() == 0) return fill;
    fill.part = part_;
    fill.part.ratio = hierarchy().ratio(level);
    const auto& plan = detail::InterpolationPlan::for_ghosts(hierarchy()[level - 1].layout, values,
                                                             detail::interpolation_of(model), spec_.interpolator.get());
    fill.from_below = std::make_shared<detail::InterpolationPlan::Run<T>>(
        plan, below(), model.spec(), time, values.views_to_fill(), std::move(owned),
        detail::InterpolationPlan::for_far_side(hierarchy()[level - 1].layout, values, detail::interpolation_of(model),
                                                spec_.interpolator.get()));
    return fill;
}

template <FieldValue T>
void AmrField<T>::add_ghost_fills(const Level& level, bool for_step, std::vector<detail::GhostFill>& fills) {
    if (for_step) require_corrected(level);
    if (for_step && !spec_.prefilled) return;
    std::shared_ptr<const detail::CopySource<T>> dense;
    if (for_step && level > 0 && level.time > hierarchy()[level - 1].old_time &&
        level.time < hierarchy()[level - 1].time) {
        // A rank without boxes may have missed a write.
        const LevelState& below = state(level - 1);
        if (below.dense_output &&
            hierarchy().runtime().ranks().min(int{below.current.revision() == below.dense_revision}) == 1)
            dense = below.dense_output(level.time);
    }
    if (for_step) state(level).began_with_dense_output = dense != nullptr;
    fills.push_back(plan_fill(level, (*this)[level], level.time, dense));
}

template <FieldValue T>
void AmrField<T>::set_dense_output(int level, DenseOutput dense) {
    state(level).dense_output = std::move(dense);
    state(level).dense_revision = (*this)[level].revision();
}

template <FieldValue T>
bool AmrField<T>::began_with_dense_output(int level) const {
    return state(level).began_with_dense_output;
}

template <FieldValue T>
void AmrField<T>::add_costs(const Level& level, const Tiling& tiling, std::vector<TileCost>& costs) const {
    if (spec_.is_cost) detail::add_field_costs((*this)[level], tiling, costs);
}

template <FieldValue T>
detail::FluxRegister* AmrField<T>::flux_register(int coarse) {
    LevelState& values = state(coarse);
    if (values.is_mismatch_taken) return nullptr;
    if (!values.fluxes)
        values.fluxes.emplace(hierarchy()[coarse].layout, hierarchy()[coarse + 1].layout, spec_.components);
    return &*values.fluxes;
}

template <FieldValue T>
Field<double> AmrField<T>::flux_mismatch(int coarse) {
    hierarchy()[coarse + 1].layout.require_no_body("a program's own flux correction");
    if (!std::is_floating_point_v<T> || (*this)[coarse].centring() != Centring::cell())
        detail::fail("field '{}' is not of reals on cells, so it has no fluxes", spec_.name);
    Field<double> mismatch(hierarchy()[coarse].layout, {.name = spec_.name, .components = spec_.components});
    if (state(coarse).fluxes) state(coarse).fluxes->correct(mismatch);
    return mismatch;
}

template <FieldValue T>
Field<double> AmrField<T>::take_flux_mismatch(int coarse) {
    Field<double> mismatch = flux_mismatch(coarse);
    state(coarse).fluxes.reset();
    state(coarse).is_mismatch_taken = true;
    return mismatch;
}

template <FieldValue T>
const Field<T>& AmrField<T>::values_beside(const FieldBase& filled) const {
    const int level = filled.layout().level();
    LevelState& values = state(level);
    const auto is_unwritten = [&] {
        return filled.runtime().ranks().max(int{filled.layout().local_count() > 0 && !values.current.has_values()}) > 0;
    };
    const bool is_old = values.old && (filled.time_level() == detail::TimeLevel::step_start || is_unwritten());
    Field<T>& chosen = is_old ? *values.old : values.current;
    if (detail::has_stale_ghosts(chosen)) fill_ghosts(level, chosen, chosen.time());
    return chosen;
}

template <FieldValue T>
void AmrField<T>::compute_new_cells(ComputeFunction compute) {
    if (hierarchy().level_count() > 0)
        detail::fail("field '{}' must be told how to compute its cells before its hierarchy is built", spec_.name);
    compute_ = std::move(compute);
}

template <FieldValue T>
Field<T> AmrField<T>::fresh_values(const Level& level) const {
    Field<T> values(level.layout, spec_on(level));
    if (compute_) compute_(level, values);
    return values;
}

template <FieldValue T>
std::vector<SavedField> AmrField<T>::saved_fields() {
    SavedField field(spec_, [this](int level) -> Field<T>& { return (*this)[level]; });
    field.fill_ghosts = [this](int level) { fill_ghosts(level); };
    field.make_up = [this] {
        for (const Level& level : hierarchy().levels()) finish_level(level);
    };
    return {field};
}

template <FieldValue T>
void AmrField<T>::require_corrected(int coarse) const {
    if (levels_[coarse]->fluxes)
        detail::fail(
            "field '{}' has fluxes on level {} that are not yet corrected; call synchronise({}) before that "
            "level steps again or the next is regridded",
            spec_.name, coarse, coarse);
}

template <FieldValue T>
void AmrField<T>::install(const Level& level, Field<T> values) {
    levels_.resize(std::max<std::size_t>(levels_.size(), level.number + 1));
    levels_[level] = std::make_shared<LevelState>(LevelState{std::move(values)});
}

template <FieldValue T>
void AmrField<T>::make_level(const Level& level) {
    install(level, Field<T>(level.layout, spec_on(level)));
}

template <FieldValue T>
void AmrField<T>::finish_level(const Level& level) {
    if (compute_) install(level, fresh_values(level));
}

namespace {

// The cells that have entered a window get the flux through its old front, and so have no divergence.
template <class T>
void continue_into_entered(Field<T>& faces, int axis, int cells) {
    const Box all = faces.centring().points(faces.geometry().domain());
    const int way = cells > 0 ? 1 : -1;
    const int front = (cells > 0 ? all.hi : all.lo)[axis] - cells;
    for (int beyond = way; way * beyond <= way * cells; beyond += way) {
        std::vector<detail::WorkBox> plane = detail::local_points(faces.layout(), faces.centring());
        for (detail::WorkBox& part : plane) part.box = part.box & all.with(axis, front + beyond, front + beyond);
        std::erase_if(plane, [](const detail::WorkBox& part) { return part.box.empty(); });
        const detail::CopyPlan plan(
            faces.layout(),
            detail::Sources::shifted(faces.layout(), faces.centring(), plane, -beyond * Index::unit(axis)).transfers);
        plan.run<T>("continue into window", {std::as_const(faces).views(0)}, faces.views(0));
    }
}

}  // namespace

template <FieldValue T>
void AmrField<T>::carry_over(const Level& level, Index shift) {
    if (level > 0) require_corrected(level - 1);
    LevelState* before = level.number < std::ssize(levels_) ? levels_[level].get() : nullptr;
    // First, so that a regrid needs no more memory than a step.
    if (before != nullptr) before->old.reset();
    Field<T> values = compute_ ? fresh_values(level) : Field<T>(level.layout, spec_on(level), Unwritten{});
    if (shift != 0 && level == 0 && !compute_) fill(values, 0);

    const detail::LaunchBatch batch(values.runtime().device());
    std::optional<detail::HostTimer> timer(std::in_place, values.runtime().device(), "plan regrid copies");
    detail::Sources sources{{}, detail::local_points(level.layout, values.centring())};
    if (before != nullptr)
        sources = detail::Sources::shifted(before->current.layout(), values.centring(), sources.uncovered, shift);
    const detail::CopyPlan kept(before != nullptr ? before->current.layout() : level.layout,
                                std::move(sources.transfers));
    std::optional<detail::InterpolationPlan> added;
    if (level > 0 && !compute_)
        added.emplace(hierarchy()[level - 1].layout, values, detail::interpolation_of(values), sources.uncovered,
                      spec_.interpolator.get());
    timer.reset();

    if (before != nullptr) {
        before->current.require_values("regrid");
        kept.run<T>("copy at regrid", {std::as_const(before->current).views(0)}, values.views(0));
    }
    if (added) added->run(at_time(level - 1, level.time), values.spec(), level.time, values.views(0));
    if (level == 0 && !compute_ && part_.vector != nullptr)
        continue_into_entered(values, part_.axis, shift[part_.axis]);
    values.mark_written();
    install(level, std::move(values));
}

template <FieldValue T>
void AmrField<T>::remove_finest_level() {
    require_corrected(int(levels_.size()) - 2);
    levels_.pop_back();
}

template <FieldValue T>
void AmrField<T>::begin_step(const Level& level) {
    LevelState& values = state(level);
    values.is_mismatch_taken = false;
    values.dense_output = nullptr;
    // Whether they were filled since the last step may depend on the ranks.
    if (!spec_.prefilled && values.current.has_values()) values.current.mark_written();
    if (!spec_.evolves) return;
    // The levels step together, so the program may fill these ghosts while only some components of the level below are
    // written. What the others held before must not limit the slopes of those.
    if (level > 0 && std::is_floating_point_v<T> && spec_.components > 1) {
        Field<T>& below = state(level - 1).current;
        if (!below.has_some_values() && !below.is_poisoned()) detail::set_to_poison(below);
    }
    // A savepoint keeps the old memory, which is cheaper than a copy.
    if (!values.old || values.old->is_in_snapshot()) values.old.emplace(level.layout, spec_on(level), Unwritten{});
    std::swap(values.current, *values.old);
    values.current.discard();
    values.current.set_time_level(detail::TimeLevel::step_end);
    values.old->set_time_level(detail::TimeLevel::step_start);
}

template <FieldValue T>
void AmrField<T>::poison_new_values(const Level& level) {
    if (spec_.evolves) detail::poison_values((*this)[level]);
}

template <FieldValue T>
void AmrField<T>::require_written(const Level& level) const {
    if (!spec_.evolves) return;
    detail::require_no_unwritten(
        (*this)[level], fmt::format("a step of level {} did not write", level.number),
        "write every component at every point, copying from the old values what does not change");
}

template <FieldValue T>
void AmrField<T>::synchronise(const Level& coarse) {
    const detail::LaunchBatch batch(hierarchy().runtime().device());
    LevelState& values = state(coarse);
    values.dense_output = nullptr;
    if constexpr (std::is_floating_point_v<T>) {
        if constexpr (std::is_same_v<T, double>) {
            if (values.fluxes && coarse.layout.has_body()) {
                Field<double> mismatch(coarse.layout,
                                       {.name = spec_.name, .components = spec_.components, .ghosts = 1});
                values.fluxes->correct(mismatch);
                values.fluxes.reset();
                std::vector<Field<double>*> levels;
                for (const auto& level : std::span(levels_).subspan(coarse)) levels.push_back(&level->current);
                detail::add_beside_body(mismatch, levels);
            }
        }
        if (values.fluxes) values.fluxes->correct(values.current);
        values.fluxes.reset();
    }
    if (spec_.averaged_down) average_down((*this)[coarse + 1], values.current);
    if (outflow_ != nullptr && coarse == 0) outflow_->collect();
}

template <FieldValue T>
std::function<void()> AmrField<T>::savepoint() {
    std::vector<detail::FieldSnapshot> saved;
    saved.reserve(levels_.size());
    for (const auto& level : levels_) saved.emplace_back(level->current);
    return [this, saved] {
        if (outflow_ != nullptr) outflow_->discard();
        levels_.clear();
        for (const Level& level : hierarchy().levels()) {
            install(level, Field<T>(level.layout, spec_on(level), Unwritten{}));
            saved[level].restore((*this)[level]);
        }
    };
}

template <FieldValue T>
detail::FieldAccess<const T> fills(AmrField<T>& field, const Level& level, Reach reach) {
    return filling(field, level, field[level], field[level].time(), reach);
}

template <FieldValue T>
detail::FieldAccess<const T> fills_old(AmrField<T>& field, const Level& level, Reach reach) {
    auto& old = const_cast<Field<T>&>(field.old(level));  // only its ghosts change
    return filling(field, level, old, level.old_time, reach);
}

template <FieldValue T>
std::uint64_t digest(const AmrField<T>& field) {
    std::uint64_t total = 0;
    for (const Level& level : field.hierarchy().levels()) total += digest(field[level], level);
    return total;
}

#define ASHLAR_INSTANTIATE(T)                                                           \
    template class AmrField<T>;                                                         \
    template detail::FieldAccess<const T> fills(AmrField<T>&, const Level&, Reach);     \
    template detail::FieldAccess<const T> fills_old(AmrField<T>&, const Level&, Reach); \
    template std::uint64_t digest(const AmrField<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
