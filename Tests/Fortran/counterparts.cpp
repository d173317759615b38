// What the Fortran tests do, written in C++. Each scenario gives a list of digests and of reals as their bits.

#include <algorithm>

#include <ashlar/ashlar.hpp>

using namespace ashlar;

namespace counterparts {

struct Answers : std::vector<std::uint64_t> {
    void add(double value) { push_back(std::bit_cast<std::uint64_t>(value)); }
};

Geometry walled() {
    return Geometry({.cells = {12, 8, 6}, .periodic = {false, false, true}, .first_index = {-3, 0, 2}});
}

Hierarchy two_levels(const Runtime& runtime) {
    return {runtime,
            Geometry({.cells = {16, 16}, .periodic = {true, false}}),
            {.max_level = 1, .tile = 4, .fixed = {{1, {{{0, 0.25}, {0.5, 0.75}}}}}}};
}

void set_to_noise(Field<double>& field, int seed) {
    for_each_cell("noise", writes(field), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        Random random(seed, 7, 1, {i, j, k});
        for (int n = 0; n < u.components; ++n) u(i, j, k, n) = random.uniform();
    });
}

Field<double> noise(const Layout& layout, const FieldSpec& spec, int seed) {
    Field<double> field(layout, spec);
    set_to_noise(field, seed);
    return field;
}

// It depends on the ghosts, corners included.
std::uint64_t ghost_digest(const Field<double>& field) {
    Field<double> far(field.layout(), {.name = "far", .components = field.components(), .centring = field.centring()});
    for_each_cell("far", reads(field, Reach{2}), writes(far),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u, View<double> v) {
                      for (int n = 0; n < u.components; ++n)
                          v(i, j, k, n) = u(i - 2, j - 2, k - 2, n) - 3 * u(i + 2, j + 1, k + 2, n);
                  });
    return digest(far);
}

void arithmetic(const Runtime& runtime, Answers& answers) {
    const Layout layout(runtime, walled());
    const Field<double> a = noise(layout, {.name = "a", .components = 3}, 1);
    const Field<double> b = noise(layout, {.name = "b", .components = 3}, 2);
    Field<double> c = noise(layout, {.name = "c", .components = 3}, 3);
    for_each_cell("mix", reads(a), reads(b), updates(c),
                  [] ASHLAR_KERNEL(int i, int j, int k, View<const double> x, View<const double> y, View<double> z) {
                      z(i, j, k, 0) = 2 * x(i, j, k, 1) + 3 * y(i, j, k, 2);
                      z(i, j, k, 2) = 0.3 * x(i, j, k, 0) * (-7 * z(i, j, k, 1)) * y(i, j, k, 2);
                      for (int n = 0; n < 3; ++n)
                          z(i, j, k, n) = z(i, j, k, n) - x(i, j, k, n) + 0.1 * y(i, j, k, n) + 5 * y(i, j, k, 0);
                  });
    answers.push_back(digest(c));
    for (const double value :
         {sum(c, 1), minimum(c, 2), maximum(c), norm_1(c, 2), norm_2(c, 1), norm_max(c, 2), dot(a, c, 1)})
        answers.add(value);
}

void ghosts(const Runtime& runtime, Answers& answers) {
    const Boundary varying = wall_condition([] ASHLAR_KERNEL(Wall wall) {
        return robin(1, wall.position.y * wall.position.y, wall.time * wall.position.z + wall.component);
    });
    const Boundaries walls = Boundaries(neumann())
                                 .on(Side::low(0), 0, dirichlet())
                                 .on(Side::low(0), 1, varying)
                                 .on(Side::low(0), 2, neumann(2))
                                 .on(Side::high(0), 0, varying)
                                 .on(Side::high(0), 1, dirichlet(3))
                                 .on(Side::high(0), 2, Boundary::fixed(4))
                                 .on(Side::low(1), Boundary::extrapolated())
                                 .on(Side::low(1), 2, Boundary::extrapolated_linearly())
                                 .on(Side::high(1), 1, robin(1, 2, 3));
    for (const Centring centring : {Centring::cell(), Centring::face(1), Centring::edge(0), Centring::node()}) {
        Field<double> u =
            noise(Layout(runtime, walled()),
                  {.name = "u", .components = 3, .centring = centring, .ghosts = 2, .boundaries = walls}, 1);
        unify_shared_points(u);
        answers.push_back(digest(u));
        fill_ghosts(u, 0.5);
        answers.push_back(ghost_digest(u));
    }
}

