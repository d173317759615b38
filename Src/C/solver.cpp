#include "ashlar/multigrid/implicit_diffusion.hpp"
#include "ashlar/multigrid/project.hpp"
#include "equations.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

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

CurlCurl curl_curl_of(const ashlar_curl_curl* equation) {
    return {coefficient_of(required(NAMED(equation)).alpha, "alpha"), coefficient_of(equation->beta, "beta")};
}

template <class T>
EdgeUnknown<T> edge_unknown_of(int count, const ashlar_unknown u[]) {
    if (list_of(NAMED(u), count).size() != 3)
        refuse("u", "has {} fields; give one for the edges along each of x, y and z", count);
    return {unknown_of<T>({&u[0], "u"}), unknown_of<T>({&u[1], "u"}), unknown_of<T>({&u[2], "u"})};
}

template <class T>
EdgeFields<T> edge_fields_of(Named<const ashlar_handle*> given) {
    const auto along = [&](int axis) { return fields_of<T>({list_of(given, 3)[axis], given.name}); };
    return {along(0), along(1), along(2)};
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

int ashlar_curl_curl_solve(ashlar_handle solver, const ashlar_curl_curl* equation, int count, const ashlar_unknown u[],
                           const ashlar_handle rhs[], const ashlar_solve_options* options,
                           ashlar_solve_report* report) {
    return guarded(__func__, [&] {
        run_solve(options, report, [&](const SolveOptions& chosen) {
            const EdgeUnknown<double> unknown = edge_unknown_of<double>(count, u);
            Solver for_once;
            return (solver != 0 ? object_of<Solver>(NAMED(solver)) : for_once)
                .solve(curl_curl_of(equation), unknown, edge_fields_of<const double>(NAMED(rhs)), chosen);
        });
    });
}

int ashlar_curl_curl_apply(const ashlar_curl_curl* equation, int count, const ashlar_unknown u[],
                           const ashlar_handle result[]) {
    return guarded(__func__, [&] {
        const EdgeUnknown<const double> unknown = edge_unknown_of<const double>(count, u);
        ashlar::apply(curl_curl_of(equation), unknown, edge_fields_of<double>(NAMED(result)));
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
