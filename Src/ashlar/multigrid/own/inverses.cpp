#include "ashlar/multigrid/own/inverses.hpp"

#include <algorithm>
#include <list>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "ashlar/multigrid/setup/constant_equation.hpp"
#include "ashlar/multigrid/setup/prepared.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Nothing is known of how near to the operator's inverse any of these is, so a Krylov method must weigh each
// correction.
class OwnInverse : public ApproximateInverse {
public:
    explicit OwnInverse(const OwnSystem& equations) : equations_(equations) {}

    [[nodiscard]] bool can_stand_alone() const final { return false; }
    [[nodiscard]] bool is_singular(int component) const final { return equations_.singular()[component]; }
    [[nodiscard]] FloatVector make_values() const final {
        FloatVector levels;
        for (int level = 0; level < stack().size(); ++level)
            levels.push_back(make_cycle_field(stack().layout(level), Centring::cell(), stack().components()));
        return levels;
    }
    bool apply(Form /*form*/, FloatVector& r, FloatVector& correction, FloatVector& spare) final;

protected:
    [[nodiscard]] const Stack& stack() const { return equations_.stack(); }
    // Says that it inverts an equation which leaves the mean of that component free.
    void misses_mean(int component) {
        if (!is_singular(component)) missed_.push_back(component);
    }

private:
    virtual void estimate(FloatVector& r, FloatVector& correction, FloatVector& spare) = 0;

    const OwnSystem& equations_;
    std::vector<int> missed_;
    double weight_ = 0;  // of the residual's mean in the correction; kept, so that the whole is linear
    FloatVector balanced_;
};

// Corrections with no mean could never reach that of the error. So the residual's mean is added to them, magnified as
// the rest of it has been.
bool OwnInverse::apply(Form /*form*/, FloatVector& r, FloatVector& correction, FloatVector& spare) {
    if (missed_.empty()) {
        estimate(r, correction, spare);
        return true;
    }
    if (balanced_.empty()) balanced_ = make_values();
    scale(balanced_, 1, r);
    std::vector<double> means(stack().components());
    for (const int component : missed_) means[component] = equations_.take_mean(balanced_, component);
    estimate(balanced_, correction, spare);
    if (weight_ == 0 && norm_max(balanced_) > 0)
        weight_ = std::copysign(norm_max(correction) / norm_max(balanced_), dot(correction, balanced_));
    for (const int component : missed_)
        for (Field<float>& level : correction)
            rescale(level.subfield(component), 1, (weight_ != 0 ? weight_ : 1) * means[component]);
    return true;
}

class Identity final : public OwnInverse {
public:
    using OwnInverse::OwnInverse;

private:
    void estimate(FloatVector& r, FloatVector& correction, FloatVector& /*spare*/) override { scale(correction, 1, r); }
};

class CycleOfEquation final : public OwnInverse {
public:
    CycleOfEquation(const OwnSystem& equations, const Equation& like, const UnknownSpec& unknown)
        : OwnInverse(equations), problem_(Problem::of(like, unknown, nullptr)) {
        for (const Part part : problem_->parts()) {
            const Multigrid& cycle = parts_.emplace_back(*problem_, part).cycle;
            for (int n = 0; n < part.count; ++n)
                if (cycle.is_singular(n)) misses_mean(part.first + n);
        }
    }

private:
    void estimate(FloatVector& r, FloatVector& correction, FloatVector& spare) override {
        const LaunchBatch batch(stack().runtime().device());
        if (parts_.size() == 1) {
            parts_.front().cycle.apply(Form::symmetric, r, correction, spare);
            return;
        }
        // A cycle needs fields that are stored as its stencil is, which subfields are not.
        for (FloatVector* own : {&r_, &correction_, &spare_})
            if (own->empty()) *own = parts_.front().cycle.make_values();
        for (Prepared& prepared : parts_) {
            const auto [first, count] = prepared.discretisation->part();
            for (std::size_t level = 0; level < r.size(); ++level) copy(r[level].subfield(first, count), r_[level]);
            prepared.cycle.apply(Form::symmetric, r_, correction_, spare_);
            for (std::size_t level = 0; level < r.size(); ++level)
                copy(correction_[level], correction[level].subfield(first, count));
        }
    }

