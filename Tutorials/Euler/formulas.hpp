#pragma once

// A problem that the inputs state: formulas for the gas at the start and beyond the walls, and the kind of each wall.

#include "gas.hpp"

namespace gas {

// What a kernel captures.
struct StateAt {
    std::array<Formula::Evaluator, count> primitives;

    ASHLAR_INLINE State operator()(Point at, double time) const {
        State w{};
        ASHLAR_UNROLL
        for (int n = 0; n < count; ++n) w[n] = primitives[n](at, time);
        return w;
    }
};

// The primitive variables, as formulas of the place and the time.
class Formulas {
public:
    Formulas() = default;
    // Those that are not set are the `usual` ones, or else of a gas at rest with unit density and pressure.
    Formulas(Simulation& sim, const std::string& prefix, const std::string& where, const Formulas& usual = {}) {
        const std::array<std::string, count> names{"density", "velocity_x", "velocity_y", "velocity_z", "pressure"};
        for (int n = 0; n < count; ++n) {
            const std::string at_rest = n == density || n == pressure ? "1" : "0";
            formulas_[n] = sim.read_formula(prefix + names[n], usual.formulas_[n] ? usual.formulas_[n].text() : at_rest,
                                            "a formula of the place and t, " + where);
        }
    }

    [[nodiscard]] const Formula& operator[](int variable) const { return formulas_[variable]; }

    [[nodiscard]] StateAt evaluator() const {
        StateAt state;
        for (int n = 0; n < count; ++n) state.primitives[n] = formulas_[n].evaluator();
        return state;
    }

private:
    std::array<Formula, count> formulas_;
};

inline void mirror(Boundaries& walls, Side side) {
    walls.on(side, neumann()).on(side, along_x + side.axis, dirichlet());
}

// `beyond` must outlive the walls.
inline Boundaries read_walls(Inputs& inputs, const Geometry& mesh, Law law, const Formulas& beyond) {
    const StateAt outside = beyond.evaluator();
    const Boundary given = boundary_function([=] ASHLAR_KERNEL(int, int, int, Ghost ghost, View<const double>) {
        const State u = law.conserved(outside(ghost.position, ghost.time));
        // An array that is indexed at run time cannot stay in a GPU's registers.
        double wanted = 0;
        ASHLAR_UNROLL
        for (int n = 0; n < count; ++n) wanted = choose(n == ghost.component, u[n], wanted);
        return wanted;
    });
    Boundaries walls(Boundary::extrapolated());
    for (const Side side : walls_of(mesh)) {
        const std::string kind = inputs.choose("euler." + name_of(side), {"outflow", "mirror", "given"}, "that wall");
        if (kind == "mirror") mirror(walls, side);
        if (kind == "given") walls.on(side, given);
    }
    return walls;
}

inline void start_from(const Formulas& start, Law law, Field<double>& u, const Inputs& inputs) {
    for (int n = 0; n < count; ++n) fill(u.subfield(n), start[n]);
    for (const int n : {density, pressure})
        if (!(minimum(u, n) > 0))
            inputs.refuse(n == density ? "euler.density" : "euler.pressure", "it must be positive in every cell");
    for_each_cell("conserved", updates(u), [=] ASHLAR_KERNEL(int i, int j, int k, View<double> v) {
        store(law.conserved(load(v, {i, j, k})), v, {i, j, k});
    });
}

}  // namespace gas
