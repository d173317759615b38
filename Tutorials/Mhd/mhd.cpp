// Ideal magnetohydrodynamics in 2D or 3D, with the magnetic field on faces, where constrained transport keeps it free
// of divergence.

#include "plasma.hpp"

using namespace ashlar;
using plasma::State;

// The primitive variables of the two problems.
struct Problem {
    bool is_wave;
    Index active;
    Point smoothing{1, 1, 1};

    // A sine's mean over so many of its waves, as a share of its value in the middle.
    static double mean_over(double waves) { return waves == 0 ? 1 : std::sin(pi * waves) / (pi * waves); }

    // With the magnetic field's means over faces of these widths, so that it starts with no divergence.
    [[nodiscard]] Problem on_faces(Point widths) const {
        return {is_wave,
                active,
                {mean_over((is_wave ? 1 : 2) * widths.x), mean_over(widths.y), mean_over(active.z * widths.z)}};
    }

    ASHLAR_INLINE State operator()(Point at) const { return is_wave ? wave(at, 0) : vortex(at); }

    ASHLAR_INLINE State vortex(Point at) const {
        const Point swirl{-std::sin(2 * pi * at.y), std::sin(2 * pi * at.x)};
        const double strength = 1 / std::sqrt(4 * pi);
        return {25 / (36 * pi),
                swirl.x,
                swirl.y,
                0,
                5 / (12 * pi),
                strength * swirl.x * smoothing.y,
                strength * std::sin(4 * pi * at.x) * smoothing.x,
                0};
    }

    // It runs along the diagonal at unit speed, and is an exact solution at any amplitude.
    ASHLAR_INLINE State wave(Point at, double time) const {
        const double length = std::sqrt(2.0 + active.z);
        const double phase = 2 * pi * (at.x + at.y + active.z * at.z - length * time);
        const double one = 0.1 * std::sin(phase) / std::sqrt(2.0);
        const double other = 0.1 * std::cos(phase) / (std::sqrt(2.0) * length);
        const Point ripple{-one - active.z * other, one - active.z * other, 2 * other};
        const double mean = smoothing.x * smoothing.y * smoothing.z;
        return {1,
                -ripple.x,
                -ripple.y,
                -ripple.z,
                0.1,
                1 / length + mean * ripple.x,
                1 / length + mean * ripple.y,
                active.z / length + mean * ripple.z};
    }
};

template <int Axis>
void set_faces(Problem problem, Field<double>& faces) {
    const Geometry geometry = faces.geometry();
    const Point h = geometry.spacing();
    const Problem means = problem.on_faces({Axis == 0 ? 0 : h.x, Axis == 1 ? 0 : h.y, Axis == 2 ? 0 : h.z});
    for_each_cell("field", writes(faces), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> face) {
        face(i, j, k) = means(geometry.position(i, j, k, Centring::face(Axis)))[plasma::field + Axis];
    });
}

void set_up(Problem problem, plasma::Law law, const Level& level, Field<double>& u, const FaceVector& b) {
    set_faces<0>(problem, b[0][level]);
    set_faces<1>(problem, b[1][level]);
    set_faces<2>(problem, b[2][level]);
    const Geometry geometry = level.geometry;
    for_each_cell("fluid", writes(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
        const State state = law.conserved(problem(geometry.position(i, j, k)));
        for (int n = 0; n < plasma::fluid_count; ++n) v(i, j, k, n) = state[n];
    });
}

// With a layer of ghosts across the axis, which the edges need. Nothing varies along an inactive axis, and its flux is
// that of the cell's own state.
template <int Axis>
Field<double> fluxes_across(plasma::Law law, const Field<double>& w, const Field<double>& normal) {
    const Index step = Index::unit(Axis);
    Field<double> flux(
        w.layout(), {.name = "flux", .components = plasma::count, .centring = Centring::face(Axis), .ghosts = 1 - step},
        Unwritten{});
    for_each_cell("hll", with_ghosts(flux), writes(flux), reads(w, Reach{2 * step}), reads(normal),
                  plasma::Hll<Axis>{law});
    return flux;
}

