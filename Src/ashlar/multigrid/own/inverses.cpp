#include "ashlar/multigrid/own/inverses.hpp"

#include <list>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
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

protected:
    [[nodiscard]] const Stack& stack() const { return equations_.stack(); }

private:
    const OwnSystem& equations_;
};

class Identity final : public OwnInverse {
public:
    using OwnInverse::OwnInverse;

    bool apply(Form /*form*/, FloatVector& r, FloatVector& correction, FloatVector& /*spare*/) override {
        scale(correction, 1, r);
        return true;
    }
};

class CycleOfEquation final : public OwnInverse {
public:
    CycleOfEquation(const OwnSystem& equations, const Equation& like, const UnknownSpec& unknown)
        : OwnInverse(equations), problem_(Problem::of(like, unknown, nullptr)) {
        for (const Part part : problem_->parts()) parts_.emplace_back(*problem_, part);
    }

    bool apply(Form /*form*/, FloatVector& r, FloatVector& correction, FloatVector& spare) override {
        const LaunchBatch batch(stack().runtime().device());
        if (parts_.size() == 1) return parts_.front().cycle.apply(Form::symmetric, r, correction, spare);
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
        return true;
    }

private:
    std::unique_ptr<Problem> problem_;
    std::list<Prepared> parts_;
    FloatVector r_;
    FloatVector correction_;
    FloatVector spare_;
};

class CalledFunction final : public OwnInverse {
public:
    CalledFunction(const OwnSystem& equations, Preconditioner::Function function)
        : OwnInverse(equations), function_(std::move(function)), residual_(make_plain()), correction_(make_plain()) {}

    bool apply(Form /*form*/, FloatVector& r, FloatVector& correction, FloatVector& /*spare*/) override {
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
        // Its size is of no account, and must suit single precision.
        average_all_down(correction_);
        const double largest = norm_max(correction_);
        for (int level = 0; level < stack().size() && !std::isfinite(largest); ++level)
            require_finite(correction_[level], "the preconditioner's", stack().place_of(level));
        const double factor = std::isnormal(largest) ? std::ldexp(norm_max(r), -std::ilogb(largest)) : 1;
        for (int level = 0; level < stack().size(); ++level) narrow(correction_[level], factor, correction[level]);
        return true;
    }

private:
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
};

}  // namespace

std::unique_ptr<ApproximateInverse> set_up(const Preconditioner& given, const OwnSystem& equations,
                                           const UnknownSpec& unknown) {
    if (given.own) return std::make_unique<CalledFunction>(equations, given.own);
    if (!given.equation) return std::make_unique<Identity>(equations);
    const Boundaries walls = given.walls.value_or(equations.stack().walls());
    if (given.direct)
        return std::make_unique<CalledFunction>(
            equations, [&given, walls](const DoubleVector& r, DoubleVector& correction) {
                given.direct->solve(*given.equation, Unknown(correction).with(walls).homogeneous(), r);
            });
    UnknownSpec with_walls = unknown;
    with_walls.walls = walls;
    return std::make_unique<CycleOfEquation>(equations, *given.equation, with_walls);
}

}  // namespace ashlar::detail::inline multigrid
