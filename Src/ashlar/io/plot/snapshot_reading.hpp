#pragma once

// What every kind of output needs from a snapshot.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "ashlar/io/snapshot.hpp"

namespace ashlar::detail::inline io {

/// Throws on all ranks unless the snapshot can be written. Collective. The other functions here assume that it can.
void validate(const Snapshot& snapshot);

const FieldBase& base_of(const AnyField& field);
inline const Layout& layout_of(const Snapshot::Level& level) { return base_of(level.fields.front()).layout(); }
inline const Communicator& ranks_of(const Snapshot& snapshot) {
    return layout_of(snapshot.levels.front()).runtime().ranks();
}

/// Of all fields, in order.
std::vector<std::string> component_names(const Snapshot::Level& level);

/// "cells", "nodes", "x faces" or "x edges".
std::string name_of_points(Centring centring, const Geometry& geometry);

/// The number of levels, without any finest ones that have no cells.
int occupied_levels(const Snapshot& snapshot);

/// Those of rank 0 first, each rank's in their own order.
std::vector<Box> boxes_by_owner(const Layout& layout);

/// The first along which the domains differ by more than another code's printing of their corners explains.
std::optional<int> axis_of_unequal_extent(const Geometry& stored, const Geometry& mesh);
/// For domains of the same extent: how their coordinates or gradings differ, if they do by more than that.
std::optional<std::string> unequal_shape(const Geometry& stored, const Geometry& mesh);

/// One of this rank's boxes on the host, seen as a double per cell whatever the field's type and centring.
template <FieldValue T>
class CellValues {
public:
    /// Given the field's own centring for `cells`, it takes each point for a cell.
    CellValues(const Field<T>& field, int local_box, Centring cells)
        : values_(field.to_host(local_box)), centring_{field.centring().nodal - cells.nodal} {}

    double operator()(Index cell, int component) const {
        if (centring_ == Centring::cell()) return values_(cell, component);
        const Box around = centring_.points({cell, cell});
        const double weight = 1.0 / double(around.size());
        double mean = 0;
        for_each_point(around, [&](Index point) { mean += weight * values_(point, component); });
        return mean;
    }

    /// Fills `row` with the cells from `first` on, along x.
    void read_row(Index first, int component, std::span<double> row) const {
        if (centring_ == Centring::cell())
            std::copy_n(&values_(first, component), row.size(), row.begin());
        else
            for (int i = first.x; double& value : row) value = (*this)(first.with(0, i++), component);
    }

private:
    HostBox<T> values_;
    Centring centring_;
};

/// Calls `use(CellValues)`.
template <class Use>
void with_cell_values(const AnyField& field, int local_box, const Use& use, Centring cells = {}) {
    std::visit([&](const auto* typed) { use(CellValues(*typed, local_box, cells)); }, field);
}

}  // namespace ashlar::detail::inline io