void set_rates(plasma::Law law, const Stage& stage, AmrField<double>& u, FaceVector& b) {
    Field<double> w(stage.level.layout, {.name = "primitive", .components = plasma::count, .ghosts = 2}, Unwritten{});
    for_each_cell("primitive", with_ghosts(w), writes(w), reads(stage.values(u)), reads(stage.values(b[0])),
                  reads(stage.values(b[1])), reads(stage.values(b[2])),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> to, View<const double> v, View<const double> x,
                                    View<const double> y, View<const double> z) {
                      const State state = law.primitive({i, j, k}, v, x, y, z);
                      for (int n = 0; n < plasma::count; ++n) to(i, j, k, n) = state[n];
                  });

    std::array flux{fluxes_across<0>(law, w, stage.values(b[0])), fluxes_across<1>(law, w, stage.values(b[1])),
                    fluxes_across<2>(law, w, stage.values(b[2]))};
    std::vector<Field<double>> of_fluid;
    of_fluid.reserve(3);
    for (int axis = 0; axis < stage.level.geometry.dimensions(); ++axis)
        of_fluid.push_back(flux[axis].subfield(0, plasma::fluid_count));
    apply_stored_fluxes(u, stage, of_fluid);

    EdgeVector edges = FaceVector::make_edges(stage.level);
    for (int axis = 0; axis < 3; ++axis) {
        const int one = (axis + 1) % 3;
        const int other = (axis + 2) % 3;
        for_each_cell("electric field", writes(edges[axis]), reads(flux[one], Reach{Index::unit(other)}),
                      reads(flux[other], Reach{Index::unit(one)}), reads(w, Reach{1}), plasma::EdgeField{one, other});
    }
    b.apply_curl(stage, edges);
}

void mhd(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {64, 64}, .periodic = {true, true, true}},
                    .tag = {{"density.gradient", {0.03}}},
                    .time = {.stop = 0.5, .cfl = 0.8}});
    sim.hierarchy().coarsest_geometry().require_uniform("mhd");
    const Problem problem{inputs.choose("mhd.problem", {"orszag_tang", "alfven"}, "the initial state") == "alfven",
                          sim.hierarchy().coarsest_geometry().active()};
    const plasma::Law law{5.0 / 3};
    if (sim.hierarchy().coarsest_geometry().dimensions() == 1) inputs.refuse("mesh.cells", "give two or three numbers");
    auto& u = sim.declare_field({.name = "fluid",
                                 .components = plasma::fluid_count,
                                 .component_names = {"density", "momentum_x", "momentum_y", "momentum_z", "energy"},
                                 .ghosts = 2});
    FaceVector& b = sim.declare_face_vector({.name = "b", .ghosts = 2});
    RungeKutta stepper({&u, &b[0], &b[1], &b[2]}, 2);

    sim.initialise = [&](const Level& level) { set_up(problem, law, level, u[level], b); };
    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        return 1 / reduce_max("crossing rate", reads(u[level]), reads(b[0][level]), reads(b[1][level]),
                              reads(b[2][level]),
                              [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> v, View<const double> x,
                                                View<const double> y, View<const double> z) {
                                  const State w = law.primitive({i, j, k}, v, x, y, z);
                                  double rate = 0;
                                  for (int axis = 0; axis < 3; ++axis)
                                      rate += (std::abs(w[plasma::flow + axis]) + law.fast_speed(w)) * inverse[axis];
                                  return rate;
                              });
    };
    sim.advance = [&](const Level& level) {
        stepper.step(level, [&](const Stage& stage) { set_rates(law, stage, u, b); });
    };

    double& max_div_b = sim.declare_value("max_div_b", 0.0);
    sim.after_step = [&] { max_div_b = std::max(max_div_b, b.relative_divergence()); };
    sim.record("div_b", [&] { return b.relative_divergence(); });
    sim.record("energy", [&] { return integral(u, plasma::energy); });

    sim.run();

    sim.report("max_div_b", max_div_b);
    if (!problem.is_wave) return;
    const double time = sim.summary().time;
    sim.report("l1_error",
               integral("error", u, b[2],
                        [=] ASHLAR_KERNEL(int i, int j, int k, Point at, View<const double> v, View<const double> z) {
                            const State exact = problem.wave(at, time);
                            return std::abs(v(i, j, k, plasma::flow) - exact[plasma::flow]) +
                                   std::abs((z(i, j, k) + z(i, j, k + 1)) / 2 - exact[plasma::field + 2]);
                        }));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, mhd); }
