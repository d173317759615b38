#pragma once

// A Field as an N_Vector of SUNDIALS. The values stay in device memory, and every sum is exact, so the integrator takes
// the same steps on any number of ranks.

#include <sundials/sundials_nvector.h>

#include <ashlar/ashlar.hpp>

/// It owns the field, which has a single component, until `N_VDestroy`.
N_Vector make_vector(SUNContext context, ashlar::Field<double> field);

inline ashlar::Field<double>& field_of(N_Vector vector) {
    return *static_cast<ashlar::Field<double>*>(vector->content);
}
