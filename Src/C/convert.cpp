#include "convert.hpp"

#include "ashlar/formula/walls.hpp"
#include "ashlar/geometry/axes/stretching.hpp"

namespace ashlar::c {
namespace {

// The constants of ashlar.h are the library's own.
static_assert(ASHLAR_UNTOUCHED == int(Boundary::Kind::untouched) && ASHLAR_FIXED == int(Boundary::Kind::fixed));
static_assert(ASHLAR_QUARTIC_INTERPOLATION == int(Interpolation::quartic) && ASHLAR_ABSORB == int(WallAction::absorb));
static_assert(ASHLAR_HIGH_Y == Side::high(1).number() && ASHLAR_SPHERICAL == int(Coordinates::spherical));

Boundary boundary_of(const ashlar_boundary& given) {
    const int kind = one_of({given.kind, "boundaries"}, ASHLAR_UNTOUCHED, ASHLAR_OPEN);
    if (kind == ASHLAR_OPEN) return Boundary::open();
    if (kind == ASHLAR_FUNCTION) return function_wall(given);
    if (kind == ASHLAR_CONDITION && given.formula != 0)
        return robin(given.a, given.b, object_of<Formula>({given.formula, "formula"}));
    if (kind == ASHLAR_CONDITION) return robin(given.a, given.b, given.value);
    if (kind != ASHLAR_VARYING) return {Boundary::Kind(kind), {0, 0, given.value}};
    return varying_wall(&required(Named{given.routine, "routine"}), given.context);
}

}  // namespace

ashlar_geometry to_c(const Geometry& geometry) {
    ashlar_geometry facts{};
    facts.dimensions = geometry.dimensions();
    facts.domain = to_c(geometry.domain());
    store(geometry.active(), facts.active);
    store(geometry.periodic(), facts.periodic);
    store(geometry.lo(), facts.lo);
    store(geometry.hi(), facts.hi);
    store(geometry.spacing(), facts.spacing);
    store(geometry.inverse_spacing(), facts.inverse_spacing);
    facts.coordinates = int(geometry.coordinates());
    facts.stretching = geometry.stretching();
    return facts;
}

ashlar_level to_c(const Level& level, ashlar_handle owner) {
    return {level.number,         view_of(owner, Kind::layout, level.number),
            to_c(level.geometry), level.time,
            level.old_time,       level.steps,
            level.stamp()};
}

Geometry geometry_of(Named<const ashlar_geometry*> geometry) {
    const ashlar_geometry& given = required(geometry);
    const detail::Stretching* stretching = detail::Stretching::at(given.stretching);
    if (given.dimensions < 1 || given.dimensions > 3 || stretching != given.stretching)
        refuse(geometry.name, "was never made");
    DomainSpec spec{.coordinates = Coordinates(one_of({given.coordinates, "coordinates"}, 0, ASHLAR_SPHERICAL))};
    for (int axis = 0; axis < given.dimensions; ++axis) {
        spec.cells.push_back(box_of(given.domain).extent()[axis]);
        spec.lo.push_back(given.lo[axis]);
        spec.hi.push_back(given.hi[axis]);
        spec.periodic.push_back(given.periodic[axis]);
        spec.first_index.push_back(given.domain.lo[axis]);
    }
    return Geometry(spec).stretched(stretching);
}

std::vector<std::function<double(double)>> maps_of(const ashlar_maps* maps) {
    std::vector<std::function<double(double)>> all;
    for (int axis = 0; maps != nullptr && axis < 3; ++axis) {
        if (!maps->is_mapped[axis]) continue;
        all.resize(axis);
        all.emplace_back(
            [routine = &required(Named{maps->routine, "routine"}), context = maps->context, axis](double x) {
                if (routine(context, axis, &x) != 0) refuse("maps", "has a routine that failed");
                return x;
            });
    }
    return all;
}

Point point_of(Named<const double*> coordinates, int dimensions, const Geometry& geometry) {
    const int needed = geometry.dimensions();
    if (dimensions < needed || dimensions > 3)
        refuse(coordinates.name, "has {} coordinates, and the mesh has {} axes", dimensions, needed);
    const std::span given = list_of(coordinates, dimensions);
    const auto along = [&](int axis) { return axis < needed ? given[axis] : 0.5; };
    return {along(0), along(1), along(2)};
}

FieldSpec spec_of(const ashlar_field_spec& spec) {
    const std::vector<std::string> names = words_of(spec.component_names);
    FieldSpec made{
        .name = text_of({spec.name, "name"}),
        .components = spec.components != 0 ? spec.components : greater(int(names.size()), 1),
        .component_names = names,
        .centring = {index_of(spec.nodal)},
        .ghosts = index_of(spec.ghosts),
        .interpolation = Interpolation(one_of({spec.interpolation, "interpolation"}, 0, ASHLAR_QUARTIC_INTERPOLATION)),
        .evolves = !spec.is_steady,
        .plotted = !spec.is_hidden,
        .is_cost = spec.is_cost,
        .averaged_down = !spec.is_unaveraged,
        .saved = !spec.is_unsaved,
        .may_be_missing = spec.may_be_missing};
    for (const int axis : list_of(Named{spec.along, "along"}, spec.along_count)) made.along.push_back(axis);
    add_rules(spec, made);
    made.validate();
    for (const ashlar_boundary& given : list_of(Named{spec.boundaries, "boundaries"}, spec.boundary_count)) {
        const std::optional<int> only_side = GIVEN(given, side);
        const std::optional<int> component = GIVEN(given, component);
        const std::optional<int> body = GIVEN(given, body);
        if (given.is_on_body ? only_side.has_value() : body.has_value())
            refuse("boundaries", "has one with a side and `is_on_body`, or with a body and not that");
        if (given.is_on_body) {
            made.boundaries.on_body(body ? one_of({*body, "body"}, 0, ASHLAR_MOST_BODIES - 1) : Boundaries::any,
                                    component ? component_of({*component, "boundaries"}, made) : Boundaries::any,
                                    body_condition_of(given));
            continue;
        }
        const Boundary boundary = boundary_of(given);
        for (int side = ASHLAR_LOW_X; side <= ASHLAR_HIGH_Z; ++side) {
            if (only_side && one_of({*only_side, "side"}, ASHLAR_LOW_X, ASHLAR_HIGH_Z) != side) continue;
            if (!component)
                made.boundaries.on(Side::numbered(side), boundary);
            else
                made.boundaries.on(Side::numbered(side), component_of({*component, "boundaries"}, made), boundary);
        }
    }
    return made;
}

SpeciesSpec spec_of(const ashlar_species_spec& spec) {
    SpeciesSpec made{.name = text_of({spec.name, "name"}),
                     .single_positions = spec.single_positions,
                     .keeps_absorbed = spec.keeps_absorbed,
                     .plotted = !spec.is_hidden};
    if (spec.first_id != 0) made.first_id = spec.first_id;
    made.cost = GIVEN(spec, cost).value_or(made.cost);
    for (int side = ASHLAR_LOW_X; side <= ASHLAR_HIGH_Z; ++side)
        made.walls.on(Side::numbered(side), WallAction(one_of({spec.walls[side], "walls"}, 0, ASHLAR_ABSORB)));
    made.walls.on_body(WallAction(one_of({spec.on_body, "on_body"}, 0, ASHLAR_ABSORB)));
    for (int number = 0; const int action : list_of(Named{spec.by_body, "by_body"}, spec.body_count))
        made.walls.on_body(number++, WallAction(one_of({action, "by_body"}, ASHLAR_REFLECT, ASHLAR_ABSORB)));
    return made;
}

void require_components(Named<int> first, Named<int> count, const FieldSpec& spec) {
    const int most = spec.components - component_of(first, spec);
    if (count.value < 1 || count.value > most)
        refuse(count.name, "is {}, but from that component on field '{}' has {}; give 1 to that many", count.value,
               spec.name, most);
}

void require_type(const char* name, int given, int held, std::string_view holder) {
    constexpr const char* names[] = {"64-bit reals", "32-bit reals", "integers"};
    if (one_of({given, "type"}, ASHLAR_DOUBLE, ASHLAR_INT) != held)
        refuse(name, "is for {}, but {} holds {}", names[given], holder, names[held]);
}

}  // namespace ashlar::c
