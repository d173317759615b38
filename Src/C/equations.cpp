#include "equations.hpp"

namespace ashlar::c {
namespace {

static_assert(ASHLAR_STALLED == int(SolveReport::Status::stalled) &&
              ASHLAR_DIVERGED == int(SolveReport::Status::diverged));
static_assert(ASHLAR_GMRES == int(Krylov::gmres) && ASHLAR_CG == int(Krylov::cg));

template <class T>
constexpr Use use_of = std::is_const_v<T> ? Use::read : Use::write;

template <class T, class Take>
auto with_doubles(Handle field, const Take& take) {
    if (kind_of(field) == Kind::amr_field) return take(amr_field_of<double>(field));
    return take(field_of<double>(field, use_of<T>));
}

}  // namespace

template <class T>
Fields<T> fields_of(std::span<const ashlar_handle> handles, const char* name) {
    Fields<T> fields;
    for (const ashlar_handle handle : handles) with_doubles<T>({handle, name}, [&](auto& field) { fields.add(field); });
    return fields;
}

Coefficient coefficient_of(const ashlar_coefficient& given, const char* name, double fallback) {
    if (given.count < 0 || given.count > 3) refuse(name, "has {} fields; give one, or one per axis", given.count);
    const std::optional<double> number = GIVEN(given, number);
    if (number && given.count > 0) refuse(name, "has both a number and fields; give one or the other");
    Coefficient coefficient(given.count == 0 ? number.value_or(fallback) : 0);
    coefficient.fields = fields_of<const double>({given.fields, std::size_t(given.count)}, name);
    return coefficient;
}

Equation equation_of(const ashlar_equation* equation) {
    const ashlar_equation& given = required(NAMED(equation));
    const int kind = one_of({given.kind, "equation"}, ASHLAR_POISSON, ASHLAR_SEVEN_POINT);
    const auto is_given = [](const ashlar_coefficient& one) { return GIVEN(one, number) || one.count != 0; };
    const bool has_mass = kind == ASHLAR_HELMHOLTZ || kind == ASHLAR_VISCOUS;
    const char* stray = kind != ASHLAR_HELMHOLTZ && GIVEN(given, a)          ? "a"
                        : !has_mass && is_given(given.alpha)                 ? "alpha"
                        : !has_mass && GIVEN(given, b)                       ? "b"
                        : kind != ASHLAR_VISCOUS && is_given(given.kappa)    ? "kappa"
                        : kind == ASHLAR_SEVEN_POINT && is_given(given.beta) ? "beta"
                        : kind != ASHLAR_SEVEN_POINT && given.stencil != 0   ? "stencil"
                                                                             : nullptr;
    if (stray != nullptr) refuse("equation", "gives '{}', which its kind does not take", stray);
    if (kind == ASHLAR_SEVEN_POINT) return SevenPoint{fields_of<const double>({given.stencil, "stencil"})};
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

void run_solve(const ashlar_solve_options* options, ashlar_solve_report* report,
               const std::function<SolveReport(const SolveOptions&)>& run) {
    const ashlar_solve_options given = or_defaults(options);
    const SolveOptions usual;
    const auto tell = [&](const SolveReport& made) {
        if (report != nullptr)
            *report = {made.converged(),     made.iterations,       made.residual,   made.relative_residual,
                       made.round_off_floor, made.inner_iterations, int(made.status)};
    };
    try {
        tell(run(SolveOptions{.tolerance = GIVEN(given, tolerance).value_or(usual.tolerance),
                              .absolute_tolerance = given.absolute_tolerance,
                              .max_iterations = GIVEN(given, max_iterations).value_or(usual.max_iterations),
                              .remove_mean = given.remove_mean,
                              .accept_floor = GIVEN(given, accept_floor).value_or(usual.accept_floor),
                              .must_converge = !given.need_not_converge,
                              .method = Krylov(one_of({given.method, "method"}, ASHLAR_AUTOMATIC_METHOD, ASHLAR_GMRES)),
                              .restart = GIVEN(given, restart).value_or(usual.restart)}));
    } catch (const SolveError& error) {
        tell(error.report());
        throw;
    }
}

template Fields<double> fields_of(std::span<const ashlar_handle>, const char*);
template Fields<const double> fields_of(std::span<const ashlar_handle>, const char*);
template Unknown<double> unknown_of(Named<const ashlar_unknown*>);
template Unknown<const double> unknown_of(Named<const ashlar_unknown*>);

}  // namespace ashlar::c
