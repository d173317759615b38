#include "ashlar/mesh/layout/metric_tables.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/axes/extent.hpp"

namespace ashlar::detail::inline mesh {
namespace {

int table_length(const Geometry& geometry, int axis) {
    return geometry.domain().extent()[axis] + 2 * MetricAxis::margin + 1;
}

// Periodic images have the very width of their cell, so that the two sides of the domain agree to the last bit.
Extent extent_of_cell(const Geometry& geometry, int axis, int index) {
    if (axis >= geometry.dimensions()) return Extent::of_inactive(geometry.coordinates(), axis);
    const double centre = geometry.host_coordinate(axis, index);
    if (!geometry.is_graded(axis)) return {centre, geometry.flattened().spacing()[axis]};
    const int cells = geometry.domain().extent()[axis];
    index -= geometry.periodic()[axis] * cells * floor_divide(index - geometry.domain().lo[axis], cells);
    return {centre, geometry.host_coordinate(axis, index + 1, Centring::node()) -
                        geometry.host_coordinate(axis, index, Centring::node())};
}

void tabulate_axis(const Geometry& geometry, int axis, double* table) {
    const Coordinates coordinates = geometry.coordinates();
    const double active = geometry.active()[axis];
    const int length = table_length(geometry, axis);
    const int first = geometry.domain().lo[axis] - MetricAxis::margin;
    Extent before = extent_of_cell(geometry, axis, first - 1);
    for (int n = 0; n < length; ++n) {
        const int index = first + n;
        const Extent cell = extent_of_cell(geometry, axis, index);
        const double node = active != 0 ? geometry.host_coordinate(axis, index, Centring::node()) : cell.centre;
        const double volume = cell.volume(coordinates, axis);
        const double lever = cell.lever(coordinates, axis);
        const bool is_south_pole = geometry.is_singular(axis, true) && index == geometry.domain().hi[axis] + 1;
        const auto set = [&](MetricAxis::Column column, double value) { table[column * length + n] = value; };
        set(MetricAxis::node, node);
        set(MetricAxis::centre, cell.centre);
        set(MetricAxis::width, cell.width);
        set(MetricAxis::inverse_width, active / cell.width);
        set(MetricAxis::inverse_distance, 2 * active / (before.width + cell.width));
        set(MetricAxis::volume, volume);
        set(MetricAxis::inverse_volume, active / volume);
        set(MetricAxis::face, is_south_pole ? 0 : Extent{node, 0}.weight(coordinates, axis));
        // A face across an angle does not grow with the lever that lengthens that angle.
        const double without_lever = cell.width * cell.weight(coordinates, axis) / lever / volume;
        set(MetricAxis::share_of_y, is_angle(coordinates, 1) ? without_lever : 1);
        set(MetricAxis::share_of_z, without_lever);
        set(MetricAxis::per_y, is_angle(coordinates, 1) ? 1 / lever : 1);
        set(MetricAxis::per_z, 1 / lever);
        set(MetricAxis::sine, std::sin(cell.centre));
        set(MetricAxis::cosine, active != 0 || axis == 2 ? std::cos(cell.centre) : 0);
        before = cell;
    }
}

}  // namespace

std::shared_ptr<const MetricTables> MetricTables::of(const Runtime& runtime, const Geometry& geometry) {
    static std::vector<std::weak_ptr<const MetricTables>> all;
    std::erase_if(all, [](const auto& tables) { return tables.expired(); });
    for (const auto& held : all)
        if (auto tables = held.lock(); tables->runtime_ == runtime && tables->geometry_ == geometry) return tables;
    const auto tables = std::make_shared<const MetricTables>(runtime, geometry);
    all.push_back(tables);
    return tables;
}

MetricTables::MetricTables(const Runtime& runtime, const Geometry& geometry) : runtime_(runtime), geometry_(geometry) {
    if (geometry.domain().extent().largest() > Geometry::most_tabulated_cells)
        fail("a level with a metric may have {} cells along an axis, and this has {}", Geometry::most_tabulated_cells,
             to_string(geometry.domain().extent()));
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t start = on_host_.size();
        on_host_.resize(start + std::size_t{MetricAxis::column_count} * table_length(geometry, axis));
        tabulate_axis(geometry, axis, on_host_.data() + start);
    }
    on_device_ = DeviceArray<double>(runtime, on_host_);
}

Metric MetricTables::in(const double* values) const {
    MetricAxis axes[3];
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = {values, geometry_.domain().lo[axis] - MetricAxis::margin, table_length(geometry_, axis)};
        values += std::size_t{MetricAxis::column_count} * axes[axis].length;
    }
    return {geometry_.coordinates(), axes[0], axes[1], axes[2]};
}

}  // namespace ashlar::detail::inline mesh
