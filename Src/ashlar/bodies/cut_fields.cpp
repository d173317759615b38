#include "ashlar/bodies/cut_fields.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"

namespace ashlar {
namespace {

struct StoreCuts {
    CutCells cuts;
    detail::CutPlaces places;
    CutQuantity quantity;
    int axis;  // of the faces

    ASHLAR_INLINE double value(Index point, int n) const {
        if (quantity == CutQuantity::fraction) return cuts.fraction(point);
        if (quantity == CutQuantity::aperture) return cuts.aperture(axis, point);
        if (!cuts.is_cut(point)) return quantity == CutQuantity::centroid ? places.position(point, {})[n] : 0;
        const CutCell& cut = cuts[point];
        switch (quantity) {
            case CutQuantity::centroid: return places.position(point, cut.centroid)[n];
            case CutQuantity::wall_centroid: return places.position(point, cut.wall_centroid)[n];
            case CutQuantity::wall_normal: return detail::direction_of(cut.wall)[n];
            case CutQuantity::wall_area: return cut.wall_area;
            default: return cut.body;
        }
    }

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to) const {
        for (int n = 0; n < to.components; ++n) to(i, j, k, n) = value({i, j, k}, n);
    }
};

}  // namespace

void store_cuts(CutQuantity quantity, Field<double>& field) {
    const Index nodal = field.centring().nodal;
    const bool is_on_faces = quantity == CutQuantity::aperture;
    const int most = quantity >= CutQuantity::centroid && quantity <= CutQuantity::wall_normal ? 3 : 1;
    if (field.components() > most || field.centring().nodal_axes() != int{is_on_faces} ||
        field.ghosts().largest() >= CutCells::reach)
        detail::fail(
            "field '{}' cannot hold that quantity of cut cells, which lies on {}, and has at most {} components and {} "
            "ghosts",
            field.name(), is_on_faces ? "faces" : "cells", most, CutCells::reach - 1);
    for_each_cell(
        "store cuts", with_ghosts(field), writes(field),
        StoreCuts{field.layout().cut_cells(), detail::CutPlaces::of(field.layout()), quantity, nodal.y + 2 * nodal.z});
}

}  // namespace ashlar
