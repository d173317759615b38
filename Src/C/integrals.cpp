// Apart from the other calls on hierarchies, because this header needs the GPU's compiler.

#include "ashlar/amr/integral.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

int ashlar_hierarchy_uncovered_cells(ashlar_handle hierarchy, int level, ashlar_handle* field) {
    return guarded(__func__, [&] {
        required(NAMED(field)) = make<Field<int>>(uncovered_cells(hierarchy_of(NAMED(hierarchy)), level));
    });
}

int ashlar_amr_field_integral(ashlar_handle amr_field, int component, double* result) {
    return guarded(__func__, [&] {
        required(NAMED(result)) = std::visit(
            [&](const auto* found) { return integral(*found, component_of(NAMED(component), found->spec())); },
            amr_field_of(NAMED(amr_field)));
    });
}
