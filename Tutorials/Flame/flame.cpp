// A premixed flame in a steady wind, with any number of species.
//
// Fuel F turns into product P through a chain of radicals: F -> R1* -> ... -> P. The first reaction runs at the rate
// k T^2 Y(F), where T is the temperature above that of the fresh gas, in units of the flame's. Each later one is faster
// than the one before, and the last gives off the heat. Heat and all species diffuse alike. With a fast chain, T obeys
// dT/dt = D T'' + k T^2 (1 - T), whose front moves at exactly sqrt(k D / 2).

#include <ashlar/ashlar.hpp>

using namespace ashlar;

// The components of the state: the temperature, the fuel, the radicals in turn, and last the product.
constexpr int temperature = 0;
constexpr int fuel = 1;

std::vector<std::string> component_names(int species) {
    std::vector<std::string> names{"T", "Y(F)"};
    for (int radical = 1; radical < species - 1; ++radical) names.push_back("Y(R" + std::to_string(radical) + "*)");
    names.emplace_back("Y(P)");
    return names;
}

// Burnt gas fills the middle of the domain along x, between two exact fronts.
void ignite(Field<double>& state, double thickness) {
    const Geometry& geometry = state.geometry();
    const double middle = (geometry.lo().x + geometry.hi().x) / 2;
    const double half_width = (geometry.hi().x - geometry.lo().x) / 8;
    const AxisTable profile(state.runtime(), geometry, 0, Centring::cell(), 0, [&](double x) {
        return (1 - std::tanh((std::abs(x - middle) - half_width) / (2 * thickness))) / 2;
    });
    const auto burnt = profile.lookup();
    for_each_cell("ignite", updates(state), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u) {
        u(i, j, k, temperature) = burnt(i);
        u(i, j, k, fuel) = 1 - burnt(i);
        u(i, j, k, u.components - 1) = burnt(i);
    });
}

// Fromm's scheme, for one component at a time. It is linear, so fractions that add up to 1 go on doing so.
void blow(AmrField<double>& state, const Level& level, Point wind) {
    const Point cells_per_speed = level.dt() * level.geometry.inverse_spacing();
    apply_fluxes("wind", state, level, reads(state.old(level), Reach{2}),
                 [=] ASHLAR_KERNEL(int i, int j, int k, int axis, int n, View<const double> u) {
                     const Index downwind = (wind[axis] > 0 ? 1 : -1) * Index::unit(axis);
                     const Index upwind = Index(i, j, k) - greater(downwind, 0);
                     const double slope = (u(upwind + downwind, n) - u(upwind - downwind, n)) / 2;
                     return wind[axis] *
                            (u(upwind, n) + (1 - std::abs(wind[axis]) * cells_per_speed[axis]) / 2 * slope);
                 });
}

// The chain is far too stiff for an explicit step. It is linear and runs one way, so backward Euler is one sweep.
void react(Field<double>& state, double dt, double rate, double chain_rate) {
    for_each_cell("react", updates(state), may_fail("the temperature has left the model's range; lower time.cfl"),
                  [=] ASHLAR_KERNEL(int i, int j, int k, View<double> u, Failure failure) {
                      const double heat = u(i, j, k, temperature);
                      if (heat < -0.5 || heat > 1.5) return failure.at(i, j, k);

                      // The fuel burns at the rate that it has half way through the step.
                      const double left = u(i, j, k, fuel);
                      const double early = dt / 2 * rate * square(heat) * left;
                      double flow = dt * rate * square(heat + early) * (left - early);
                      u(i, j, k, fuel) -= flow;

                      const int product = u.components - 1;
                      for (int radical = fuel + 1; radical < product; ++radical) {
                          const double supply = u(i, j, k, radical) + flow;
                          u(i, j, k, radical) = supply / (1 + dt * chain_rate * square(radical - fuel));
                          flow = supply - u(i, j, k, radical);
                      }
                      u(i, j, k, product) += flow;
                      u(i, j, k, temperature) += flow;
                  });
}

double largest_error_of_fractions(const Field<double>& state) {
    return reduce_max("fractions", reads(state), [] ASHLAR_KERNEL(int i, int j, int k, View<const double> u) {
        double total = 0;
        for (int n = fuel; n < u.components; ++n) total += u(i, j, k, n);
        return std::abs(total - 1);
    });
}