void faces_in_time(const Runtime& runtime, Answers& answers) {
    for (int axis = 0; axis < 2; ++axis) {
        Hierarchy levels = two_levels(runtime);
        AmrField<double> faces(
            levels,
            {.name = "faces", .components = 3, .centring = Centring::face(axis), .ghosts = 2, .boundaries = neumann()});
        levels.build([&](const Level& level) { set_to_noise(faces[level], 1); });
        levels.begin_step(0, 1);
        set_to_noise(faces[0], 2);
        for (const double time : {0.0, 0.25, 1.0}) {
            Field<double> stage = noise(levels[1].layout, faces.spec(), 3);
            faces.fill_ghosts(1, stage, time);
            answers.push_back(ghost_digest(stage));
        }
    }
}

/// A step of level 0 and two of level 1, with their ends.
constexpr std::pair<int, double> subcycle[] = {{0, 0.02}, {1, 0.01}, {1, 0.02}};

struct Mixing {
    ASHLAR_INLINE std::array<double, 3> operator()(int i, int j, int k, int axis, View<const double> v) const {
        std::array<double, 3> flux{};
        for (int n = 0; n < 3; ++n)
            flux[n] = (n + 1 + 3 * axis) * (v(Index(i, j, k) - Index::unit(axis), n) - v(i, j, k, n));
        return flux;
    }
};

void conservation(const Runtime& runtime, Answers& answers) {
    Hierarchy levels = two_levels(runtime);
    AmrField<double> u(levels, {.name = "u", .components = 3, .ghosts = 1, .boundaries = neumann()});
    levels.build([&](const Level& level) { set_to_noise(u[level], 1); });
    for (const auto& [level, time] : subcycle) {
        levels.begin_step(level, time);
        apply_fluxes("mix", u, levels[level], reads(u.old(level), Reach{1}), Mixing{});
    }
    levels.synchronise(0);
    answers.push_back(digest(u));
}

void stages(const Runtime& runtime, Answers& answers) {
    Hierarchy levels = two_levels(runtime);
    AmrField<double> u(levels, {.name = "u", .components = 3, .ghosts = 1, .boundaries = dirichlet()});
    levels.build([&](const Level& level) { set_to_noise(u[level], 1); });
    const std::vector<double>& outflow = u.track_outflow();
    RungeKutta stepper({&u}, 3);
    for (const auto& [level, time] : subcycle) {
        levels.begin_step(level, time);
        stepper.step(levels[level], [&](const Stage& stage) {
            apply_fluxes("mix", u, stage, reads(stage.values(u), Reach{1}), Mixing{});
        });
    }
    levels.synchronise(0);
    answers.push_back(digest(u));
    answers.add(integral(u, 1));
    answers.add(outflow[1]);
}

void curls(const Runtime& runtime, Answers& answers) {
    for (const bool in_stages : {false, true}) {
        Hierarchy levels = two_levels(runtime);
        AmrField<double> x(levels, FaceVector::component_spec({.name = "b"}, 0));
        AmrField<double> y(levels, FaceVector::component_spec({.name = "b"}, 1));
        AmrField<double> z(levels, FaceVector::component_spec({.name = "b"}, 2));
        FaceVector b(x, y, z);
        RungeKutta stepper({&x, &y, &z}, 2);
        levels.build({});
        int seed = 3;
        for (const auto& [level, time] : subcycle) {
            levels.begin_step(level, time);
            EdgeVector edges = FaceVector::make_edges(levels[level]);
            for (Field<double>& along : edges) {
                set_to_noise(along, ++seed);
                unify_shared_points(along);
            }
            if (in_stages)
                stepper.step(levels[level], [&](const Stage& stage) { b.apply_curl(stage, edges); });
            else
                b.apply_curl(levels[level], edges);
        }
        levels.synchronise(0);
        for (int axis = 0; axis < 3; ++axis) answers.push_back(digest(b[axis]));
        set_to_noise(x[1], 1);
        answers.add(b.relative_divergence());
    }
}

