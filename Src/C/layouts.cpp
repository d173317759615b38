#include <limits>

#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

template <class T>
std::vector<T> copy_of(const T* items, int count) {
    return items != nullptr ? std::vector<T>(items, items + count) : std::vector<T>{};
}

DomainSpec domain_of(int dimensions, const int cells[], const double lo[], const double hi[], const bool periodic[],
                     const int first_index[]) {
    if (dimensions < 1 || dimensions > 3) refuse("cells", "has {} entries; give one, two or three", dimensions);
    return {copy_of(&required(NAMED(cells)), dimensions), copy_of(lo, dimensions), copy_of(hi, dimensions),
            copy_of(periodic, dimensions), copy_of(first_index, dimensions)};
}

}  // namespace

int ashlar_geometry_make(int dimensions, const int cells[], const double lo[], const double hi[], const bool periodic[],
                         const int first_index[], ashlar_geometry* geometry) {
    return guarded(__func__, [&] {
        required(NAMED(geometry)) = to_c(Geometry(domain_of(dimensions, cells, lo, hi, periodic, first_index)));
    });
}

int ashlar_geometry_make_curved(int dimensions, const int cells[], const double lo[], const double hi[],
                                const bool periodic[], const int first_index[], int coordinates, const double grading[],
                                const ashlar_maps* maps, ashlar_geometry* geometry) {
    return guarded(__func__, [&] {
        DomainSpec spec = domain_of(dimensions, cells, lo, hi, periodic, first_index);
        spec.coordinates = Coordinates(one_of(NAMED(coordinates), ASHLAR_CARTESIAN, ASHLAR_SPHERICAL));
        spec.grading = copy_of(grading, dimensions);
        spec.maps = maps_of(maps);
        required(NAMED(geometry)) = to_c(Geometry(spec));
    });
}

double ashlar_geometry_coordinate(const ashlar_geometry* geometry, int axis, int index, bool nodal) try {
    return geometry_of(NAMED(geometry))
        .host_coordinate(one_of(NAMED(axis), 0, 2), index, nodal ? Centring::node() : Centring::cell());
} catch (const std::exception&) {
    return std::numeric_limits<double>::quiet_NaN();
}

int ashlar_geometry_require_uniform(const ashlar_geometry* geometry, const char* user) {
    return guarded(__func__, [&] { geometry_of(NAMED(geometry)).require_uniform(text_of(NAMED(user))); });
}

int ashlar_geometry_read(ashlar_handle inputs, ashlar_geometry* geometry) {
    return guarded(__func__,
                   [&] { required(NAMED(geometry)) = to_c(Geometry::from_inputs(object_of<Inputs>(NAMED(inputs)))); });
}

int ashlar_layout_create(ashlar_handle runtime, const ashlar_geometry* geometry, int max_box, ashlar_handle* layout) {
    return guarded(__func__, [&] {
        required(NAMED(layout)) =
            make<Layout>(object_of<Runtime>(NAMED(runtime)), geometry_of(NAMED(geometry)), max_box);
    });
}

int ashlar_layout_create_from(ashlar_handle runtime, const ashlar_geometry* geometry, int count,
                              const ashlar_box boxes[], const int owners[], ashlar_handle* layout) {
    return guarded(__func__, [&] {
        std::vector<Box> cells;
        for (const ashlar_box& box : list_of(NAMED(boxes), count)) cells.push_back(box_of(box));
        required(NAMED(layout)) = make<Layout>(object_of<Runtime>(NAMED(runtime)), geometry_of(NAMED(geometry)), cells,
                                               copy_of(owners, count));
    });
}

int ashlar_layout_describe(ashlar_handle layout, ashlar_layout_facts* facts) {
    return guarded(__func__, [&] {
        const Layout& found = layout_of(NAMED(layout));
        required(NAMED(facts)) = {to_c(found.geometry()), found.local_count(), found.cell_count()};
    });
}

int ashlar_layout_local_box(ashlar_handle layout, int box, ashlar_box* cells) {
    return guarded(__func__, [&] {
        const Layout& found = layout_of(NAMED(layout));
        required(NAMED(cells)) =
            to_c(found.local_box(index_within(NAMED(box), found.local_count(), "box", "this rank")));
    });
}