struct Totals {
    double mass = 0;
    double energy = 0;  // the heat, and what the unburnt gas has yet to give off
    double product = 0;
};

// Level 0 holds the means of the finer ones, so one pass over it gives the integrals of all components.
Totals totals_of(const AmrField<double>& state) {
    const std::vector<double> sums =
        reduce_bins("totals", state.spec().components, reads(state[0]),
                    [] ASHLAR_KERNEL(int i, int j, int k, Bins bins, View<const double> u) {
                        for (int n = 0; n < u.components; ++n) bins.add(n, u(i, j, k, n));
                    });
    const double volume = state[0].geometry().cell_volume();
    Totals totals{.product = volume * sums.back()};
    for (std::size_t n = fuel; n < sums.size(); ++n) totals.mass += volume * sums[n];
    totals.energy = volume * sums[temperature] + (totals.mass - totals.product);
    return totals;
}

void flame(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {64, 8}, .hi = {1, 0.125, 0.125}, .periodic = {true, true, true}},
                    .tag = {{"T.gradient", {0.002, 0.004}}},
                    .amr = {.max_level = 2, .ratios = {{1, 4}, {2, 2}}},
                    .time = {.stop = 0.1}});
    sim.hierarchy().coarsest_geometry().require_uniform("flame");
    const int species = inputs.get("flame.species", 5, "fuel, radicals and product", between(2, 1000));
    const double diffusivity = inputs.get("flame.diffusivity", 0.002, "of heat and of all species", above(0));
    const double rate = inputs.get("flame.rate", 100.0, "of the fuel's reaction in burnt gas", above(0));
    const double stiffness = inputs.get("flame.stiffness", 1e6, "how much faster the first radical reacts", above(0));
    std::vector<double> speeds = inputs.get_list<double>("flame.wind", {0.2, 0.1}, "velocity of the gas", {1, 3});
    speeds.resize(3);
    const Point wind{speeds[0], speeds[1], speeds[2]};

    auto& state = sim.declare_field({.name = "state",
                                     .components = 1 + species,
                                     .component_names = component_names(species),
                                     .ghosts = 2,
                                     .boundaries = neumann()});
    ImplicitDiffusion diffusion(state);
    // Checkpoints keep these, so that a restarted run reports what an unbroken one would.
    auto& at_start = sim.declare_value("at_start", std::vector<double>(4));
    auto& species_error = sim.declare_value("species_error", 0.0);

    sim.initialise = [&](const Level& level) { ignite(state[level], std::sqrt(2 * diffusivity / rate)); };
    sim.after_initialise = [&] {
        const Totals totals = totals_of(state);
        at_start = {totals.mass, totals.energy, totals.product, sim.hierarchy()[0].time};
    };

    // Only the wind and the fuel's reaction limit the step. Diffusion and the chain do not.
    sim.stable_step = [&](const Level& level) {
        const Point inverse = level.geometry.inverse_spacing();
        const double crossings =
            std::abs(wind.x) * inverse.x + std::abs(wind.y) * inverse.y + std::abs(wind.z) * inverse.z;
        return 1 / std::max(2 * crossings, 2 * rate);
    };

    sim.advance = [&](const Level& level) {
        blow(state, level, wind);
        react(state[level], level.dt(), rate, stiffness * rate);
        diffusion.step(level, {.beta = diffusivity}, {.tolerance = 1e-12});
    };

    sim.after_step = [&] {
        for (const Level& level : sim.hierarchy().levels())
            species_error = std::max(species_error, largest_error_of_fractions(state[level]));
    };

    sim.run();
    const Totals totals = totals_of(state);
    sim.report("species_error", species_error);
    sim.report("mass_drift", totals.mass / at_start[0] - 1);
    sim.report("energy_drift", totals.energy / at_start[1] - 1);
    const double elapsed = sim.summary().time - at_start[3];
    if (elapsed == 0) return;

    // Both fronts turn fuel into product, over the whole cross-section.
    const Point size = state[0].geometry().hi() - state[0].geometry().lo();
    const double speed = (totals.product - at_start[2]) / (2 * size.y * size.z * elapsed);
    sim.report("flame_speed", speed);
    sim.report("speed_error", std::abs(speed / std::sqrt(rate * diffusivity / 2) - 1));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, flame); }
