#include "ashlar/multigrid/edge/edge_cycles.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/multigrid/node/node_mesh.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// A coupling between two points of a cycle is an entry, and one to a point whose value is given is a boundary term.
ASHLAR_INLINE void add_couplings(StencilEntries& found, int axis, double low, bool is_low_in_cycle, double high,
                                 bool is_high_in_cycle) {
    found.off_diagonal[axis] = float(is_low_in_cycle ? low : 0);
    found.boundary_term[axis] = float((is_low_in_cycle ? 0 : low) + (is_high_in_cycle ? 0 : high));
}

struct AssembleComponents {
    Views<const int> roles;
    Views<const double> faces;
    Views<const double> edges;
    Point factors;
    double unit;
    Box within_walls;  // nodes
    Point to_coarse;   // the distance between edges over that to a coarse one; zero on the first level
    int first;
    Views<int> stencil;

    ASHLAR_INLINE auto bind(int box, int n) const {
        ASHLAR_PER_THREAD(box);
        return [this, d = first + n, role = Roles{roles[box]}, alpha = faces[box], beta = edges[box],
                to = stencil.at(box, PackedStencil::words * n)](int i, int j, int k) {
            const Index edge(i, j, k);
            const auto around = [&](Index at) {
                const auto pair = [&](int along, int across) {
                    return alpha(at, across) + alpha(at - Index::unit(along), across);
                };
                return (pair((d + 1) % 3, (d + 2) % 3) + pair((d + 2) % 3, (d + 1) % 3)) / 4;
            };
            // Along its own axis, a component is odd about a wall that leaves the others free, and flat at one that
            // fixes them. At the boundary of its level it is coupled to the coarse edge beyond.
            const auto through = [&](Index node, Index beyond) {
                if (role.is_in_cycle(beyond, d)) return lesser(around(edge), around(beyond));
                const bool is_on_wall = node[d] < within_walls.lo[d] || node[d] > within_walls.hi[d];
                return around(edge) * (!is_on_wall ? to_coarse[d] : role.is_in_cycle(node, Roles::node) ? 2 : 0);
            };
            StencilEntries found{};
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                if (!role.is_in_cycle(edge, d)) continue;
                const Index step = Index::unit(axis);
                const double low = axis == d ? through(edge, edge - step) : alpha(edge - step, 3 - d - axis);
                const double high = axis == d ? through(edge + step, edge + step) : alpha(edge, 3 - d - axis);
                add_couplings(found, axis, factors[axis] * low, role.is_in_cycle(edge - step, d), factors[axis] * high,
                              role.is_in_cycle(edge + step, d));
                found.mass = float(unit * beta(edge, d));
            }
            PackedStencil::store(to, edge, found);
        };
    }
};

struct AssemblePotential {
    Views<const int> roles;
    Views<const double> edges;
    Point factors;
    Views<int> stencil;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, role = Roles{roles[box]}, beta = edges[box], to = stencil[box]](int i, int j, int k) {
            const Index node(i, j, k);
            StencilEntries found{};
            ASHLAR_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                const Index step = Index::unit(axis);
                const double factor = role.is_in_cycle(node, Roles::node) ? factors[axis] : 0;
                add_couplings(found, axis, factor * beta(node - step, axis), role.is_in_cycle(node - step, Roles::node),
                              factor * beta(node, axis), role.is_in_cycle(node + step, Roles::node));
            }
            PackedStencil::store(to, node, found);
        };
    }
};

struct PotentialSlopes {
    float along[3];

    static PotentialSlopes on(const Stack& stack, int level) {
        const Point slopes = slopes_on(stack, level);
        return {{float(slopes.x), float(slopes.y), float(slopes.z)}};
    }
};

// Minus the divergence of what a correction leaves of the residual, to which its curl adds nothing.
template <class Weights>
struct FindDivergence {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const float> residuals;
    Views<const float> corrections;
    Weights edges;
    double unit;
    PotentialSlopes slopes;
    Views<float> divergence;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        const Slot slot = residuals.slots[box];
        return [this, r = residuals.in(slot), e = corrections.in(slot), beta = edges[box], to = divergence.in(slot)](
                   int i, int j, int k) {
            const Index node(i, j, k);
            const auto along = [&](int d) {
                const auto mass = [&](Index edge) { return float(unit * beta(edge, d)) * e(edge, d); };
                const Index below = node - Index::unit(d);
                return slopes.along[d] * ((r(below, d) - r(node, d)) - (mass(below) - mass(node)));
            };
            to(node) = along(0) + along(1) + along(2);
        };
    }
};

