#include "ashlar/amr/runge_kutta.hpp"

#include <algorithm>
#include <numeric>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/copy_kernel.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/kernel/poison.hpp"

namespace ashlar {
namespace {

using detail::fail;

/// One for each stage.
using Weights = std::array<double, 4>;

struct Method {
    std::array<Weights, 4> a;
    Weights b;
    /// After a share s of the step, u has gained the step times the rates weighted by the sum of `dense[n] s^(n + 1)`.
    std::array<Weights, 3> dense;
    /// Gives the square of the step times f'(u) u'', which only order 4 needs.
    Weights curvature{};

    [[nodiscard]] double start_of(int stage) const { return std::reduce(a[stage].begin(), a[stage].end()); }
};

const Method& method_of(int order) {
    static constexpr Method methods[] = {
        {{{{}, {1}}}, {0.5, 0.5}, {{{1}, {-0.5, 0.5}}}},
        {{{{}, {1}, {0.25, 0.25}}}, {1.0 / 6, 1.0 / 6, 2.0 / 3}, {{{1}, {-5.0 / 6, 1.0 / 6, 2.0 / 3}}}},
        {{{{}, {0.5}, {0, 0.5}, {0, 0, 1}}},
         {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
         {{{1}, {-1.5, 1, 1, -0.5}, {2.0 / 3, -2.0 / 3, -2.0 / 3, 2.0 / 3}}},
         {0, -4, 4, 0}}};
    return methods[order - 2];
}

// What a stage of a fine step would be, in terms of the coarse rates, after McCorquodale and Colella (2011). The fine
// step starts at the share `start` of the coarse one, and is the share `h` of it. Its rates are expanded about there.
Weights weights_below(const Method& method, int stage, double start, double h) {
    Weights weights{};
    for (int n = 0; n < 4; ++n) {
        const double linear = method.dense[0][n];
        const double quadratic = method.dense[1][n];
        const double cubic = method.dense[2][n];
        const double first = linear + start * (2 * quadratic + 3 * start * cubic);
        const double second = 2 * quadratic + 6 * start * cubic;
        const double third = 6 * cubic;
        weights[n] = start * (linear + start * (quadratic + start * cubic));
        for (int earlier = 0; earlier < stage; ++earlier) {
            const double c = method.start_of(earlier);
            double nested = 0;
            for (int inner = 0; inner < earlier; ++inner) nested += method.a[earlier][inner] * method.start_of(inner);
            const double bend = c * c / 2 * (third - method.curvature[n]) + nested * method.curvature[n];
            weights[n] += h * method.a[stage][earlier] * (first + h * (c * second + h * bend));
        }
    }
    return weights;
}

/// A weighted sum of the first `count` rates.
struct Increment {
    std::array<detail::Views<const double>, 4> rates{};
    std::array<double, 4> factors{};
    int count = 0;
};

struct IncrementedValues {
    static constexpr bool fills_ghosts = true;
    static constexpr bool in_batches = true;
    static constexpr bool may_be_added = false;

    detail::Views<const double> start;
    Increment increment;

    ASHLAR_INLINE auto in(int box) const {
        // All rates are stored alike.
        return [this, from = start[box], slot = increment.rates[0].slots[box]](Index at, int n) {
            double change = 0;
            ASHLAR_UNROLL
            for (int term = 0; term < 4; ++term)
                if (term < increment.count) change += increment.factors[term] * increment.rates[term].in(slot)(at, n);
            return from(at, n) + change;
        };
    }
};

template <int Count>
struct AddRates {
    detail::Views<double> result;
    detail::Views<const double> start;
    Increment increment;

    ASHLAR_INLINE auto bind(int box, int component) const {
        std::array<View<const double>, Count> rate{};
        for (int n = 0; n < Count; ++n) rate[n] = increment.rates[n][box];
        return [this, rate, to = result[box], from = start[box], component](int i, int j, int k) {
            double change = 0;
            for (int n = 0; n < Count; ++n) change += increment.factors[n] * rate[n](i, j, k, component);
            to(i, j, k, component) = from(i, j, k, component) + change;
        };
    }
};

// It has at least one term, if only with a factor of zero.
Increment increment_of(const Field<double>& start, double dt, const Weights& weights,
                       std::span<const Field<double>> rates) {
    Increment increment;
    for (std::size_t n = 0; n < rates.size(); ++n) {
        if (weights[n] == 0) continue;
        increment.rates[increment.count] = rates[n].views(0);
        increment.factors[increment.count++] = dt * weights[n];
    }
    if (increment.count == 0) increment.rates[increment.count++] = start.views(0);
    return increment;
}

std::shared_ptr<const detail::CopySource<double>> incremented(const Field<double>& start, double dt,
                                                              const Weights& weights,
                                                              std::span<const Field<double>> rates) {
    return std::make_shared<detail::ComputedSource<double, IncrementedValues>>(
        IncrementedValues{start.views(0), increment_of(start, dt, weights, rates)});
}

void add_rates(const Field<double>& start, double dt, const Weights& weights, std::span<const Field<double>> rates,
               Field<double>& result) {
    const detail::KernelRequest request("Runge-Kutta", writes(result), reads(start));
    const Increment increment = increment_of(start, dt, weights, rates);
    const auto run = [&]<int Count>(std::integral_constant<int, Count> /*count*/) {
        if (increment.count == Count)
            detail::launch("Runge-Kutta", request.points(), result.components(),
                           AddRates<Count>{result.views(0), start.views(0), increment});
    };
    [&]<int... N>(std::integer_sequence<int, N...> /*counts*/) {
        (run(std::integral_constant<int, N + 1>()), ...);
    }(std::make_integer_sequence<int, 4>());
    request.mark_written();
}

Field<double> like(const Field<double>& field) {
    return {field.layout(),
            {.name = field.name(),
             .components = field.components(),
             .component_names = field.spec().component_names,
             .centring = field.centring()},
            Unwritten{}};
}

// While it lives, the fields being stepped and any temporaries on the level stand for the stage's time.
class StageClock {
public:
    StageClock(const Stage& stage, const std::vector<AmrField<double>*>& fields) : clock_(stage.level.layout.clock()) {
        for (AmrField<double>* field : fields) values_.push_back(&(*field)[stage.level]);
        set(stage.time, detail::TimeLevel::present);
    }
    StageClock(const StageClock&) = delete;
    StageClock& operator=(const StageClock&) = delete;
    ~StageClock() { set(std::nullopt, detail::TimeLevel::step_end); }

private:
    void set(std::optional<double> time, detail::TimeLevel time_level) const {
        clock_.stage_time = time;
        for (Field<double>* values : values_) values->set_time_level(time_level);
    }

    detail::LevelClock& clock_;
    std::vector<Field<double>*> values_;
};

}  // namespace

struct RungeKutta::Rates {
    double old_time;
    std::vector<std::vector<Field<double>>> by_field;
};

std::size_t Stage::number_of(const AmrField<double>& field) const {
    const auto found = std::ranges::find(fields_, &field);
    if (found == fields_.end()) fail("field '{}' is not among those that the RungeKutta was given", field.spec().name);
    return found - fields_.begin();
}

RungeKutta::RungeKutta(std::vector<AmrField<double>*> fields, int order) : fields_(std::move(fields)), order_(order) {
    if (order < 2 || order > 4) fail("there is no Runge-Kutta method of order {} here; choose 2, 3 or 4", order);
    if (fields_.empty() || std::ranges::count(fields_, nullptr) > 0)
        fail("a RungeKutta needs fields, and no null ones");
    for (const AmrField<double>* field : fields_) {
        if (!field->spec().evolves) fail("field '{}' does not evolve, so it cannot be stepped", field->spec().name);
        if (std::ranges::count(fields_, field) > 1) fail("a RungeKutta was given field '{}' twice", field->spec().name);
    }
}

detail::GhostFill RungeKutta::plan_fill(const Level& level, int stage, std::size_t field, double time) {
    AmrField<double>& u = *fields_[field];
    if (level == 0 || u.spec().ghosts == 0) return u.plan_fill(level, u[level], time);

    const Level& coarse = u.hierarchy()[level - 1];
    const Rates* rates = levels_[coarse].get();
    if (rates == nullptr || rates->old_time != coarse.old_time || level.old_time < coarse.old_time ||
        level.time > coarse.time)
        fail(
            "level {} of field '{}' cannot take Runge-Kutta stages from {} to {} until the same RungeKutta has stepped "
            "level {} across them",
            level.number, u.spec().name, level.old_time, level.time, coarse.number);
    const Weights weights = weights_below(method_of(order_), stage, (level.old_time - coarse.old_time) / coarse.dt(),
                                          level.dt() / coarse.dt());
    return u.plan_fill(level, u[level], time, incremented(u.old(coarse), coarse.dt(), weights, rates->by_field[field]));
}

void RungeKutta::prepare(Stage& stage, int number, bool starts_from_old) {
    const Level& level = stage.level;
    const Weights& weights = method_of(order_).a[number];
    std::vector<std::vector<Field<double>>>& rates = levels_[level]->by_field;
    const detail::LaunchBatch batch(level.layout.runtime().device());

    // Other ranks are sent their part of the stage's values first, and the rest is computed while that travels.
    std::vector<detail::GhostFill> fills;
    std::vector<std::shared_ptr<const detail::CopySource<double>>> foreseen(fields_.size());
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        AmrField<double>& u = *fields_[field];
        const bool is_old = number == 0 && u.spec().prefilled && (starts_from_old || u.began_with_dense_output(level));
        stage.values_.push_back(is_old ? &u.old(level) : &u[level]);
        if (is_old) continue;
        foreseen[field] = incremented(u.old(level), level.dt(), weights, rates[field]);
        fills.push_back(plan_fill(level, number, field, stage.time));
        fills.back().foreseen = foreseen[field].get();
    }
    detail::fill_together(fills, [&] {
        for (std::size_t field = 0; field < fields_.size(); ++field)
            if (foreseen[field])
                add_rates(fields_[field]->old(level), level.dt(), weights, rates[field], (*fields_[field])[level]);
    });
    for (std::size_t field = 0; field < fields_.size(); ++field)
        stage.rates_.push_back(&rates[field].emplace_back(like((*fields_[field])[level])));
}

void RungeKutta::finish(const Level& level) {
    const detail::LaunchBatch batch(level.layout.runtime().device());
    const Method& method = method_of(order_);
    const bool is_finest = level + 1 == fields_.front()->hierarchy().level_count();
    const auto rates = levels_[level];
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        AmrField<double>& u = *fields_[field];
        add_rates(u.old(level), level.dt(), method.b, rates->by_field[field], u[level]);
        if (is_finest) continue;
        u.set_dense_output(level, [&u, &method, number = level.number, rates, field](double time) {
            const Level& own = u.hierarchy()[number];
            const Weights weights = weights_below(method, 0, (time - own.old_time) / own.dt(), 0);
            return incremented(u.old(own), own.dt(), weights, rates->by_field[field]);
        });
    }
    if (is_finest) levels_[level] = {};
}

