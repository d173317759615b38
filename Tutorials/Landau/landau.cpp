// Linear Landau damping of a plasma wave, by an electrostatic particle-in-cell scheme. Lengths are in Debye lengths,
// times in inverse plasma frequencies, and the ions are a uniform background.

#include <ashlar/ashlar.hpp>

using namespace ashlar;

struct Sample {
    double time;
    double value;
};

// The maxima of evenly spaced samples, each from the parabola through the highest three.
std::vector<Sample> peaks_of(const std::vector<double>& times, const std::vector<double>& values) {
    std::vector<Sample> peaks;
    for (std::size_t n = 1; n + 1 < values.size(); ++n) {
        const double rise = values[n] - values[n - 1];
        const double fall = values[n] - values[n + 1];
        if (rise <= 0 || fall < 0) continue;
        const double shift = (rise - fall) / (2 * (rise + fall));
        peaks.push_back({times[n] + shift * (times[n] - times[n - 1]), values[n] + shift * (rise - fall) / 4});
    }
    return peaks;
}

// Of the line that fits best.
double slope_of(const std::vector<Sample>& samples) {
    double mean_time = 0;
    for (const Sample& sample : samples) mean_time += sample.time / double(samples.size());
    double covariance = 0;
    double variance = 0;
    for (const Sample& sample : samples) {
        covariance += (sample.time - mean_time) * sample.value;
        variance += square(sample.time - mean_time);
    }
    return covariance / variance;
}

// The field's strength peaks twice in each period.
void report_damping(Simulation& sim, std::vector<Sample> peaks) {
    std::erase_if(peaks, [](const Sample& peak) { return peak.time <= 1 || peak.time >= 15; });
    if (peaks.size() < 2) return;
    sim.report("damping_rate", slope_of(peaks));
    for (int number = 0; Sample & peak : peaks) peak.value = pi * number++;
    sim.report("frequency", slope_of(peaks));
}

void landau(const Runtime& runtime, Inputs& inputs) {
    Simulation sim(runtime, inputs,
                   {.mesh = {.cells = {128}, .hi = {4 * pi, 1, 1}, .periodic = {true, true, true}},
                    .time = {.stop = 16, .cfl = 1}});
    sim.hierarchy().coarsest_geometry().require_uniform("landau");
    const double amplitude = inputs.get("landau.amplitude", 0.01, "of the ripple in density", between(0, 1));
    const int speeds = inputs.get("landau.speeds", 128, "beams from -6 to 6 thermal speeds", between(1, 10000));
    const int places = inputs.get("landau.places", 4, "particles of each beam in a cell", between(1, 10000));
    const double step = inputs.get("landau.dt", 0.05, "time step", above(0));

    const Geometry& mesh = sim.hierarchy().coarsest_geometry();
    const double wavenumber = 2 * pi / (mesh.hi().x - mesh.lo().x);
    auto& density = sim.declare_field({.name = "density", .centring = Centring::node()});
    auto& potential = sim.declare_field({.name = "potential", .centring = Centring::node()});
    auto& gradient =
        sim.declare_field({.name = "gradient", .components = mesh.dimensions(), .ghosts = 1, .evolves = false});
    Species& electrons = sim.declare_species({.name = "electrons"});
    const Attribute v = electrons.add_attribute("v", Along{0});
    const Attribute weight = electrons.add_attribute("weight");

    auto& times = sim.declare_value("times", std::vector<double>{});
    auto& log_strengths = sim.declare_value("log_strengths", std::vector<double>{});
    const auto find_field = [&] {
        deposit(electrons, weight, density);
        solve(Poisson{}, potential, density, {.remove_mean = true});  // the mean is that of the ions
        nodal_gradient(potential, gradient);
        gradient.fill_ghosts();
        times.push_back(sim.hierarchy()[0].time);
        log_strengths.push_back(std::log(norm_2(gradient[0]) + 1e-300));
    };
    const auto kick_and_drift = [&](double kick, double drift) {
        for_each_particle("push", moves(electrons), gathers(gradient),
                          [=] ASHLAR_KERNEL(MovingParticle p, Gather<> force) {
                              p[v] += kick * force(p.position());
                              p.move_by({drift * p[v]});
                          });
    };

    // A quiet start: a lattice in position and velocity, with the ripple and the Maxwellian in the weights.
    sim.after_initialise = [&] {
        create_particles("load", electrons, speeds * places, [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
            const int beam = birth.number / places;
            const double between_beams = 12.0 / speeds;
            const double volume = birth.spacing.x * birth.spacing.y * birth.spacing.z / places;
            p.move_to(birth.at({(birth.number % places + 0.5) / places, 0.5, 0.5}));
            p[v] = (beam + 0.5) * between_beams - 6;
            p[weight] = (1 + amplitude * std::cos(wavenumber * p.position().x)) * volume * std::exp(-square(p[v]) / 2) /
                        std::sqrt(2 * pi) * between_beams;
        });
        find_field();
    };

    sim.stable_step = [&](const Level&) { return step; };

    // Leapfrog, in the form that leaves positions and velocities at one time.
    sim.advance_all = [&](const std::vector<Level>& levels) {
        const double dt = levels.front().dt();
        kick_and_drift(dt / 2, dt);
        find_field();
        kick_and_drift(dt / 2, 0);
    };

    sim.run();
    report_damping(sim, peaks_of(times, log_strengths));
}

int main(int argc, char** argv) { return ashlar::run(argc, argv, landau); }