void solves(const Runtime& runtime, Answers& answers) {
    Hierarchy levels = two_levels(runtime);
    const Boundary varying =
        wall_condition([] ASHLAR_KERNEL(Wall wall) { return dirichlet(wall.position.x + wall.time); });
    AmrField<double> u(
        levels, {.name = "u", .components = 2, .boundaries = Boundaries(dirichlet()).on(Side::high(1), 1, varying)});
    AmrField<double> rhs(levels, {.name = "rhs", .components = 2});
    AmrField<double> out(levels, rhs.spec());
    AmrField<double> alpha(levels, {.name = "alpha"});
    AmrField<double> x(levels, {.name = "x", .components = 2, .centring = Centring::face(0)});
    AmrField<double> y(levels, {.name = "y", .components = 2, .centring = Centring::face(1)});
    AmrField<double> nodes(levels, {.name = "nodes", .centring = Centring::node(), .boundaries = dirichlet()});
    levels.build([&](const Level& level) {
        set_to_noise(rhs[level], 1);
        set_to_noise(alpha[level], 2);
        fill(x[level], 2);
        fill(y[level], 3);
    });

    const SolveReport report = solve(Poisson{{x, y}}, u, rhs);
    answers.add(report.iterations);
    answers.add(report.relative_residual);
    answers.push_back(digest(u));
    solve(Helmholtz{2, alpha, 3, 4.0}, Unknown(u).levels(1, 1).at(0), rhs, {.tolerance = 1e-5});
    answers.push_back(digest(u));
    solve(Viscous{alpha, 0.1, 2.0, 0.5}, u, rhs, {.absolute_tolerance = 1e-6});
    answers.push_back(digest(u));
    ashlar::apply(Helmholtz{}, Unknown(u).at(2), out);
    answers.push_back(digest(out));
    residual(Poisson{}, Unknown(u[1]).above(u[0]), rhs[1], out[1]);
    answers.push_back(digest(out));
    fluxes(Poisson{}, u, {x, y});
    answers.push_back(digest(y));
    nodal_divergence(u, nodes);
    nodal_gradient(nodes, out);
    answers.push_back(digest(out));
    ashlar::apply(Poisson{}, Unknown(u).levels(0, 0), out);
    answers.push_back(digest(out));
}

void projections(const Runtime& runtime, Answers& answers) {
    Hierarchy levels = two_levels(runtime);
    AmrField<double> u(levels, {.name = "u", .components = 2, .boundaries = neumann()});
    AmrField<double> x(levels, {.name = "x", .centring = Centring::face(0)});
    AmrField<double> y(levels, {.name = "y", .centring = Centring::face(1)});
    AmrField<double> cells(levels, {.name = "cells", .boundaries = dirichlet()});
    AmrField<double> nodes(levels, {.name = "nodes", .centring = Centring::node(), .boundaries = dirichlet()});
    levels.build([&](const Level& level) {
        set_to_noise(x[level], 1);
        set_to_noise(y[level], 2);
        set_to_noise(u[level], 3);
        unify_shared_points(x[level]);
    });
    const SolveReport on_faces = project_faces({x, y}, cells, 2.0);
    const SolveReport on_cells = project_cells(u, nodes, 1.0, {.tolerance = 1e-6});
    for (const AmrField<double>* field : {&x, &y, &cells, &u, &nodes}) answers.push_back(digest(*field));
    answers.add(on_faces.relative_residual);
    answers.add(on_cells.relative_residual);
}

