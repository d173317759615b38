#include <algorithm>

#include "ashlar/fft/pencils/mode_table.hpp"
#include "ashlar/multigrid/direct_solver.hpp"
#include "equations.hpp"

using namespace ashlar;
using namespace ashlar::c;

static_assert(ASHLAR_SPECTRAL_DERIVATIVES == int(Derivatives::spectral));

int ashlar_has_fft(bool* has) {
    return guarded(__func__, [&] { required(NAMED(has)) = has_fft(); });
}

int ashlar_fft_create(ashlar_handle like, bool is_complex, ashlar_handle* fft) {
    return guarded(__func__, [&] {
        required(NAMED(fft)) = make<Fft>(field_of<double>(NAMED(like), Use::read), FftSpec{is_complex});
    });
}

int ashlar_fft_make_spectrum(ashlar_handle fft, int components, ashlar_handle* spectrum) {
    return guarded(__func__, [&] {
        required(NAMED(spectrum)) = make<Field<double>>(object_of<Fft>(NAMED(fft)).make_spectrum(components));
    });
}

int ashlar_fft_make_modes(ashlar_handle fft, ashlar_handle* modes) {
    return guarded(__func__, [&] {
        required(NAMED(modes)) = make<Field<double>>(detail::table_of_modes(object_of<Fft>(NAMED(fft))));
    });
}

int ashlar_fft_forward(ashlar_handle fft, ashlar_handle field, ashlar_handle spectrum) {
    return guarded(__func__, [&] {
        object_of<Fft>(NAMED(fft))
            .forward(field_of<double>(NAMED(field), Use::read), field_of<double>(NAMED(spectrum), Use::write));
    });
}

int ashlar_fft_backward(ashlar_handle fft, ashlar_handle spectrum, ashlar_handle field) {
    return guarded(__func__, [&] {
        object_of<Fft>(NAMED(fft))
            .backward(field_of<double>(NAMED(spectrum), Use::read), field_of<double>(NAMED(field), Use::write));
    });
}

int ashlar_fft_shell_width(ashlar_handle fft, double* width) {
    return guarded(__func__, [&] { required(NAMED(width)) = object_of<Fft>(NAMED(fft)).shell_width(); });
}

int ashlar_fft_power_spectrum(ashlar_handle fft, ashlar_handle field, double width, int* count, const double** power) {
    return guarded(__func__, [&] {
        const auto* shells =
            kept(object_of<Fft>(NAMED(fft)).power_spectrum(field_of<double>(NAMED(field), Use::read), width));
        required(NAMED(count)) = int(shells->size());
        required(NAMED(power)) = shells->data();
    });
}

int ashlar_direct_solver_create(int derivatives, bool remove_mean, ashlar_handle* solver) {
    return guarded(__func__, [&] {
        const int chosen = one_of(NAMED(derivatives), ASHLAR_AUTOMATIC_DERIVATIVES, ASHLAR_SPECTRAL_DERIVATIVES);
        required(NAMED(solver)) = make<DirectSolver>(DirectSolverSpec{Derivatives(chosen), remove_mean});
    });
}

int ashlar_direct_solver_solve(ashlar_handle solver, const ashlar_equation* equation, const ashlar_unknown* u,
                               ashlar_handle rhs, int count, double means[]) {
    return guarded(__func__, [&] {
        const int components =
            visit_values(NAMED(rhs), Use::read, [](const auto* field) { return field->spec().components; });
        if (means != nullptr && count != components)
            refuse("means", "has room for {} values, and the right-hand side has {} components", count, components);
        const std::vector<double> found =
            object_of<DirectSolver>(NAMED(solver))
                .solve(equation_of(equation), unknown_of<double>(NAMED(u)), fields_of<const double>(NAMED(rhs)));
        if (means != nullptr) std::ranges::copy(found, means);
    });
}
