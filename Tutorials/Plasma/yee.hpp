#pragma once

// Maxwell's equations on Yee's mesh: E and the current on edges, and B on faces. Beside each wall lies a perfectly
// matched layer, which absorbs waves by stretching the coordinate across it into the complex plane. The wall behind it
// is a mirror, for the fields as for the particles.

#include <ashlar/ashlar.hpp>

namespace pic {

using namespace ashlar;

using Vector = std::array<AmrField<double>*, 3>;

// One component of a curl, from the two other components of a vector.
struct Curl {
    Geometry mesh;
    int one;  // with `other` and the component's own axis, a right-handed triple
    int other;
    int ahead;  // 1 from edges to faces, and 0 from faces to edges

    ASHLAR_INLINE double derivative(View<const double> part, Index at, int axis) const {
        const Index high = at + ahead * Index::unit(axis);
        return (part(high) - part(high - Index::unit(axis))) * mesh.inverse_spacing()[axis];
    }
    ASHLAR_INLINE double operator()(Index at, View<const double> first, View<const double> second) const {
        return derivative(second, at, one) - derivative(first, at, other);
    }
};

struct Layers {
    Point thickness;  // zero along an axis that has no walls
    Point strongest;

    // From 0 at the inner side of a layer to 1 at the wall.
    ASHLAR_INLINE double depth(const Geometry& mesh, Point x, int axis) const {
        if (thickness[axis] == 0) return 0;
        return greater(1 - lesser(x[axis] - mesh.lo()[axis], mesh.hi()[axis] - x[axis]) / thickness[axis], 0.0);
    }
    ASHLAR_INLINE double conductivity(const Geometry& mesh, Point x, int axis) const {
        const double deep = depth(mesh, x, axis);
        return strongest[axis] * deep * deep * deep;
    }
};

class Yee {
public:
    Yee(Simulation& sim, int layer_cells) : b(sim.declare_face_vector(spec_of("b", {}, dirichlet()))) {
        const Geometry& mesh = sim.hierarchy().coarsest_geometry();
        const auto across = [&](int axis) { return mesh.has_walls(axis) ? layer_cells * mesh.spacing()[axis] : 0; };
        layers = {{across(0), across(1), across(2)}, 3 * mesh.inverse_spacing()};
        for (int axis = 0; axis < 3; ++axis) {
            const std::string letter(1, "xyz"[axis]);
            const Centring edge = Centring::edge(axis);
            const auto mirror =
                Boundaries(neumann()).on(Side::low(axis), dirichlet()).on(Side::high(axis), dirichlet());
            e[axis] = &sim.declare_field(spec_of("e_" + letter, edge, mirror));
            current[axis] = &sim.declare_field(
                {.name = "j_" + letter, .centring = edge, .evolves = false, .plotted = false, .saved = false});
            if (across(0) + across(1) + across(2) == 0) continue;
            const auto memory = [&](const std::string& name, Centring centring) {
                return &sim.declare_field(
                    {.name = name + letter, .components = 2, .centring = centring, .evolves = false, .plotted = false});
            };
            e_memory_[axis] = memory("psi_e_", edge);
            b_memory_[axis] = memory("psi_b_", Centring::face(axis));
        }
    }

    // The longest stable step.
    static double light_crossing(const Geometry& mesh) {
        double sum = 0;
        for (int axis = 0; axis < mesh.dimensions(); ++axis) sum += square(mesh.inverse_spacing()[axis]);
        return 1 / std::sqrt(sum);
    }

    void fill_ghosts() {
        for (AmrField<double>* part : e) part->fill_ghosts();
        b.fill_ghosts();
    }

    // With the current of the step, which it then clears. B takes two half steps, so that both end at one time.
    void advance(const std::vector<Level>& levels) {
        const double dt = levels.front().dt();
        const Vector magnetic{&b[0], &b[1], &b[2]};
        for (const Level& level : levels) add_curl(level, magnetic, b_memory_, e, 1, -dt / 2);
        b.fill_ghosts();
        for (const Level& level : levels) {
            add_curl(level, e, e_memory_, magnetic, 0, dt);
            for (int axis = 0; axis < 3; ++axis)
                for_each_cell("spend current", updates((*e[axis])[level]), updates((*current[axis])[level]),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<double> field, View<double> flow) {
                                  field(i, j, k) -= dt * flow(i, j, k);
                                  flow(i, j, k) = 0;
                              });
            add_curl(level, magnetic, b_memory_, e, 1, -dt / 2);
        }
    }

    // Adds `factor` times the curl of `source` to `target`.
    void add_curl(const Level& level, const Vector& target, const Vector& memory, const Vector& source, int ahead,
                  double factor) const {
        for (int axis = 0; axis < 3; ++axis) {
            const Curl curl{level.geometry, (axis + 1) % 3, (axis + 2) % 3, ahead};
            Field<double>& field = (*target[axis])[level];
            const auto first = reads((*source[curl.one])[level], Reach{1 - ahead});
            const auto second = reads((*source[curl.other])[level], Reach{1 - ahead});
            for_each_cell("curl", updates(field), first, second,
                          [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f, View<const double> u,
                                            View<const double> v) { f(i, j, k) += factor * curl({i, j, k}, u, v); });
            if (memory[axis] == nullptr) continue;
            const Layers walls = layers;
            const Centring centring = field.centring();
            for_each_cell("absorb", updates(field), updates((*memory[axis])[level]), first, second,
                          [=] ASHLAR_KERNEL(int i, int j, int k, View<double> f, View<double> psi, View<const double> u,
                                            View<const double> v) {
                              const Index at(i, j, k);
                              const Point x = curl.mesh.position(i, j, k, centring);
                              // A derivative loses the conductivity times its own integral over time.
                              const auto loss = [&](int n, View<const double> part, int along) {
                                  const double damping = std::abs(factor) * walls.conductivity(curl.mesh, x, along);
                                  const double whole = curl.derivative(part, at, along);
                                  const double left = (whole - psi(at, n)) / (1 + damping / 2);
                                  psi(at, n) += damping * left;
                                  return whole - left;
                              };
                              f(at) -= factor * (loss(0, v, curl.one) - loss(1, u, curl.other));
                          });
        }
    }

    Vector e{};
    FaceVector& b;
    Vector current{};
    Layers layers{};

private:
    // Level 0 gets the current of all particles, so it needs no values from the finer levels.
    static FieldSpec spec_of(const std::string& name, Centring centring, const Boundaries& walls) {
        return {.name = name,
                .centring = centring,
                .ghosts = 2,
                .boundaries = walls,
                .evolves = false,
                .averaged_down = false};
    }

    Vector e_memory_{};
    Vector b_memory_{};
};

}  // namespace pic