struct AddGradient {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const float> potential;
    Views<const int> roles;
    PotentialSlopes slopes;
    Views<float> corrections;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        const Slot slot = potential.slots[box];
        return
            [this, phi = potential.in(slot), role = Roles{roles[box]}, e = corrections.in(slot)](int i, int j, int k) {
                const Index node(i, j, k);
                const auto along = [&](int d) {
                    return choose(role(node, d) == Role::free,
                                  e(node, d) + slopes.along[d] * (phi(node + Index::unit(d)) - phi(node)), 0.0F);
                };
                const float x = along(0);
                const float y = along(1);
                const float z = along(2);
                e(node, 0) = x;
                e(node, 1) = y;
                e(node, 2) = z;
            };
    }
};

// What both kinds of stencil have in common.
class NodalStencils : public LevelStencils {
public:
    explicit NodalStencils(const CurlCurlSystem& equations) : equations_(equations) {}

    [[nodiscard]] const Stack& stack() const final { return equations_.mesh().stack(); }
    [[nodiscard]] Centring centring() const final { return {stack().geometry(0).active()}; }
    [[nodiscard]] bool is_held(int /*level*/, int /*component*/) const final { return false; }

protected:
    [[nodiscard]] const CurlCurlSystem& equations() const { return equations_; }

    // What turns a weight into a coupling along each axis, for differences of those `slopes`: zero where a point is its
    // own neighbour.
    [[nodiscard]] Point factors(int level, Point slopes) const {
        const Geometry& geometry = stack().geometry(level);
        const auto along = [&](int axis) {
            return geometry.periodic()[axis] != 0 && geometry.domain().extent()[axis] == 1
                       ? 0
                       : equations_.unit() * square(slopes[axis]);
        };
        return {along(0), along(1), along(2)};
    }

    [[nodiscard]] LevelStencil make_stencil(int level, int components) const {
        const FieldSpec spec{.name = "multigrid.stencil",
                             .components = PackedStencil::words * components,
                             .centring = Centring::node(),
                             .ghosts = cycle_ghosts};
        return {{stack().layout(level), spec, Unwritten{}},
                std::vector<bool>(level == 0 ? components : 0, true),
                false,
                true,
                false};
    }

private:
    const CurlCurlSystem& equations_;
};

class ComponentStencils final : public NodalStencils {
public:
    using NodalStencils::NodalStencils;

    [[nodiscard]] int components() const override { return 3; }
    [[nodiscard]] StencilSizes stencil_sizes(int level, int /*component*/) const override {
        const Point couplings = factors(level, stack().geometry(level).inverse_spacing());
        const EdgeCoefficient& alpha = equations().alpha();
        return {couplings, alpha.largest() * couplings, equations().unit() * equations().beta().least(level),
                alpha.number() && equations().beta().number()};
    }
    LevelStencil assemble_stencil(int level, Part components) override {
        const char* label = "multigrid: assemble stencil";
        const EdgeMesh& mesh = equations().mesh();
        const Geometry& geometry = stack().geometry(level);
        const Field<double> faces = mesh.weights(equations().alpha(), level, true);
        const Field<double> edges = mesh.weights(equations().beta(), level, true);
        LevelStencil result = make_stencil(level, components.count);
        const auto to_coarse = [&](int axis) {
            return level == 0 ? 0 : 2.0 / (1 + ratio_between(stack().geometry(level - 1), geometry)[axis]);
        };
        launch(label, KernelRequest(label, writes(result.stencil)).points(), components.count,
               AssembleComponents{mesh.roles(level),
                                  faces.views(faces.ghosts()),
                                  edges.views(0),
                                  factors(level, geometry.inverse_spacing()),
                                  equations().unit(),
                                  centring().points(geometry.domain()).grown(geometry.periodic() - geometry.active()),
                                  {to_coarse(0), to_coarse(1), to_coarse(2)},
                                  components.first,
                                  result.stencil.views(0)});
        return result;
    }
    void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& /*spare*/,
                        double /*diffusion*/) override {
        Field<float> shares = EdgeMesh::make_shares<float>(fine.layout(), coarse.layout());
        copy_points("multigrid: copy", KernelRequest("multigrid: copy", reads(fine)).points(), fine.views(0),
                    shares.views(0), {.count = 3});
        EdgeMesh::restrict_hanging(shares, coarse);
    }
    void prolong(int level, const Field<float>& coarse, Field<float>& fine) override {
        equations().mesh().interpolate(level, coarse, fine, false);
    }
};

