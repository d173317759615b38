#include "ashlar/io/plot/snapshot_reading.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/read/header_validation.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline io {
namespace {

void require_fields(const Snapshot& snapshot) {
    if (snapshot.levels.empty()) fail("there is nothing to write: the snapshot has no levels");
    const auto is_null = [](const AnyField& field) {
        return std::visit([](const auto* typed) { return typed == nullptr; }, field);
    };
    for (std::size_t level = 0; level < snapshot.levels.size(); ++level) {
        const std::vector<AnyField>& fields = snapshot.levels[level].fields;
        if (fields.empty()) fail("there is nothing to write: level {} of the snapshot has no fields", level);
        if (std::ranges::any_of(fields, is_null)) fail("level {} of the snapshot has a null field", level);
    }
}

void validate_component_names(const std::vector<std::string>& names) {
    if (std::ssize(names) > most_stored_components)
        fail("the output has {} components, and the limit is {}; choose fewer fields for it", names.size(),
             most_stored_components);
    std::set<std::string_view> seen;
    for (const std::string& name : names)
        if (!seen.insert(name).second) fail("two components of the output are called '{}'; rename one", name);
}

bool refines(const Geometry& coarse, const Geometry& fine) {
    const Index ratio = find_ratio(coarse, fine).value_or(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (ratio[axis] != 1 && ratio[axis] != 2 && ratio[axis] != 4) return false;
        if (fine.lo()[axis] != coarse.lo()[axis] || fine.hi()[axis] != coarse.hi()[axis]) return false;
    }
    return true;
}

void validate_level(const Snapshot& snapshot, std::size_t number) {
    const Snapshot::Level& level = snapshot.levels[number];
    for (const AnyField& any : level.fields) {
        const FieldBase& field = base_of(any);
        if (field.layout() != layout_of(level))
            fail("fields '{}' and '{}' of level {} are on different layouts; copy them to one for output",
                 base_of(level.fields.front()).name(), field.name(), number);
        if (field.layout().local_count() > 0) field.require_values("output");
    }
    if (number == 0) return;
    if (component_names(level) != component_names(snapshot.levels.front()))
        fail("levels 0 and {} of the snapshot have different components; give each the same, in one order", number);
    const auto centring_of = [](const AnyField& field) { return base_of(field).centring(); };
    if (!std::ranges::equal(level.fields, snapshot.levels.front().fields, {}, centring_of, centring_of))
        fail("levels 0 and {} of the snapshot have fields of different centrings; give each the same fields", number);
    if (!refines(layout_of(snapshot.levels[number - 1]).geometry(), layout_of(level).geometry()))
        fail("level {} of the snapshot is not level {} refined by 1, 2 or 4 per axis; list them coarsest first", number,
             number - 1);
}

void validate_species(const Snapshot& snapshot) {
    std::set<std::string_view> seen;
    for (const Species* species : snapshot.species) {
        if (species == nullptr) fail("the snapshot has a null species");
        if (!seen.insert(species->spec().name).second)
            fail("two species of the output are called '{}'; rename one", species->spec().name);
        species->population().require_redistributed("write particles");
        if (!std::ranges::equal(species->hierarchy().levels(), snapshot.levels, {}, &Level::layout, layout_of))
            fail("species '{}' is not on the levels of the snapshot's fields", species->spec().name);
    }
}

}  // namespace

void validate(const Snapshot& snapshot) {
    require_fields(snapshot);
    ranks_of(snapshot).together([&] {
        if (occupied_levels(snapshot) == 0) fail("there is nothing to write: level 0 of the snapshot has no cells");
        validate_component_names(component_names(snapshot.levels.front()));
        for (std::size_t level = 0; level < snapshot.levels.size(); ++level) validate_level(snapshot, level);
        for (std::size_t level = occupied_levels(snapshot); level < snapshot.levels.size(); ++level)
            if (layout_of(snapshot.levels[level]).cell_count() > 0)
                fail("level {} of the snapshot has cells, but a coarser one has none", level);
    });
    validate_species(snapshot);
}

const FieldBase& base_of(const AnyField& field) {
    return *std::visit([](const FieldBase* base) { return base; }, field);
}

std::vector<std::string> component_names(const Snapshot::Level& level) {
    std::vector<std::string> names;
    for (const AnyField& field : level.fields) {
        const FieldSpec& spec = base_of(field).spec();
        for (int component = 0; component < spec.components; ++component)
            names.push_back(spec.component_name(component));
    }
    return names;
}

std::vector<Box> boxes_by_owner(const Layout& layout) {
    std::vector<int> order(layout.boxes().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int box) { return std::pair(layout.owners()[box], box); });
    std::vector<Box> boxes(order.size());
    std::ranges::transform(order, boxes.begin(), [&](int box) { return layout.boxes()[box]; });
    return boxes;
}

std::string name_of_points(Centring centring, const Geometry& geometry) {
    if (centring == Centring::cell()) return "cells";
    if (centring.nodal == geometry.active()) return "nodes";
    for (int axis = 0; axis < 3; ++axis)
        if (centring == Centring::face(axis)) return fmt::format("{} faces", "xyz"[axis]);
    return fmt::format("{} edges", centring.nodal.x == 0 ? 'x' : centring.nodal.y == 0 ? 'y' : 'z');
}

int occupied_levels(const Snapshot& snapshot) {
    const auto is_empty = [](const Snapshot::Level& level) { return layout_of(level).cell_count() == 0; };
    return int(std::ranges::find_if(snapshot.levels, is_empty) - snapshot.levels.begin());
}

std::optional<int> axis_of_unequal_extent(const Geometry& stored, const Geometry& mesh) {
    for (int axis = 0; axis < mesh.dimensions(); ++axis)
        if (std::abs(stored.lo()[axis] - mesh.lo()[axis]) + std::abs(stored.hi()[axis] - mesh.hi()[axis]) >
            1e-6 * mesh.flattened().spacing()[axis])
            return axis;
    return std::nullopt;
}

std::optional<std::string> unequal_shape(const Geometry& stored, const Geometry& mesh) {
    if (stored.coordinates() != mesh.coordinates())
        return fmt::format("mesh.coordinates is {} in one and {} in the other", name_of(stored.coordinates()),
                           name_of(mesh.coordinates()));
    for (int axis = 0; axis < mesh.dimensions(); ++axis) {
        if (!stored.is_graded(axis) && !mesh.is_graded(axis)) continue;
        const auto cells = [&](const Geometry& of) { return of.domain().extent()[axis]; };
        const Geometry& coarse = cells(stored) <= cells(mesh) ? stored : mesh;
        const Geometry& fine = cells(stored) <= cells(mesh) ? mesh : stored;
        for (int n = 1; n < cells(coarse); ++n) {
            const double node = coarse.host_coordinate(axis, coarse.domain().lo[axis] + n, Centring::node());
            if (std::abs(fine.cells_up_to(axis, node) * cells(coarse) / cells(fine) - n) <= 1e-6) continue;
            const char* name = name_of_axis(mesh.coordinates(), axis);
            if (cells(coarse) == cells(fine) || !coarse.is_graded(axis) || !fine.is_graded(axis))
                return fmt::format("the cells along {} are graded differently (mesh.grading)", name);
            return fmt::format(
                "the {0} and {1} graded cells along {2} do not nest, nor do those of one mesh.grading at two "
                "resolutions; grade them by G^(1-1/{0}) and G^(1-1/{1}), with the same number G in both",
                cells(coarse), cells(fine), name);
        }
    }
    return std::nullopt;
}

}  // namespace ashlar::detail::inline io