void particles(const Runtime& runtime, Answers& answers) {
    Hierarchy levels = two_levels(runtime);
    AmrField<double> force(levels, {.name = "force", .components = 3, .ghosts = 2, .boundaries = neumann()});
    AmrField<double> density(levels, {.name = "density", .components = 3});
    Species dust(levels,
                 {.name = "dust", .walls = ParticleWalls(WallAction::reflect).on(Side::high(1), WallAction::absorb)});
    const auto vx = dust.add_attribute("vx", Along{0});
    const auto vy = dust.add_attribute<float>("vy", Along{1});
    levels.build([&](const Level& level) { set_to_noise(force[level], 1); });
    force.fill_ghosts();

    create_particles("scatter", dust, 3, [] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
        Random random(5, 0, p.id());
        p.move_to(birth.at({random.uniform(), random.uniform(), random.uniform()}));
    });
    for_each_particle("push", moves(dust), gathers(force), gathers(force, Shape::quadratic),
                      [=] ASHLAR_KERNEL(MovingParticle p, Gather<> linear, Gather<> smooth) {
                          p[vx] = linear(p.position(), 1);
                          p[vy] = float(smooth(p.position(), 2));
                          p[vy] = float(p[vy] + -1.0 * linear(p.position(), 0));
                          p.move_by({0.3 * p[vx], 0.3 * p[vy]});
                      });
    answers.push_back(digest(dust));
    deposit(dust, vx, density, {.shape = Shape::nearest, .component = 2, .factor = 2});
    deposit("count", dust, density, {.component = 2, .adds = true}, [] ASHLAR_KERNEL(ConstParticle) { return 1.0; });
    answers.push_back(digest(density));
    answers.add(reduce_sum("sum", reads(dust), [=] ASHLAR_KERNEL(ConstParticle p) { return p[vx]; }));
    answers.add(reduce_min("least", reads(dust), [=] ASHLAR_KERNEL(ConstParticle p) { return p[vy]; }));
    answers.add(reduce_max("most", reads(dust), [=] ASHLAR_KERNEL(ConstParticle p) { return p[vx]; }));
    answers.add(double(dust.tally().absorbed));
}

void randoms(const Runtime& /*runtime*/, Answers& answers) {
    Random random(3, std::int64_t{1} << 33, std::int64_t{1} << 40);
    answers.add(random.uniform());
    answers.add(random.normal());
    answers.add(double(random.poisson(1000)));
}

void table(const Runtime& runtime, Answers& answers) {
    TableSpec spec{.axes = {{0, 0.1, 0.5, 0.9}, {0.2, 0.3, 1}, {0, 0.7}}, .components = 2};
    for (int n = 1; n <= 48; ++n) spec.values.push_back(1.0 / n);
    const LookupTable rates(runtime, spec);
    Field<double> u = noise(Layout(runtime, walled()), {.name = "u", .components = 3}, 1);
    const auto rate = rates.lookup().component(1);
    for_each_cell("look up", updates(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
        v(i, j, k, 0) = rate(v(i, j, k, 0), v(i, j, k, 1), v(i, j, k, 2));
    });
    answers.push_back(digest(u));
}

}  // namespace counterparts

/// Returns the number of answers.
extern "C" int counterpart(const char* name, std::uint64_t* answers) {
    using namespace counterparts;
    const std::map<std::string, void (*)(const Runtime&, Answers&)> scenarios{{"arithmetic", arithmetic},
                                                                              {"ghosts", ghosts},
                                                                              {"faces in time", faces_in_time},
                                                                              {"conservation", conservation},
                                                                              {"stages", stages},
                                                                              {"curls", curls},
                                                                              {"solves", solves},
                                                                              {"projections", projections},
                                                                              {"particles", particles},
                                                                              {"randoms", randoms},
                                                                              {"table", table}};
    Answers found;
    scenarios.at(name)(Runtime(), found);
    std::ranges::copy(found, answers);
    return int(found.size());
}
