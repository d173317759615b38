// What a program can ask of the cells that a body cuts.

#include <algorithm>

#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/bodies/cut_measures.hpp"
#include "ashlar/bodies/cutting/mark_cut_cells.hpp"
#include "ashlar/bodies/extrapolation.hpp"
#include "ashlar/bodies/wall_forces.hpp"
#include "ashlar/io/surface.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

int ashlar_field_store_cuts(ashlar_handle field, int quantity) {
    return guarded(__func__, [&] {
        store_cuts(CutQuantity(one_of(NAMED(quantity), ASHLAR_CUT_FRACTION, ASHLAR_CUT_BODY)),
                   field_of<double>(NAMED(field), Use::write));
    });
}

int ashlar_field_store_wall_distances(ashlar_handle field) {
    return guarded(__func__, [&] {
        if (kind_of(NAMED(field)) == Kind::amr_field) return store_wall_distances(amr_field_of<double>(NAMED(field)));
        store_wall_distances(field_of<double>(NAMED(field), Use::write));
    });
}

int ashlar_field_extrapolate_to_wall(ashlar_handle field, ashlar_handle result) {
    return guarded(__func__, [&] {
        extrapolate_to_wall(field_of<double>(NAMED(field), Use::read), field_of<double>(NAMED(result), Use::write));
    });
}

int ashlar_field_values_at_centres(ashlar_handle field, int reach, ashlar_handle* centred) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(centred));
        result = make<Field<double>>(values_at_centres(field_of<double>(NAMED(field), Use::read), reach));
    });
}

int ashlar_tag_cut_cells(ashlar_handle tags, bool only_if_altered) {
    return guarded(__func__, [&] { detail::mark_cut_cells(field_of<int>(NAMED(tags), Use::write), only_if_altered); });
}

int ashlar_report_cuts(ashlar_handle mesh, ashlar_cut_report* report) {
    return guarded(__func__, [&] {
        ashlar_cut_report& result = required(NAMED(report));
        const CutReport found = kind_of(NAMED(mesh)) == Kind::layout ? report_cuts(layout_of(NAMED(mesh)))
                                                                     : report_cuts(hierarchy_of(NAMED(mesh)));
        result = {found.solid_volume, found.wall_area, {}, found.cut_cells, found.altered_cells, found.least_fraction};
        store(found.solid_centroid, result.solid_centroid);
    });
}

int ashlar_wall_integral(ashlar_handle amr_field, int component, double totals[]) {
    return guarded(__func__, [&] {
        const AmrField<double>& field = amr_field_of<double>(NAMED(amr_field));
        double* result = &required(NAMED(totals));
        std::ranges::copy(wall_integral(field, component_of(NAMED(component), field.spec())), result);
    });
}

int ashlar_pressure_forces(ashlar_handle amr_field, int component, double forces[]) {
    return guarded(__func__, [&] {
        const AmrField<double>& field = amr_field_of<double>(NAMED(amr_field));
        double* next = &required(NAMED(forces));
        for (const Point force : pressure_forces(field, component_of(NAMED(component), field.spec()))) {
            store(force, next);
            next += 3;
        }
    });
}

int ashlar_write_surface(const char* path, ashlar_handle hierarchy) {
    return guarded(__func__, [&] { write_surface(text_of(NAMED(path)), hierarchy_of(NAMED(hierarchy))); });
}