void RungeKutta::step(const Level& level, const std::function<void(const Stage&)>& rates) {
    const Method& method = method_of(order_);
    levels_.resize(level.number + 1);
    levels_[level] =
        std::make_shared<Rates>(Rates{level.old_time, std::vector<std::vector<Field<double>>>(fields_.size())});
    for (const AmrField<double>* field : fields_)
        if ((*field)[level].has_some_values())
            fail(
                "Runge-Kutta would step field '{}' from its old values, and lose what level {} has now; begin a step "
                "first, and apply other changes afterwards",
                field->spec().name, level.number);
    // Within a coarse step, the old ghosts are right only if they came from its rates.
    const bool starts_from_old = level == 0 || level.old_time == fields_.front()->hierarchy()[level - 1].old_time;
    // The rates are checked in the same step as the fields themselves.
    const bool checks_rates = (*fields_.front())[level].is_poisoned();

    for (int number = 0; number < order_; ++number) {
        const double share = method.start_of(number);
        Stage stage(level, share == 1 ? level.time : level.old_time + share * level.dt(), method.b[number] * level.dt(),
                    fields_);
        const StageClock clock(stage, fields_);
        prepare(stage, number, starts_from_old);
        if (checks_rates)
            for (Field<double>* rate : stage.rates_) detail::poison_values(*rate);
        rates(stage);
        for (const Field<double>* rate : stage.rates_) {
            if (!rate->has_values()) fail("a Runge-Kutta stage did not set the rate of field '{}'", rate->name());
            if (checks_rates)
                detail::require_no_unwritten(*rate, "a Runge-Kutta stage did not set the rate of",
                                             "set every component at every point, to zero for what does not change");
        }
    }
    finish(level);
}

}  // namespace ashlar
