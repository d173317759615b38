#include "ashlar/multigrid/own/own_system.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// So large that constant terms and the values on walls vanish beside it.
constexpr double probe_size = 0x1p100;

struct SubtractFromSource {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Source rhs;
    const Shift* shifts;
    Views<double> left;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [source = rhs.in(box, n), less = shifts[n], values = left.at(box, n)](int i, int j, int k) {
            values(i, j, k) = less.taken_from(source(i, j, k)) - values(i, j, k);
        };
    }
};

void fill_all(DoubleVector& values, double value) {
    for (Field<double>& level : values) fill(level, value);
}

double largest_of(const DoubleVector& values, int component) {
    double largest = 0;
    for (const Field<double>& level : values) largest = greater(largest, norm_max(level, component));
    return largest;
}

}  // namespace

OwnSystem::OwnSystem(const LeftSide& left, const Fields<const double>& rhs)
    : System({left.stack().name(), left.stack().size(), left.stack().components(), 0}),
      left_(left),
      rhs_(LevelValues::of(left.stack(), rhs, "the right-hand side")),
      singular_(left.stack().components()) {}

const char* OwnSystem::advice() const {
    return "check that the operator is linear, and symmetric if the method is cg, and give it a preconditioner that is "
           "more like it";
}

void OwnSystem::require_finite_source() const {
    for (int level = 0; level < stack().size(); ++level)
        require_finite(*rhs_.field(level), "the right-hand side", stack().place_of(level));
}

void OwnSystem::require_finite_for(DoubleVector& u, const char* what) {
    const DoubleVector left = left_side(u);
    for (int level = 0; level < stack().size(); ++level)
        require_finite(left[level], fmt::format("for {}, the Operator's", what).c_str(), stack().place_of(level));
}

DoubleVector OwnSystem::apply_to_noise(double size, const char* what) {
    DoubleVector constant = make_vector();
    fill_all(constant, size);
    DoubleVector noise = make_vector();
    jitter(noise, constant);
    combine(noise, noise, -1, constant);
    DoubleVector left = left_side(noise);
    const double largest = norm_max(left);
    if (!std::isfinite(largest)) require_finite_for(noise, what);
    // Alternating values meet twice the diagonal.
    if (std::isnormal(largest)) unit_ = std::ldexp(2 * size, -std::ilogb(largest));
    return left;
}

// A component's mean is free if a constant adds nothing to its equations, and is then set by a balance of the
// right-hand side only if nothing can add to their total.
void OwnSystem::probe() {
    constexpr double negligible = 64 * std::numeric_limits<double>::epsilon();
    DoubleVector of_noise = apply_to_noise(probe_size, "a trial u");
    for (int component = 0; component < stack().components(); ++component) {
        const double size = largest_of(of_noise, component);
        if (std::abs(mean(of_noise, component)) > negligible * size) continue;
        DoubleVector constant = make_vector();
        fill_all(constant, 0);
        rescale(constant, component, 1, probe_size);
        singular_[component] = norm_max(left_side(constant)) <= negligible * size;
    }
}

void OwnSystem::synchronise(DoubleVector& values) { average_all_down(values); }
double OwnSystem::mean(DoubleVector& values, int component) { return mean_over_cells(values, component); }
void OwnSystem::find_volumes(int level, Field<float>& shares) const { find_cell_volumes(stack(), level, shares); }

void OwnSystem::subtract_from_source(DoubleVector& left) {
    const char* label = "multigrid: residual";
    std::vector<Shift> all(stack().components());
    for (int component = 0; component < stack().components(); ++component) all[component] = shift(component);
    const DeviceArray<Shift> shifts(stack().runtime(), all);
    for (int level = 0; level < stack().size(); ++level) {
        launch(label, KernelRequest(label, updates(left[level])).points(), stack().components(),
               SubtractFromSource{rhs_.on(level, 0), shifts.data(), left[level].views(0)});
        if (level + 1 < stack().size())
            set_points(covered_cells(stack().layout(level), stack().layout(level + 1)), left[level], 0);
        left[level].mark_written();
    }
}

void OwnSystem::residual_of(const DoubleVector& left, DoubleVector& r) {
    scale(r, 1, left);
    subtract_from_source(r);
}

void OwnSystem::prepare_residual(DoubleVector& u) {
    prepared_ = left_side(u);
    subtract_from_source(prepared_);
}

void OwnSystem::residual(DoubleVector& u, DoubleVector& r) { residual_of(left_side(u), r); }

void OwnSystem::residual(DoubleVector& /*u*/, double scale, FloatVector& r, Reduction& largest) {
    for (int level = 0; level < stack().size(); ++level) round_residual(prepared_[level], scale, r[level], largest);
    prepared_.clear();
}

double OwnSystem::largest_source(const DoubleVector* /*u*/) {
    DoubleVector sources = make_vector();
    fill_all(sources, 0);
    subtract_from_source(sources);
    return largest_on_coarsest(sources);
}

Linearised::Linearised(const LeftSide& left, const DoubleVector& u, DoubleVector at_u, const DoubleVector& residual)
    : OwnSystem(left, residual), u_(u), at_u_(std::move(at_u)), size_(greater(norm_max(u), 0x1p-200)) {
    // Beside the other terms, a difference over a share of a tiny u would be lost in rounding. So the size grows until
    // a u of that size would matter, by steps that are small enough not to run far past it.
    const double terms = greater(norm_max(at_u_), norm_max(residual));
    for (int round = 0; round < 20; ++round) {
        const double response =
            norm_max(apply_to_noise(1, "a u within a hair of the iterate, which may be below zero where that is zero"));
        if (response * size_ >= terms / 16) break;
        size_ = response > 0 ? lesser(terms / response, size_ * 0x1p24) : size_ * 0x1p24;
    }
}

double Linearised::load_guess(DoubleVector& step) const {
    fill_all(step, 0);
    return 0;
}

DoubleVector Linearised::left_side(DoubleVector& step) {
    average_all_down(step);
    const double largest = norm_max(step);
    DoubleVector moved = make_vector();
    if (!std::isnormal(largest)) {
        scale(moved, 1, step);
        return moved;
    }
    // A power of two, so that a step and its multiples agree as nearly as they can.
    const double by = std::ldexp(nudge, std::ilogb(size_) - std::ilogb(largest));
    combine(moved, u_, by, step);
    DoubleVector change = OwnSystem::left_side(moved);
    combine(change, change, -1, at_u_);
    scale(change, 1 / by, change);
    return change;
}

}  // namespace ashlar::detail::inline multigrid
