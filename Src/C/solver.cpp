#include "ashlar/multigrid/implicit_diffusion.hpp"
#include "ashlar/multigrid/project.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

template <class T>
constexpr Use use_of = std::is_const_v<T> ? Use::read : Use::write;

template <class T, class Take>
auto with_doubles(Handle field, const Take& take) {
    if (kind_of(field) == Kind::amr_field) return take(amr_field_of<double>(field));
    return take(field_of<double>(field, use_of<T>));
}

template <class T>
Fields<T> fields_of(std::span<const ashlar_handle> handles, const char* name) {
    Fields<T> fields;
    for (const ashlar_handle handle : handles) with_doubles<T>({handle, name}, [&](auto& field) { fields.add(field); });
    return fields;
}

template <class T>
Fields<T> fields_of(Handle field) {
    return fields_of<T>({&field.value, 1}, field.name);
}

Coefficient coefficient_of(const ashlar_coefficient& given, const char* name, double fallback = 1) {
    if (given.count < 0 || given.count > 3) refuse(name, "has {} fields; give one, or one per axis", given.count);
    const std::optional<double> number = GIVEN(given, number);
    if (number && given.count > 0) refuse(name, "has both a number and fields; give one or the other");
    Coefficient coefficient(given.count == 0 ? number.value_or(fallback) : 0);
    coefficient.fields = fields_of<const double>({given.fields, std::size_t(given.count)}, name);
    return coefficient;
}

Equation equation_of(const ashlar_equation* equation) {
    const ashlar_equation& given = required(NAMED(equation));
    const int kind = one_of({given.kind, "equation"}, ASHLAR_POISSON, ASHLAR_VISCOUS);
    const auto is_given = [](const ashlar_coefficient& one) { return GIVEN(one, number) || one.count != 0; };
    const char* stray = kind != ASHLAR_HELMHOLTZ && GIVEN(given, a)       ? "a"
                        : kind == ASHLAR_POISSON && is_given(given.alpha) ? "alpha"
                        : kind == ASHLAR_POISSON && GIVEN(given, b)       ? "b"
                        : kind != ASHLAR_VISCOUS && is_given(given.kappa) ? "kappa"
                                                                          : nullptr;
    if (stray != nullptr) refuse("equation", "gives '{}', which its kind does not take", stray);
    const Coefficient beta = coefficient_of(given.beta, kind == ASHLAR_VISCOUS ? "eta" : "beta");
    if (kind == ASHLAR_POISSON) return Poisson{beta};
    const Coefficient alpha = coefficient_of(given.alpha, "alpha");
    const double b = GIVEN(given, b).value_or(1);
    if (kind == ASHLAR_HELMHOLTZ) return Helmholtz{GIVEN(given, a).value_or(1), alpha, b, beta};
    return Viscous{alpha, b, beta, coefficient_of(given.kappa, "kappa", 0)};
}

template <class T>
Unknown<T> unknown_of(Named<const ashlar_unknown*> u) {
    const ashlar_unknown& given = required(u);
    const std::optional<int> last_level = GIVEN(given, last_level);
    Unknown<T> unknown = with_doubles<T>({given.field, u.name}, [](auto& field) { return Unknown<T>(field); });
    if (const AmrField<double>* levels = unknown.spec().layered)
        unknown.levels(given.first_level, last_level.value_or(levels->hierarchy().level_count() - 1));
    else if (given.first_level != 0 || given.last_level != 0)
        refuse(u.name, "is a field on one level, so no levels of it can be chosen");
    if (given.above != 0) unknown.above(field_of<double>({given.above, "above"}, Use::read));
    if (const std::optional<double> time = GIVEN(given, time)) unknown.at(*time);
    if (given.first_component != 0 || given.components != 0) {
        const FieldSpec& spec = *with_doubles<T>({given.field, u.name}, [](auto& field) { return &field.spec(); });
        const Named first{given.first_component, "first_component"};
        const int count = given.components != 0 ? given.components : spec.components - component_of(first, spec);
        require_components(first, {count, "components"}, spec);
        unknown.components(first.value, count);
    }
    if (given.is_homogeneous) unknown.homogeneous();
    return unknown;
}

// Calls `run(options)`, and reports on it even if it throws.
template <class Run>
void run_solve(const ashlar_solve_options* options, ashlar_solve_report* report, const Run& run) {
    const ashlar_solve_options given = or_defaults(options);
    const SolveOptions usual;
    const auto tell = [&](const SolveReport& made) {
        if (report != nullptr)
            *report = {made.converged(), made.iterations, made.residual, made.relative_residual, made.round_off_floor};
    };
    try {
        tell(run(SolveOptions{.tolerance = GIVEN(given, tolerance).value_or(usual.tolerance),
                              .absolute_tolerance = given.absolute_tolerance,
                              .max_iterations = GIVEN(given, max_iterations).value_or(usual.max_iterations),
                              .remove_mean = given.remove_mean,
                              .accept_floor = GIVEN(given, accept_floor).value_or(usual.accept_floor),
                              .must_converge = !given.need_not_converge}));
    } catch (const SolveError& error) {
        tell(error.report());
        throw;
    }
}

void project_on_faces(std::span<const ashlar_handle> velocity, const ashlar_unknown* potential,
                      const ashlar_coefficient* beta, const ashlar_solve_options* options, ashlar_solve_report* report,
                      const Fields<const double>& divergence) {
    run_solve(options, report, [&](const SolveOptions& chosen) {
        return project_faces(fields_of<double>(velocity, "velocity"), unknown_of<double>(NAMED(potential)),
                             coefficient_of(or_defaults(beta), "beta"), chosen, divergence);
    });
}