    std::unique_ptr<Problem> problem_;
    std::list<Prepared> parts_;
    FloatVector r_;
    FloatVector correction_;
    FloatVector spare_;
};

class CalledFunction : public OwnInverse {
public:
    CalledFunction(const OwnSystem& equations, Preconditioner::Function function)
        : OwnInverse(equations), function_(std::move(function)), residual_(make_plain()), correction_(make_plain()) {}

private:
    void estimate(FloatVector& r, FloatVector& correction, FloatVector& /*spare*/) override {
        for (int level = 0; level < stack().size(); ++level) {
            widen_residual(r[level], residual_[level]);
            fill(correction_[level], 0);
        }
        average_all_down(residual_);
        function_(residual_, correction_);
        for (int level = 0; level < stack().size(); ++level)
            if (std::ssize(correction_) != stack().size() || correction_[level].layout() != stack().layout(level))
                fail("the preconditioner for '{}' has replaced the fields of its correction; write to them",
                     stack().name());

        average_all_down(correction_);
        const double largest = norm_max(correction_);
        for (int level = 0; level < stack().size() && !std::isfinite(largest); ++level)
            require_finite(correction_[level], "the preconditioner's", stack().place_of(level));
        // Its size is of no account, and must suit single precision. BiCGStab needs one factor for all calls.
        const double wanted = std::isnormal(largest) ? std::ldexp(norm_max(r), -std::ilogb(largest)) : factor_;
        if (!(wanted <= 0x1p50 * factor_ && factor_ <= 0x1p50 * wanted)) factor_ = wanted;
        for (int level = 0; level < stack().size(); ++level) narrow(correction_[level], factor_, correction[level]);
    }

    [[nodiscard]] DoubleVector make_plain() const {
        DoubleVector levels;
        for (int level = 0; level < stack().size(); ++level)
            levels.emplace_back(
                stack().layout(level),
                FieldSpec{.name = "correction", .components = stack().components(), .boundaries = stack().walls()},
                Unwritten{});
        return levels;
    }

    Preconditioner::Function function_;
    DoubleVector residual_;
    DoubleVector correction_;
    double factor_ = 0;
};

class TransformOfEquation final : public CalledFunction {
public:
    // `given` must outlive it.
    TransformOfEquation(const OwnSystem& equations, const Preconditioner& given, const Equation& like,
                        const Boundaries& walls)
        : CalledFunction(equations, [&given, &like, walls](const DoubleVector& r, DoubleVector& correction) {
              given.direct->solve(like, Unknown(correction).with(walls).homogeneous(), r, true);
          }) {
        if (ConstantEquation::of(like, "a transform as a preconditioner").a != 0) return;
        for (int component = 0; component < stack().components(); ++component)
            if (std::ranges::all_of(walls_of(stack().geometry(0)), [&](Side side) {
                    const Boundary& wall = walls.at(side, component);
                    return wall.kind == Boundary::Kind::condition && wall.condition.a == 0;
                }))
                misses_mean(component);
    }
};

}  // namespace

std::unique_ptr<ApproximateInverse> set_up(const Preconditioner& given, const OwnSystem& equations,
                                           const UnknownSpec& unknown) {
    if (given.own) return std::make_unique<CalledFunction>(equations, given.own);
    if (!given.equation) return std::make_unique<Identity>(equations);
    const Boundaries walls = given.walls.value_or(equations.stack().walls());
    if (given.direct) return std::make_unique<TransformOfEquation>(equations, given, *given.equation, walls);
    UnknownSpec with_walls = unknown;
    with_walls.walls = walls;
    return std::make_unique<CycleOfEquation>(equations, *given.equation, with_walls);
}

}  // namespace ashlar::detail::inline multigrid
