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
        const std::vector<std::string> names = names_on(sim.hierarchy().coarsest_geometry(), "velocity", "pressure");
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

// The sides that are 'given', and the gas beyond them. It must outlive the walls that it reads.
class GivenWalls {
public:
    Boundaries read_walls(Simulation& sim, Inputs& inputs, Law law, const Formulas& start) {
        const Geometry& mesh = sim.hierarchy().coarsest_geometry();
        Boundaries walls(Boundary::extrapolated());
        for (const Side side : walls_of(mesh)) {
            const std::string key = side.is_high ? "euler.high_" : "euler.low_";
            const std::string kind = inputs.choose(key + name_of_axis(mesh.coordinates(), side.axis),
                                                   {"outflow", "mirror", "given"}, "that wall");
            if (kind == "mirror") mirror(walls, side);
            if (kind == "given") sides_.push_back(side);
        }
        if (sides_.empty() && !inputs.wants_help()) {
            for (const std::string& name : names_on(mesh, "velocity", "pressure"))
                if (inputs.is_set("euler.wall." + name))
                    inputs.refuse("euler.wall." + name, "no wall is 'given'; make one so, or remove this");
            return walls;
        }
        beyond_ = {sim, "euler.wall.", "beyond a wall that is 'given', if not the same", start};
        const StateAt outside = beyond_.evaluator();
        const Boundary given = boundary_function([=] ASHLAR_KERNEL(int, int, int, Ghost ghost, View<const double>) {
            const State u = law.conserved(outside(ghost.position, ghost.time));
            // An array that is indexed at run time cannot stay in a GPU's registers.
            double wanted = 0;
            ASHLAR_UNROLL
            for (int n = 0; n < count; ++n) wanted = choose(n == ghost.component, u[n], wanted);
            return wanted;
        });
        for (const Side side : sides_) walls.on(side, given);
        return walls;
    }

    // Each rank goes over the whole of each wall on the host, so this is not for every step.
    void require_positive(const Inputs& inputs, const Geometry& mesh, double time) const {
        for (const Side side : sides_) {
            const int first = side.is_high ? mesh.domain().hi[side.axis] + 1 : mesh.domain().lo[side.axis] - 2;
            for_each_point(mesh.domain().with(side.axis, first, first + 1), [&](Index ghost) {
                const Point at = mesh.host_position(ghost);
                for (const int n : {density, pressure})
                    if (!(beyond_[n].at({at.x, at.y, at.z, time}) > 0))
                        inputs.refuse(n == density ? "euler.wall.density" : "euler.wall.pressure",
                                      "it must be positive in the two cells beyond a given wall, at all times");
            });
        }
    }

private:
    std::vector<Side> sides_;
    Formulas beyond_;
};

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
