#pragma once

// Meshes with bodies, and their fields as the host sees them.

#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/bodies/cut_measures.hpp"
#include "ashlar/bodies/embed.hpp"
#include "ashlar/geometry/axes/vectors.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {

using detail::inner;
using detail::length_of;

/// The unit square or cube.
inline Geometry unit_mesh(int cells, int dimensions, bool is_periodic = false) {
    return Geometry({.cells = std::vector(dimensions, cells), .periodic = std::vector(dimensions, is_periodic)});
}

inline Layout cut_by(const Body& body, const Geometry& geometry, int max_box = Layout::no_limit) {
    return embed(body, Layout(runtime(), geometry, max_box));
}

/// A second level on the left half, so that its edge crosses a body in the middle.
inline AmrSettings left_half_refined(int max_box = Layout::no_limit) {
    return {.max_level = 1, .tile = 4, .max_box = max_box, .fixed = {{1, {{{0, 0, 0}, {0.5, 1, 1}}}}}};
}

inline Field<double> cuts_of(const Layout& layout, CutQuantity quantity, int components = 1, Centring centring = {}) {
    Field<double> field(layout, {.name = "cuts", .components = components, .centring = centring});
    store_cuts(quantity, field);
    return field;
}

using PlaceRule = std::function<double(Point, int component)>;

/// Calls `visit(cell, centroid, fraction)` for the cells of one box.
template <class Visit>
void for_each_cut_cell(const Layout& layout, int box, const Visit& visit) {
    const HostBox<double> centroid = cuts_of(layout, CutQuantity::centroid, 3).to_host(box);
    const HostBox<double> fraction = cuts_of(layout, CutQuantity::fraction).to_host(box);
    for_each_point(layout.local_box(box), [&](Index cell) {
        visit(cell, Point{centroid(cell, 0), centroid(cell, 1), centroid(cell, 2)}, fraction(cell));
    });
}

/// At the centroids of the fluid, with `in_body` where there is none.
inline void set_in_fluid(Field<double>& field, const PlaceRule& rule, double in_body = 0) {
    for (int box = 0; box < field.layout().local_count(); ++box) {
        HostBox<double> host = field.to_host(box);
        for_each_cut_cell(field.layout(), box, [&](Index cell, Point at, double fraction) {
            for (int n = 0; n < field.components(); ++n) host(cell, n) = fraction > 0 ? rule(at, n) : in_body;
        });
        field.from_host(host);
    }
    field.mark_written();
}

/// The largest, in the fluid of all ranks.
inline double largest_error(const Field<double>& field, const PlaceRule& exact) {
    double largest = 0;
    for (int box = 0; box < field.layout().local_count(); ++box) {
        const HostBox<double> host = field.to_host(box);
        for_each_cut_cell(field.layout(), box, [&](Index cell, Point at, double fraction) {
            for (int n = 0; n < field.components() && fraction > 0; ++n)
                largest =
                    std::isnan(host(cell, n)) ? HUGE_VAL : greater(largest, std::abs(host(cell, n) - exact(at, n)));
        });
    }
    return runtime().ranks().max(largest);
}

inline double largest_error(const AmrField<double>& field, const PlaceRule& exact) {
    double largest = 0;
    for (const Level& level : field.hierarchy().levels())
        largest = greater(largest, largest_error(field[level], exact));
    return largest;
}

}  // namespace ashlar::test
