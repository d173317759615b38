#include "tables.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/io/files/csv.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "finest_cells.hpp"
#include "stored_fluid.hpp"

namespace ashlar::command {
namespace {

using Row = std::vector<double>;

std::string table_text(Names columns, const Names& components, const std::vector<Row>& rows) {
    columns.insert(columns.end(), components.begin(), components.end());
    std::string text = detail::csv_header(columns);
    for (const Row& row : rows) text += fmt::format("{}\n", fmt::join(row, ","));
    return text;
}

std::vector<int> numbers_of(const StoredState& state, const Names& names) {
    std::vector<int> numbers(names.size());
    std::ranges::transform(names, numbers.begin(), [&](const std::string& name) { return state.component(name); });
    return numbers;
}

Index cell_holding(const Geometry& mesh, Point place) {
    const auto along = [&](int axis) {
        return axis < mesh.dimensions() ? detail::cell_at(mesh, axis, place[axis]) : 0;
    };
    return {along(0), along(1), along(2)};
}

// Along an axis that the mesh lacks, both places have the same coordinate.
double distance_between(const Geometry& mesh, Point a, Point b) {
    const auto in_space = [&](Point at) {
        const double second = mesh.dimensions() > 1 ? at.y : 0;
        const double third = mesh.dimensions() > 2 ? at.z : 0;
        if (mesh.coordinates() == Coordinates::cartesian) return Point{at.x, second, third};
        const bool is_spherical = mesh.coordinates() == Coordinates::spherical;
        const double out = is_spherical ? at.x * std::sin(second) : at.x;
        return Point{out * std::cos(third), out * std::sin(third), is_spherical ? at.x * std::cos(second) : second};
    };
    const Point gap = in_space(a) - in_space(b);
    return std::hypot(gap.x, gap.y, gap.z);
}

// Calls `visit(distance, value, volume)` for each finest cell that has fluid.
template <class Visit>
void for_each_around(const FinestCells& cells, Point centre, int component, const Visit& visit) {
    for (int level = 0; level < cells.level_count(); ++level) {
        const Geometry& mesh = cells.mesh(level);
        cells.for_each(level, mesh.domain(), component, [&](Index cell, double value, double volume) {
            if (volume > 0) visit(distance_between(mesh, mesh.host_position(cell), centre), value, volume);
        });
    }
}

}  // namespace

std::string axis_table(const StoredState& state, const Names& names, int axis, Point through) {
    const FinestCells cells(state);
    std::vector<Row> rows;
    for (int level = 0; level < cells.level_count(); ++level) {
        const Geometry& mesh = cells.mesh(level);
        const Index on_line = cell_holding(mesh, through);
        const Box line = Box{on_line, on_line}.with(axis, mesh.domain().lo[axis], mesh.domain().hi[axis]);
        std::map<int, Row> by_index;
        for (const int component : numbers_of(state, names))
            cells.for_each(level, line, component, [&](Index cell, double value, double /*volume*/) {
                Row& row = by_index[cell[axis]];
                if (row.empty()) row = {mesh.host_coordinate(axis, cell[axis]), double(level)};
                row.push_back(value);
            });
        for (auto& entry : by_index) rows.push_back(std::move(entry.second));
    }
    std::ranges::sort(rows, {}, [](const Row& row) { return row.front(); });
    return table_text({name_of_axis(cells.mesh(0).coordinates(), axis), "level"}, names, rows);
}

std::string line_table(const StoredState& state, const Names& names, Point from, Point to, int points) {
    const FinestCells cells(state);
    const Geometry& coarsest = cells.mesh(0);
    const std::vector<int> components = numbers_of(state, names);
    std::vector<Row> rows;
    for (int point = 0; point < points; ++point) {
        const auto along = [&](int axis) { return std::lerp(from[axis], to[axis], double(point) / (points - 1)); };
        const Point place{along(0), along(1), along(2)};
        Row& row = rows.emplace_back(Row{distance_between(coarsest, from, place)});
        for (int axis = 0; axis < coarsest.dimensions(); ++axis) row.push_back(place[axis]);
        const std::size_t without_values = row.size();
        for (int level = cells.level_count() - 1; level >= 0 && row.size() == without_values; --level) {
            const Index cell = cell_holding(cells.mesh(level), place);
            const StoredFluid fluid(state, level, {cell, cell});
            for (const int component : components)
                if (const auto value = state.read(level, component, {cell, cell}).in_cell(cell)) {
                    if (row.size() == without_values) row.push_back(level);
                    row.push_back(fluid.hides(component, cell) ? NAN : *value);
                }
        }
    }
    Names columns{"distance"};
    for (int axis = 0; axis < coarsest.dimensions(); ++axis)
        columns.emplace_back(name_of_axis(coarsest.coordinates(), axis));
    columns.emplace_back("level");
    return table_text(columns, names, rows);
}

std::string radial_table(const StoredState& state, const Names& names, Point centre, std::optional<double> radius,
                         int shells) {
    require_known_fluid(state);
    const FinestCells cells(state);
    const std::vector<int> components = numbers_of(state, names);
    double outermost = radius.value_or(0);
    if (!radius)
        for_each_around(cells, centre, components.front(), [&](double distance, double /*value*/, double /*volume*/) {
            outermost = std::max(outermost, distance);
        });

    // The radius, the volume and the components, at first as integrals. The cells come in the order of their boxes.
    std::vector<Row> rows(shells);
    for (std::size_t n = 0; n < components.size(); ++n) {
        const int columns = n == 0 ? 3 : 1;
        std::vector<std::vector<detail::ExactSum>> sums(shells, std::vector<detail::ExactSum>(columns));
        for_each_around(cells, centre, components[n], [&](double distance, double value, double volume) {
            if (distance > outermost) return;
            std::vector<detail::ExactSum>& shell =
                sums[distance < outermost ? std::min(int(distance / outermost * shells), shells - 1) : shells - 1];
            shell.back().add(value * volume);
            if (n > 0) return;
            shell[0].add(distance * volume);
            shell[1].add(volume);
        });
        for (int shell = 0; shell < shells; ++shell)
            for (const detail::ExactSum& sum : sums[shell]) rows[shell].push_back(sum.value());
    }
    std::erase_if(rows, [](const Row& row) { return row[1] == 0; });
    for (Row& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column) row[column] /= column == 1 ? 1 : row[1];
    return table_text({"radius", "volume"}, names, rows);
}

}  // namespace ashlar::command
