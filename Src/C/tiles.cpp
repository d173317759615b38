// The values of fields, for a program's own loops and kernels.

#include "tiles.hpp"

#include <algorithm>
#include <cstring>

#include "lent_arrays.hpp"

namespace ashlar::c {
namespace {

int type_of(const detail::HostArgument& argument) {
    return argument.is_integer ? ASHLAR_INT : argument.value_bytes == sizeof(float) ? ASHLAR_FLOAT : ASHLAR_DOUBLE;
}

ashlar_array one_component(ashlar_array array, int component) {
    const std::int64_t value_bytes = array.type == ASHLAR_DOUBLE ? 8 : 4;
    array.data = static_cast<std::byte*>(array.data) + component * array.strides[2] * value_bytes;
    array.components = 1;
    return array;
}

ashlar_array in_place(const detail::HostArgument& argument, int box) {
    const FieldBase& field = *argument.access.field;
    const detail::Slot& slot = field.storage().slots()[box];
    std::byte* first = static_cast<std::byte*>(argument.values) +
                       slot.start * field.storage().start_scale(field.components()) * argument.value_bytes;
    ashlar_array array = contiguous(first, slot.box, field.valid_points(box), field.components(), type_of(argument));
    array.strides[2] = slot.size;
    array.strides[1] = array.strides[2] / slot.box.extent().z;
    array.strides[0] = array.strides[1] / slot.box.extent().y;
    return array;
}

int box_of(const FieldBase& field, int box) {
    return index_within(NAMED(box), field.layout().local_count(), "box", "this rank");
}

ashlar_array host_shape(AnyLevel field, int box) {
    const FieldBase& base = base_of(field);
    const Box valid = base.valid_points(box_of(base, box));
    return contiguous(nullptr, valid.grown(base.ghosts()), valid, base.components(), int(field.index()));
}

// Calls `move(in_box, in_array, values)` for each row.
template <class T, class Move>
void for_each_row(Field<T>& field, int box, HostBox<T>& copy, const ashlar_array& array, const Move& move) {
    const ashlar_array shape = host_shape(&field, box);
    const Index extent = copy.points().extent();
    const Index given = index_of(array.hi) - index_of(array.lo) + 1;
    require_type("array", array.type, shape.type, "field '" + field.name() + "'");
    if (given != extent || array.components != shape.components)
        refuse("array", "has {} points and {} components, but that box of field '{}' has {} and {}, with its ghosts",
               to_string(given), array.components, field.name(), to_string(extent), shape.components);
    T* next = &required(Named{static_cast<T*>(array.data), "array"});
    for (int component = 0; component < shape.components; ++component)
        for_each_point(copy.points().with(0, shape.lo[0], shape.lo[0]), [&](Index first) {
            move(&copy(first, component), next, extent.x);
            next += extent.x;
        });
}

void run_routine(detail::HostPieces pieces, const char* label, const std::vector<detail::HostArgument>& fields,
                 ashlar_tile_routine routine, void* context, int ghosts) {
    const Over space = space_of(fields, ghosts);
    const TileRoutine call(NAMED(routine), context, space.layout->geometry(), fields);
    detail::run_on_host(&required(NAMED(label)), {fields, space}, pieces,
                        [&](const Box& points, std::span<const detail::HostCopy> copies) { call(points, copies); });
}

// The program may write the ghosts of the arrays that it writes, so only those of the others can be put back later.
void probe_stale_ghosts(std::vector<detail::Access> accesses, const Over& space) {
    bool writes_any = false;
    for (detail::Access& access : accesses) {
        const auto writes_it = [&](const detail::Access& other) {
            return other.written != nullptr && other.written->overlaps(*access.field);
        };
        if (std::ranges::none_of(accesses, writes_it)) continue;
        access.is_read = false;
        writes_any = true;
    }
    if (!writes_any) return;
    detail::StaleGhostProbe probe("the user of device_arrays", accesses, space);
    if (probe.is_active()) probe_of_lent_arrays() = PendingProbe{Call::held(), std::move(probe)};
}

}  // namespace

ashlar_array contiguous(void* data, const Box& points, const Box& valid, int components, int type) {
    const Index extent = greater(points.extent(), Index(0));
    ashlar_array array{data,        {},         {},  {extent.x, std::int64_t{extent.x} * extent.y, extent.product()},
                       to_c(valid), components, type};
    store(points.lo, array.lo);
    store(points.hi, array.hi);
    return array;
}

Over space_of(const std::vector<detail::HostArgument>& fields, int ghosts) {
    if (fields.empty()) refuse("accesses", "is empty, so there are no points to run over");
    const auto written = std::ranges::find_if(fields, [](const auto& field) { return field.access.written; });
    const FieldBase& guide = *(written != fields.end() ? *written : fields[0]).access.field;
    return over(guide.layout(), guide.centring(), ghosts);
}

detail::HostArgument argument_of(const ashlar_access& access, const char* name) {
    const int mode = one_of({access.mode, "mode"}, ASHLAR_READS, ASHLAR_UPDATES);
    if (mode != ASHLAR_READS && index_of(access.reach) != 0) refuse(name, "gives a reach for a field that is written");
    return std::visit(
        [&](auto* field) -> detail::HostArgument {
            if (mode == ASHLAR_READS) return reads(*field, Reach{index_of(access.reach)});
            return mode == ASHLAR_WRITES ? writes(*field) : updates(*field);
        },
        field_of({access.field, name}, mode == ASHLAR_READS ? Use::read : Use::write));
}

std::vector<detail::HostArgument> arguments_of(Named<const ashlar_access*> accesses, int count) {
    std::vector<detail::HostArgument> arguments;
    for (const ashlar_access& access : list_of(accesses, count)) {
        if (access.by_component) refuse(accesses.name, "reads a field by component, which only a flux routine can");
        arguments.push_back(argument_of(access, accesses.name));
    }
    return arguments;
}

TileRoutine::TileRoutine(Named<ashlar_tile_routine> routine, void* context, const Geometry& geometry,
                         std::span<const detail::HostArgument> arguments)
    : routine_(&required(routine)), context_(context), geometry_(to_c(geometry)) {
    for (const detail::HostArgument& argument : arguments) types_.push_back(type_of(argument));
}

TileRoutine TileRoutine::for_component(int component) const {
    TileRoutine one = *this;
    one.split_.clear();
    one.component_ = component;
    return one;
}

void TileRoutine::operator()(const Box& points, std::span<const detail::HostCopy> copies, int axis,
                             const HostArray<double>* fluxes, void* state) const {
    std::vector<ashlar_array> arrays;
    arrays.reserve(copies.size() + 1);
    for (const detail::HostCopy& copy : copies)
        arrays.push_back(contiguous(copy.values.get(), copy.points, points, copy.components, types_[arrays.size()]));
    if (fluxes != nullptr) {
        // A face that the routine leaves out must not get another tile's flux.
        std::memset(fluxes->data, 0xff, sizeof(double) * fluxes->points.size() * fluxes->components);
        arrays.push_back(contiguous(fluxes->data, fluxes->points, points, fluxes->components, ASHLAR_DOUBLE));
    }
    ashlar_tile tile{to_c(points), geometry_, axis, int(arrays.size()), arrays.data(), {}, 0, 0, component_, state};
    if (fluxes == nullptr || split_.empty()) return call_routine(routine_, context_, &tile);
    const std::vector<ashlar_array> whole = arrays;
    for (tile.component = 0; tile.component < fluxes->components; ++tile.component) {
        for (const int argument : split_) arrays[argument] = one_component(whole[argument], tile.component);
        arrays.back() = one_component(whole.back(), tile.component);
        call_routine(routine_, context_, &tile);
    }
}

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

int ashlar_for_each_host_tile(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                              void* context, int ghosts) {
    return guarded(__func__, [&] {
        run_routine(detail::HostPieces::tiles, label, arguments_of(NAMED(accesses), count), routine, context, ghosts);
    });
}

int ashlar_for_each_host_box(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                             void* context, int ghosts) {
    return guarded(__func__, [&] {
        run_routine(detail::HostPieces::boxes, label, arguments_of(NAMED(accesses), count), routine, context, ghosts);
    });
}

int ashlar_tile_array(const ashlar_tile* tile, int number, int type, int components, const ashlar_array** array) {
    return guarded(
        __func__,
        [&] {
            index_within(NAMED(number), required(NAMED(tile)).array_count, "array", "the tile");
            const ashlar_array& found = tile->arrays[number];
            if (type != found.type)
                require_type("array", type, found.type, fmt::format("the tile's array {}", number + 1));
            if (components != ASHLAR_ALL && components != found.components)
                refuse("array", "is for {} component, but the tile's array {} has {}; give it an index for them",
                       components, number + 1, found.components);
            required(NAMED(array)) = &found;
        },
        Call::Place::anywhere);
}

int ashlar_device_arrays(int count, const ashlar_access accesses[], int box_count, ashlar_array arrays[]) {
    return guarded(__func__, [&] {
        const std::vector<detail::HostArgument> arguments = arguments_of(NAMED(accesses), count);
        std::vector<detail::Access> all;
        all.reserve(arguments.size());
        for (const detail::HostArgument& argument : arguments) all.push_back(argument.access);
        const detail::KernelRequest checked("device arrays", all);
        const int boxes = checked.space().layout->local_count();
        if (box_count != boxes) refuse("box_count", "is {}, but this rank has {} boxes", box_count, boxes);
        ashlar_array* next = list_of(NAMED(arrays), std::int64_t{count} * boxes).data();
        for (int box = 0; box < boxes; ++box)
            for (const detail::HostArgument& argument : arguments) *next++ = in_place(argument, box);
        probe_stale_ghosts(all, checked.space());
        for (const detail::Access& access : all)
            if (access.written != nullptr) access.written->mark_written();
    });
}

int ashlar_field_host_shape(ashlar_handle field, int box, ashlar_array* array) {
    return guarded(__func__, [&] { required(NAMED(array)) = host_shape(field_of(NAMED(field), Use::read), box); });
}

int ashlar_field_to_host(ashlar_handle field, int box, const ashlar_array* array) {
    return guarded(__func__, [&] {
        std::visit(
            [&]<class T>(Field<T>* found) {
                found->require_values("to_host");
                HostBox<T> copy = found->to_host(box_of(*found, box));
                for_each_row(*found, box, copy, required(NAMED(array)),
                             [](const T* from, T* to, int values) { std::copy_n(from, values, to); });
            },
            field_of(NAMED(field), Use::read));
    });
}

int ashlar_field_from_host(ashlar_handle field, int box, const ashlar_array* array) {
    return guarded(__func__, [&] {
        std::visit(
            [&]<class T>(Field<T>* found) {
                if (!found->has_values())  // or a rank with no boxes would be left thinking so
                    refuse("field", "has no values yet, which a box cannot change; fill '{}' first", found->name());
                HostBox<T> copy = found->to_host(box_of(*found, box));
                for_each_row(*found, box, copy, required(NAMED(array)),
                             [](T* to, const T* from, int values) { std::copy_n(from, values, to); });
                found->from_host(copy);
            },
            field_of(NAMED(field), Use::write));
    });
}
