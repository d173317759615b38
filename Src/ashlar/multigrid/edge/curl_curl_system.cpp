#include "ashlar/multigrid/edge/curl_curl_system.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/operators/point_weights.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/multigrid/setup/residuals.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// At the edges that have the `wanted` role, and zero at the others.
template <class Weights>
struct EdgeResidual {
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = 4};

    Views<const double> values;
    Views<const double> sources;
    Views<const int> roles;
    Weights faces;
    Weights edges;
    Point inverse_spacing;
    Role wanted;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [u = values[box], source = sources[box], role = Roles{roles[box]}, alpha = faces[box], beta = edges[box],
                inverse = inverse_spacing, of_role = wanted](int i, int j, int k) {
            const Index point(i, j, k);
            // The curl comes first, so that a large gradient in u leaves no rounding errors with a divergence.
            const auto curl = [&](Index face, int n) {
                const auto slope = [&](int along, int of) {
                    return inverse[along] * (u(face + Index::unit(along), of) - u(face, of));
                };
                return alpha(face, n) * (slope((n + 1) % 3, (n + 2) % 3) - slope((n + 2) % 3, (n + 1) % 3));
            };
            const auto of_edge = [&](int d) {
                const auto slope = [&](int along, int of) {
                    return inverse[along] * (curl(point, of) - curl(point - Index::unit(along), of));
                };
                const double left =
                    beta(point, d) * u(point, d) + (slope((d + 1) % 3, (d + 2) % 3) - slope((d + 2) % 3, (d + 1) % 3));
                return PointResidual{choose(role(point, d) == of_role, source(point, d) - left, 0.0)};
            };
            return PointResiduals{{of_edge(0), of_edge(1), of_edge(2)}};
        };
    }
};

struct KeepSources {
    Views<const int> roles;
    Views<double> sources;

    ASHLAR_INLINE auto bind(int box, int d) const {
        return [role = Roles{roles[box]}, f = sources[box], d](int i, int j, int k) {
            const Role own = role({i, j, k}, d);
            f(i, j, k, d) = choose(own == Role::free || own == Role::hanging, f(i, j, k, d), 0.0);
        };
    }
};

struct PerVolume {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> r, View<const double> volumes) const {
        for (int d = 0; d < 3; ++d)
            r(i, j, k, d) = 0 - r(i, j, k, d) / (volumes(i, j, k, d) + choose(volumes(i, j, k, d) > 0, 0.0, 1.0));
    }
};

std::vector<LevelValues> everywhere(const EdgeStacks& stacks, double value) {
    std::vector<LevelValues> all;
    all.reserve(stacks.size());
    for (const Stack& stack : stacks) all.push_back(LevelValues::of(stack, value));
    return all;
}

}  // namespace

CurlCurlSystem::CurlCurlSystem(const CurlCurl& equation, EdgeStacks stacks)
    : System({stacks.front().name(), stacks.front().size(), 3, 0}),
      stacks_(std::move(stacks)),
      mesh_(stacks_),
      alpha_(EdgeCoefficient::of(stacks_, equation.alpha, false, "alpha")),
      beta_(EdgeCoefficient::of(stacks_, equation.beta, true, "beta")) {
    const Stack& stack = mesh_.stack();
    const Point inverse = stack.geometry(stack.size() - 1).inverse_spacing();
    const double diagonal =
        beta_.largest() + 2 * alpha_.largest() * (square(inverse.x) + square(inverse.y) + square(inverse.z));
    if (!std::isfinite(diagonal)) fail("the coefficients of the equation for '{}' overflow; rescale it", stack.name());
    if (std::isnormal(diagonal)) unit_ = std::ldexp(1.0, -std::ilogb(diagonal));
    for (int level = 0; level < stack.size() && !(mesh_.is_plain() && alpha_.number() && beta_.number()); ++level) {
        faces_.push_back(mesh_.weights(alpha_, level, false));
        edges_.push_back(mesh_.weights(beta_, level, false));
        if (level > 0)
            restricted_.push_back(EdgeMesh::make_shares<double>(stack.layout(level), stack.layout(level - 1)));
    }
}

const char* CurlCurlSystem::advice() const {
    return "look for a part of the domain where beta is zero and the right-hand side has a divergence";
}

void CurlCurlSystem::take_data(EdgeStacks stacks, const EdgeFields<const double>& rhs) {
    stacks_ = std::move(stacks);
    start_anew(mesh_.stack().name());
    std::vector<LevelValues> given;
    given.reserve(3);
    for (int axis = 0; axis < 3; ++axis)
        given.push_back(LevelValues::of(stacks_[axis], rhs[axis], "the right-hand side"));
    load_sources(std::move(given));
    load_below();
}

void CurlCurlSystem::load_below() {
    below_.reset();
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<Field<double>> along = stacks_[axis].below({0, 1});
        if (!along && !below_) continue;
        if (axis == 0) below_ = EdgeMesh::make_field(along->layout(), 0);
        if (!along || !below_ || along->layout() != below_->layout())
            fail("fields '{}' and '{}' must have their values around them from the same level", mesh_.stack().name(),
                 stacks_[axis].name());
        EdgeMesh::pack({along->views(0), 0}, along->centring(), *below_, axis);
    }
}

