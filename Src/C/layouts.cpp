#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

template <class T>
std::vector<T> copy_of(const T* items, int count) {
    return items != nullptr ? std::vector<T>(items, items + count) : std::vector<T>{};
}

}  // namespace

int ashlar_geometry_make(int dimensions, const int cells[], const double lo[], const double hi[], const bool periodic[],
                         const int first_index[], ashlar_geometry* geometry) {
    return guarded(__func__, [&] {
        if (dimensions < 1 || dimensions > 3) refuse("cells", "has {} entries; give one, two or three", dimensions);
        required(NAMED(geometry)) =
            to_c(Geometry({copy_of(&required(NAMED(cells)), dimensions), copy_of(lo, dimensions),
                           copy_of(hi, dimensions), copy_of(periodic, dimensions), copy_of(first_index, dimensions)}));
    });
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