void project_on_cells(const ashlar_unknown* velocity, const ashlar_unknown* potential, const ashlar_coefficient* beta,
                      const ashlar_solve_options* options, ashlar_solve_report* report,
                      const Fields<const double>& divergence) {
    run_solve(options, report, [&](const SolveOptions& chosen) {
        return project_cells(unknown_of<double>(NAMED(velocity)), unknown_of<double>(NAMED(potential)),
                             coefficient_of(or_defaults(beta), "beta"), chosen, divergence);
    });
}

}  // namespace

int ashlar_solve(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                 const ashlar_solve_options* options, ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        run_solve(options, report, [&](const SolveOptions& chosen) {
            return solve(equation_of(equation), unknown_of<double>(NAMED(u)), fields_of<const double>(NAMED(rhs)),
                         chosen);
        });
    });
}

int ashlar_solver_create(ashlar_handle* solver) {
    return guarded(__func__, [&] { required(NAMED(solver)) = make<Solver>(); });
}

int ashlar_solver_solve(ashlar_handle solver, const ashlar_equation* equation, const ashlar_unknown* u,
                        ashlar_handle rhs, const ashlar_solve_options* options, ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        run_solve(options, report, [&](const SolveOptions& chosen) {
            return object_of<Solver>(NAMED(solver))
                .solve(equation_of(equation), unknown_of<double>(NAMED(u)), fields_of<const double>(NAMED(rhs)),
                       chosen);
        });
    });
}

int ashlar_apply_operator(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle result) {
    return guarded(__func__, [&] {
        ashlar::apply(equation_of(equation), unknown_of<const double>(NAMED(u)), fields_of<double>(NAMED(result)));
    });
}

int ashlar_compute_residual(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle rhs,
                            ashlar_handle result) {
    return guarded(__func__, [&] {
        residual(equation_of(equation), unknown_of<const double>(NAMED(u)), fields_of<const double>(NAMED(rhs)),
                 fields_of<double>(NAMED(result)));
    });
}

int ashlar_compute_fluxes(const ashlar_equation* equation, const ashlar_unknown* u, int count,
                          const ashlar_handle faces[]) {
    return guarded(__func__, [&] {
        fluxes(equation_of(equation), unknown_of<const double>(NAMED(u)),
               fields_of<double>(list_of(NAMED(faces), count), "faces"));
    });
}

int ashlar_compute_wall_fluxes(const ashlar_equation* equation, const ashlar_unknown* u, ashlar_handle cells) {
    return guarded(__func__, [&] {
        wall_fluxes(equation_of(equation), unknown_of<const double>(NAMED(u)), fields_of<double>(NAMED(cells)));
    });
}

int ashlar_nodal_divergence(const ashlar_unknown* velocity, ashlar_handle nodes) {
    return guarded(__func__, [&] {
        nodal_divergence(unknown_of<const double>(NAMED(velocity)), fields_of<double>(NAMED(nodes)));
    });
}

int ashlar_nodal_gradient(const ashlar_unknown* potential, ashlar_handle cells) {
    return guarded(
        __func__, [&] { nodal_gradient(unknown_of<const double>(NAMED(potential)), fields_of<double>(NAMED(cells))); });
}

int ashlar_project_faces(int count, const ashlar_handle velocity[], const ashlar_unknown* potential,
                         const ashlar_coefficient* beta, const ashlar_solve_options* options,
                         ashlar_solve_report* report) {
    return guarded(__func__,
                   [&] { project_on_faces(list_of(NAMED(velocity), count), potential, beta, options, report, {}); });
}

int ashlar_project_faces_onto(int count, const ashlar_handle velocity[], const ashlar_unknown* potential,
                              const ashlar_coefficient* beta, const ashlar_solve_options* options,
                              ashlar_solve_report* report, ashlar_handle divergence) {
    return guarded(__func__, [&] {
        project_on_faces(list_of(NAMED(velocity), count), potential, beta, options, report,
                         fields_of<const double>(NAMED(divergence)));
    });
}

int ashlar_project_cells(const ashlar_unknown* velocity, const ashlar_unknown* potential,
                         const ashlar_coefficient* beta, const ashlar_solve_options* options,
                         ashlar_solve_report* report) {
    return guarded(__func__, [&] { project_on_cells(velocity, potential, beta, options, report, {}); });
}

int ashlar_project_cells_onto(const ashlar_unknown* velocity, const ashlar_unknown* potential,
                              const ashlar_coefficient* beta, const ashlar_solve_options* options,
                              ashlar_solve_report* report, ashlar_handle divergence) {
    return guarded(__func__, [&] {
        project_on_cells(velocity, potential, beta, options, report, fields_of<const double>(NAMED(divergence)));
    });
}

int ashlar_implicit_diffusion_create(ashlar_handle amr_field, int first, int count, ashlar_handle* diffusion) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(diffusion));
        AmrField<double>& field = amr_field_of<double>(NAMED(amr_field));
        if (count == ASHLAR_ALL) count = field.spec().components - component_of(NAMED(first), field.spec());
        require_components(NAMED(first), NAMED(count), field.spec());
        result = make_keeping<ImplicitDiffusion>({keeper_of(NAMED(amr_field))}, field, first, count);
    });
}

int ashlar_implicit_diffusion_step(ashlar_handle diffusion, int level, const ashlar_coefficient* alpha,
                                   const ashlar_coefficient* beta, const ashlar_solve_options* options,
                                   ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        auto& found = object_of<ImplicitDiffusion>(NAMED(diffusion));
        const DiffusionCoefficients coefficients{coefficient_of(or_defaults(alpha), "alpha"),
                                                 coefficient_of(or_defaults(beta), "beta")};
        run_solve(options, report, [&](const SolveOptions& chosen) {
            return found.step(found.hierarchy()[level], coefficients, chosen);
        });
    });
}