void CurlCurlSystem::load_sources(std::vector<LevelValues> rhs) {
    rhs_ = std::move(rhs);
    sources_.clear();
    for (int level = 0; level < mesh_.stack().size(); ++level) {
        Field<double>& source = sources_.emplace_back(EdgeMesh::make_field(mesh_.stack().layout(level), 0));
        for (int axis = 0; axis < 3; ++axis)
            EdgeMesh::pack(rhs_[axis].on(level, 0), stacks_[axis].centring(), source, axis);
        launch("multigrid: weigh sources", KernelRequest("multigrid: weigh sources", updates(source)).points(), 3,
               KeepSources{mesh_.roles(level), source.views(0)});
        if (mesh_.is_plain()) continue;
        EdgeCoefficient one{true, {}};
        one.values.push_back(LevelValues::of(mesh_.stack(), 1));
        multiply(source, source, mesh_.weights(one, level, false));
    }
}

void CurlCurlSystem::require_finite_source() const {
    for (const LevelValues& along : rhs_)
        for (int level = 0; level < mesh_.stack().size(); ++level)
            require_finite(*along.field(level), "the right-hand side", mesh_.stack().place_of(level));
}

DoubleVector CurlCurlSystem::make_vector() const {
    DoubleVector values;
    for (int level = 0; level < mesh_.stack().size(); ++level)
        values.push_back(EdgeMesh::make_field(mesh_.stack().layout(level), 1));
    return values;
}

double CurlCurlSystem::load_guess(DoubleVector& u) const {
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        DoubleVector along = stacks_[axis].make({0, 1});
        largest = greater(largest, stacks_[axis].load({0, 1}, along));
        for (std::size_t level = 0; level < u.size(); ++level) EdgeMesh::pack(along[level], u[level], axis);
    }
    return largest;
}

void CurlCurlSystem::synchronise(DoubleVector& values) {
    if (below_) mesh_.interpolate(0, *below_, values.front(), true);
    for (int level = 1; level < mesh_.stack().size(); ++level)
        mesh_.interpolate(level, values[level - 1], values[level], true);
}

template <class Store>
void CurlCurlSystem::find_residuals(DoubleVector& u, const Store& store) {
    synchronise(u);
    std::optional<Field<double>> with_handed;  // the sources of a level, and what the one above has handed down
    for (int level = mesh_.stack().size() - 1; level >= 0; --level) {
        exchange_ghosts(u[level]);
        with_weights(level, [&]<class Weights>(const Weights& faces, const Weights& edges) {
            const Field<double>& source = with_handed ? *with_handed : sources_[level];
            EdgeResidual<Weights> body{
                u[level].views(u[level].ghosts()).read_only(), source.views(0), mesh_.roles(level), faces, edges,
                u[level].geometry().inverse_spacing(),         Role::free};
            store(level, body);
            if constexpr (!std::is_same_v<Weights, SameWeight>) {
                body.wanted = Role::hanging;
                if (level > 0)
                    launch("multigrid: residual", hanging_nodes(u[level].layout()), 1,
                           StoreDouble<EdgeResidual<Weights>>{body, restricted_[level - 1].views(0)});
            }
        });
        if (level == 0) break;
        with_handed = EdgeMesh::make_field(u[level - 1].layout(), 0);
        copy(sources_[level - 1], *with_handed);
        EdgeMesh::restrict_hanging(restricted_[level - 1], *with_handed);
    }
}

void CurlCurlSystem::residual(DoubleVector& u, DoubleVector& r) {
    find_residuals(u, [&](int level, const auto& body) { store_double("multigrid: residual", body, r[level]); });
}

void CurlCurlSystem::residual(DoubleVector& u, double scale, FloatVector& r, Reduction& largest) {
    find_residuals(
        u, [&](int level, const auto& body) { store_float("multigrid: residual", body, scale, r[level], largest); });
}

void CurlCurlSystem::store(const DoubleVector& values, int axis, const Fields<double>& to, const char* role) const {
    const Field<double>* finer = nullptr;
    for (int level = mesh_.stack().size() - 1; level >= 0; --level) {
        Field<double>& field = to.on(values[level].layout(), Centring::edge(axis), role);
        copy_points("multigrid: store", KernelRequest("multigrid: store", writes(field)).points(),
                    values[level].views(0), field.views(0), {.first_from = axis});
        field.mark_written();
        if (finer != nullptr) average_down_by(PointWeights::By::count, *finer, field);
        finer = &field;
    }
}

void CurlCurlSystem::store(const DoubleVector& values) const {
    for (int axis = 0; axis < 3; ++axis) store(values, axis, stacks_[axis].to_write(), "the unknown");
}

void CurlCurlSystem::store_left_side(const EdgeFields<double>& result) {
    for (int axis = 0; axis < 3; ++axis) {
        stacks_[axis].require(result[axis], Centring::edge(axis), 1, "the result");
        for (int level = 0; level < stacks_[axis].size(); ++level) stacks_[axis][level].require_values("apply");
    }
    // For a source of 1 and no u, the residuals are the volumes that the equations are weighted by.
    DoubleVector u = make_vector();
    DoubleVector volumes = make_vector();
    for (Field<double>& level : u) fill(level, 0);
    load_sources(everywhere(stacks_, 1));
    residual(u, volumes);

    DoubleVector left = make_vector();
    load_sources(everywhere(stacks_, 0));
    load_below();
    load_guess(u);
    impose_walls(u);
    residual(u, left);
    for (std::size_t level = 0; level < left.size(); ++level)
        for_each_cell("multigrid: per volume", updates(left[level]), reads(volumes[level]), PerVolume{});
    below_.reset();
    synchronise(left);
    for (int axis = 0; axis < 3; ++axis) store(left, axis, result[axis], "the result");
}

}  // namespace ashlar::detail::inline multigrid