class PotentialStencils final : public NodalStencils {
public:
    using NodalStencils::NodalStencils;

    [[nodiscard]] int components() const override { return 1; }
    [[nodiscard]] StencilSizes stencil_sizes(int level, int /*component*/) const override {
        const Point couplings = factors(level, slopes_on(stack(), level));
        return {couplings, equations().beta().largest() * couplings, 0, equations().beta().number().has_value()};
    }
    LevelStencil assemble_stencil(int level, Part /*components*/) override {
        const char* label = "multigrid: assemble stencil";
        const Field<double> edges = equations().mesh().weights(equations().beta(), level, true);
        LevelStencil result = make_stencil(level, 1);
        launch(label, KernelRequest(label, writes(result.stencil)).points(), 1,
               AssemblePotential{equations().mesh().roles(level), edges.views(edges.ghosts()),
                                 factors(level, slopes_on(stack(), level)), result.stencil.views(0)});
        return result;
    }
    void restrict_level(const Field<float>& fine, Field<float>& coarse, Field<float>& /*spare*/,
                        double /*diffusion*/) override {
        NodeMesh::add_down(fine, KernelRequest("multigrid: copy", reads(fine)).points(), coarse);
    }
    void prolong(int /*level*/, const Field<float>& coarse, Field<float>& fine) override {
        take_from_below(Targets::whole, coarse, fine);
    }
};

}  // namespace

EdgeCycles::EdgeCycles(const CurlCurlSystem& equations)
    : equations_(equations),
      component_stencils_(std::make_unique<ComponentStencils>(equations)),
      potential_stencils_(std::make_unique<PotentialStencils>(equations)),
      components_(*component_stencils_),
      potential_(*potential_stencils_),
      interfaces_(equations),
      divergence_(potential_.make_values()),
      phi_(potential_.make_values()),
      spare_(potential_.make_values()) {}

EdgeCycles::~EdgeCycles() = default;

void EdgeCycles::find_divergence(FloatVector& r, FloatVector& correction) {
    const char* label = "multigrid: divergence";
    const Stack& stack = equations_.mesh().stack();
    const Index active = stack.geometry(0).active();
    for (int level = 0; level < stack.size(); ++level) {
        if (level > 0) equations_.mesh().interpolate(level, correction[level - 1], correction[level], true);
        exchange_ghosts(r[level]);
        exchange_ghosts(correction[level]);
        equations_.with_weights(level, [&]<class Weights>(const Weights& /*faces*/, const Weights& edges) {
            launch(label, KernelRequest(label, writes(divergence_[level])).points(), 1,
                   FindDivergence<Weights>{r[level].views(active).read_only(),
                                           correction[level].views(active).read_only(), edges, equations_.unit(),
                                           PotentialSlopes::on(stack, level), divergence_[level].views(0)});
        });
        divergence_[level].mark_written();
    }
    for (int level = stack.size() - 1; level > 0; --level) {
        const PackedWorkList& hanging = hanging_nodes(stack.layout(level));
        NodeMesh::add_down(divergence_[level], hanging, divergence_[level - 1]);
        set_points(hanging, divergence_[level], 0);
    }
}

void EdgeCycles::add_gradient(FloatVector& correction) {
    const char* label = "multigrid: gradient";
    const Stack& stack = equations_.mesh().stack();
    for (int level = 0; level < stack.size(); ++level) {
        if (level > 0) take_from_below(Targets::coarse_fine, phi_[level - 1], phi_[level]);
        exchange_ghosts(phi_[level]);
        launch(
            label, KernelRequest(label, updates(correction[level])).points(), 1,
            AddGradient{phi_[level].views(stack.geometry(level).active()).read_only(), equations_.mesh().roles(level),
                        PotentialSlopes::on(stack, level), correction[level].views(0)});
        correction[level].mark_written();
    }
}

bool EdgeCycles::apply(Form form, FloatVector& r, FloatVector& correction, FloatVector& spare) {
    if (form == Form::fast && r.size() > 1) form = Form::light;  // which keeps the residuals
    components_.apply(form, r, correction, spare);
    interfaces_.add_on_edges(r, correction);
    find_divergence(r, correction);
    potential_.apply(form, divergence_, phi_, spare_);
    interfaces_.add_on_nodes(divergence_, phi_);
    add_gradient(correction);
    return true;
}

}  // namespace ashlar::detail::inline multigrid
