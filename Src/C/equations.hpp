#pragma once

// From the structs with which ashlar.h states an equation to the library's own types. `T` is double, and may be const.

#include "ashlar/multigrid/solve.hpp"
#include "convert.hpp"

namespace ashlar::c {

template <class T>
Fields<T> fields_of(std::span<const ashlar_handle> handles, const char* name);

template <class T>
Fields<T> fields_of(Handle field) {
    return fields_of<T>({&field.value, 1}, field.name);
}

Coefficient coefficient_of(const ashlar_coefficient& given, const char* name, double fallback = 1);
Equation equation_of(const ashlar_equation* equation);

template <class T>
Unknown<T> unknown_of(Named<const ashlar_unknown*> u);

/// Calls `run(options)`, and reports on it even if it throws.
void run_solve(const ashlar_solve_options* options, ashlar_solve_report* report,
               const std::function<SolveReport(const SolveOptions&)>& run);

}  // namespace ashlar::c
