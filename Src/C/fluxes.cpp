#include "ashlar/amr/fluxes.hpp"

#include <algorithm>
#include <list>

#include "ashlar/amr/stored_fluxes.hpp"
#include "ashlar/bodies/scheme/flux_calls.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/mesh/kernel/host_fields.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"
#include "bodies/host_routines.hpp"
#include "offload/field_launches.hpp"
#include "tiles.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

/// What is done with the fluxes of a level: a whole step, the rates of a stage, or only their record for so long.
struct FluxUse {
    const char* label;
    int level;
    std::optional<double> recorded_for{};
    const Stage* stage = nullptr;

    static FluxUse in_stage(const char* label, ashlar_handle stage) {
        const auto& found = object_of<const Stage>(NAMED(stage));
        return {label, found.level.number, {}, &found};
    }

    [[nodiscard]] double duration(const Level& stepping) const {
        return stage != nullptr ? stage->duration : recorded_for.value_or(stepping.dt());
    }
};

/// Sets `after` to `before`, or to zero, less the outflow.
template <class T>
struct Update {
    Field<T>* after;
    const Field<T>* before;
    detail::FluxScale scale;

    [[nodiscard]] std::vector<detail::Access> accesses() const {
        std::vector<detail::Access> all{writes(*after)};
        if (before != nullptr) all.push_back(reads(*before));
        return all;
    }
    /// Without `before`, they are not to be read.
    [[nodiscard]] detail::Views<const T> views_before() const { return (before != nullptr ? before : after)->views(0); }
};

template <class T>
std::optional<Update<T>> update_of(const FluxUse& use, AmrField<T>& field) {
    const Level& level = field.hierarchy()[use.level];
    detail::require_whole_cells(use.label, field[level]);
    detail::require_conserved(use.label, field[level], field.spec().components);
    if (use.recorded_for) return std::nullopt;
    Update<T> update{&field[level], nullptr, detail::FluxScale::of(level.layout, level.dt())};
    if constexpr (std::is_same_v<T, double>) {
        if (use.stage != nullptr) update = {&use.stage->rate(field), nullptr, detail::FluxScale::of(level.layout)};
    }
    detail::require_unwritten(use.label, *update.after);
    if (use.stage == nullptr) update.before = &field.old(level);
    return update;
}

template <class T>
void use_stored(const FluxUse& use, AmrField<T>& field, const FaceFields& fluxes) {
    if (use.recorded_for) return record_stored_fluxes(field, use.level, *use.recorded_for, fluxes);
    if constexpr (std::is_same_v<T, double>) {
        if (use.stage != nullptr) return apply_stored_fluxes(field, *use.stage, fluxes);
    }
    apply_stored_fluxes(field, field.hierarchy()[use.level], fluxes);
}

void store_fluxes(const char* label, const std::vector<detail::HostArgument>& arguments, const TileRoutine& routine,
                  std::vector<Field<double>>& fluxes) {
    for (int axis = 0; axis < std::ssize(fluxes); ++axis) {
        detail::HostArguments all{arguments};
        all.add(writes(fluxes[axis]));
        detail::run_on_host(label, all, detail::HostPieces::tiles,
                            [&](const Box& points, std::span<const detail::HostCopy> copies) {
                                const HostArray<double> result{reinterpret_cast<double*>(copies.back().values.get()),
                                                               points, copies.back().components};
                                routine(points, copies.first(arguments.size()), axis, &result);
                            });
    }
}

#if ASHLAR_GPU

// The host computes all fluxes, and the device does the rest.
template <class T>
void use_routine(const FluxUse& use, AmrField<T>& field, const std::vector<detail::HostArgument>& arguments,
                 const TileRoutine& routine) {
    update_of(use, field);  // for its checks, before the routine runs
    std::vector<Field<double>> fluxes = make_faces(field[use.level].layout(), field.spec().components);
    store_fluxes(use.label, arguments, routine, fluxes);
    use_stored(use, field, fluxes);
}

#else

// The routine's fluxes stay in the cache, as a kernel's do.
struct RoutineFluxes {
    const detail::HostFields* fields;
    const TileRoutine* routine;

    [[nodiscard]] auto at(const detail::Place& place) const {
        return [this, box = place.box](int axis, const Box& faces, const View<double>& fluxes) {
            const int cell = lesser(faces.lo[axis], fields->space().layout->local_box(box).hi[axis]);
            const HostArray<double> result{fluxes.data, faces, fluxes.components};
            (*routine)(faces, fields->copy_out(box, faces.with(axis, cell, cell)), axis, &result);
        };
    }
};

// Unlike a kernel's, these tiles do not shrink as the components grow in number. Each is copied with its halo, so in
// small ones the halo and the short rows would cost more than the cache could save.
Index tile_extent(const Geometry& geometry) {
    const Index largest = detail::kernel_tiles.largest(geometry.active());
    return geometry.dimensions() == 3 ? Index(largest.x, largest.y / 2, largest.z / 2) : largest;
}

const detail::WorkList& tiles_of(const Layout& layout) {
    struct Key : detail::CacheKey<detail::WorkList, Index> {};
    const Index extent = tile_extent(layout.geometry());
    return layout.cached<Key>({extent}, [&] {
        std::vector<detail::WorkBox> work;
        work.reserve(layout.local_count());
        for (int box = 0; box < layout.local_count(); ++box) work.push_back({layout.local_box(box), box});
        return detail::WorkList(layout.runtime(), work, extent);
    });
}

template <class T>
void apply_routine(const char* label, const Update<T>& update, const Level& level, const RoutineFluxes& source) {
    const int components = update.after->components();
    const detail::KernelRequest request(label, update.accesses());
    const detail::WorkList& tiles = tiles_of(level.layout);
    const detail::Views<T> after = update.after->views(0);
    const detail::Views<const T> before = update.views_before();

    const std::int64_t most_faces = (tile_extent(level.geometry) + level.geometry.active()).product();
    const std::size_t bytes = 3 * round_up(sizeof(double) * most_faces * components, std::size_t{64});
    const auto rights = detail::AccessRights::of(tiles.runtime().device(), "fluxes");
    detail::launch_tiles(label, tiles, bytes, [&](int box, Tile tile, std::byte* scratch) {
        const std::vector<detail::HostCopy> copies = source.fields->copy_out(box, tile.box);
        std::array<View<double>, 3> fluxes{};
        for (int axis = 0; axis < level.geometry.dimensions(); ++axis) {
            const Box faces = Centring::face(axis).points(tile.box);
            const HostArray<double> result{reinterpret_cast<double*>(scratch + bytes / 3 * axis), faces, components};
            (*source.routine)(faces, copies, axis, &result);
            std::fill(fluxes.begin() + axis, fluxes.end(),
                      detail::view_of(result.data, detail::Slot::of(faces, level.geometry.active(), faces.extent().x),
                                      components, rights));
        }
        const auto subtract_from = [&](const auto& from) {
            update.scale.with([&](const auto scale) {
                for (int n = 0; n < components; ++n)
                    tile.for_each(tile.box, [=, to = after[box]](int i, int j, int k) {
                        to(i, j, k, n) =
                            T(from(i, j, k, n) - detail::outflow(scale, fluxes[0], fluxes[1], fluxes[2], i, j, k, n));
                    });
            });
        };
        if (update.before != nullptr) return subtract_from(before[box]);
        subtract_from([](int /*i*/, int /*j*/, int /*k*/, int /*n*/) { return 0.0; });
    });
    request.mark_written();
}

// A pass over the level for one component, whose tiles fit the cache however many there are.
template <class T>
void apply_to_component(const char* label, const Update<T>& update, const Level& level,
                        std::vector<detail::HostArgument> arguments, const TileRoutine& routine, int component) {
    std::vector<std::shared_ptr<const FieldBase>> parts;
    const auto part_of = [&]<class U>(const Field<U>& whole) -> Field<U>& {
        // A const subfield could not be moved.
        const auto part = std::make_shared<Field<U>>(const_cast<Field<U>&>(whole).subfield(component));
        parts.push_back(part);
        return *part;
    };
    for (const int split : routine.split_arguments()) {
        const detail::Access access = arguments[split].access;
        detail::visit_field(*access.field,
                            [&](const auto& whole) { arguments[split] = reads(part_of(whole), Reach{access.reach}); });
    }
    const detail::HostFields fields(label, {arguments, over(level.layout)});
    const TileRoutine one = routine.for_component(component);
    const Field<T>* before = update.before != nullptr ? &part_of(*update.before) : nullptr;
    apply_routine(label, Update<T>{&part_of(*update.after), before, update.scale}, level, {&fields, &one});
}

template <class T>
void use_routine(const FluxUse& use, AmrField<T>& field, const std::vector<detail::HostArgument>& arguments,
                 const TileRoutine& routine) {
    const std::optional<Update<T>> update = update_of(use, field);
    const Level& level = field.hierarchy()[use.level];
    const detail::HostFields fields(use.label, {arguments, over(level.layout)});
    const RoutineFluxes source{&fields, &routine};
    if (update && routine.split_arguments().empty()) {
        apply_routine(use.label, *update, level, source);
    } else if (update) {
        for (int component = 0; component < field.spec().components; ++component)
            apply_to_component(use.label, *update, level, arguments, routine, component);
    }
    detail::record_at_interfaces("record fluxes", field, level, use.duration(level), source);
}

#endif

// A stage steps only doubles.
template <class Take>
void with_real_field(const FluxUse& use, Handle amr_field, const Take& take) {
    const AnyLevels field = amr_field_of(amr_field);
    auto* const* single = std::get_if<AmrField<float>*>(&field);
    if (single != nullptr && use.stage == nullptr) return take(**single);
    take(typed<AmrField<double>>(field, amr_field));
}

std::vector<detail::HostArgument> flux_arguments(const FluxUse& use, std::span<const ashlar_access> accesses) {
    std::vector<detail::HostArgument> arguments;
    for (const ashlar_access& given : accesses) {
        const detail::Access& access = arguments.emplace_back(argument_of(given, "accesses")).access;
        if (access.written != nullptr) refuse("accesses", "writes a field, but a flux routine may only read");
        detail::require_both_sides(use.label, access);
    }
    return arguments;
}

TileRoutine routine_for(const FieldBase& field, std::span<const ashlar_access> accesses,
                        const std::vector<detail::HostArgument>& arguments, ashlar_tile_routine routine,
                        void* context) {
    TileRoutine call(NAMED(routine), context, field.geometry(), arguments);
    for (int n = 0; n < std::ssize(accesses); ++n) {
        if (!accesses[n].by_component) continue;
        const FieldBase& read = *arguments[n].access.field;
        if (read.components() != field.components())
            refuse("accesses", "reads field '{}' by component, but it has {} and '{}' has {}", read.name(),
                   read.components(), field.name(), field.components());
        call.split(n);
    }
    return call;
}

void require_whole_fields(std::span<const ashlar_access> accesses) {
    if (std::ranges::any_of(accesses, &ashlar_access::by_component))
        refuse("accesses", "reads a field by component, which only a routine on the host can");
}

void take_routine(const FluxUse& use, ashlar_handle amr_field, std::span<const ashlar_access> accesses,
                  ashlar_tile_routine routine, void* context) {
    const std::vector<detail::HostArgument> arguments = flux_arguments(use, accesses);
    with_real_field(use, NAMED(amr_field), [&](auto& field) {
        use_routine(use, field, arguments, routine_for(field[use.level], accesses, arguments, routine, context));
    });
}

void take_kernel(const FluxUse& use, ashlar_handle amr_field, std::span<const ashlar_access> accesses,
                 const ashlar_kernel& kernel) {
    const std::vector<detail::HostArgument> arguments = flux_arguments(use, accesses);
    require_whole_fields(accesses);
    with_real_field(use, NAMED(amr_field), [&](auto& field) {
        update_of(use, field);  // for its checks, before the kernel runs
        std::vector<Field<double>> fluxes = make_faces(field[use.level].layout(), field.spec().components);
        launch_over_faces(use.label, kernel, arguments, fluxes);
        use_stored(use, field, fluxes);
    });
}

void take_cut_scheme(const FluxUse& use, ashlar_handle amr_field, std::span<const ashlar_access> accesses,
                     const ashlar_cut_scheme& scheme) {
    required(Named{scheme.wall_routine, "wall_routine"});
    const bool is_kernel = scheme.kernel.routine != nullptr;
    AmrField<double>& field = amr_field_of<double>(NAMED(amr_field));
    const Level& level = field.hierarchy()[use.level];
    if (!level.layout.has_body())
        return is_kernel ? take_kernel(use, amr_field, accesses, scheme.kernel)
                         : take_routine(use, amr_field, accesses, scheme.routine, scheme.context);

    detail::require_conserved(use.label, field[level], field.spec().components);
    std::vector<detail::HostArgument> arguments = flux_arguments(use, accesses);
    std::list<detail::BesideBody<double>> moved;
    for (detail::HostArgument& argument : arguments)
        if (argument.access.field->type() == ValueType::float64 &&
            argument.access.field->centring() == Centring::cell())
            argument = moved.emplace_back(use.label, detail::FieldAccess<const double>{argument.access}).at_centres();
    detail::CutFluxes fluxes(level.layout, field.spec().components);
    for (const detail::HostArgument& argument : arguments) fluxes.follow(*argument.access.field);
    if (is_kernel) {
        require_whole_fields(accesses);
        launch_over_faces(use.label, scheme.kernel, arguments, fluxes.faces);
    } else {
        store_fluxes(use.label, arguments,
                     routine_for(field[level], accesses, arguments, scheme.routine, scheme.context), fluxes.faces);
    }
    std::vector<const Field<double>*> on_wall;
    for (const detail::BesideBody<double>& one : moved)
        on_wall.push_back(static_cast<const Field<double>*>(one.at_wall().field));
    store_wall_fluxes(scheme, on_wall, fluxes.wall);
    use.stage != nullptr ? fluxes.apply(use.label, field, *use.stage) : fluxes.apply(use.label, field, level);
}

void take_stored(const FluxUse& use, ashlar_handle amr_field, std::span<const ashlar_handle> faces) {
    FaceFields found;
    for (const ashlar_handle face : faces) found.by_axis.push_back(&field_of<double>({face, "faces"}, Use::read));
    with_real_field(use, NAMED(amr_field), [&](auto& field) { use_stored(use, field, found); });
}

}  // namespace

int ashlar_apply_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                        const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine({&required(NAMED(label)), level}, amr_field, list_of(NAMED(accesses), count), routine, context);
    });
}

int ashlar_apply_stage_fluxes(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                              const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine(FluxUse::in_stage(&required(NAMED(label)), stage), amr_field, list_of(NAMED(accesses), count),
                     routine, context);
    });
}

int ashlar_record_fluxes(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                         const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine({&required(NAMED(label)), level, duration}, amr_field, list_of(NAMED(accesses), count), routine,
                     context);
    });
}

int ashlar_apply_flux_kernel(const char* label, ashlar_handle amr_field, int level, int count,
                             const ashlar_access accesses[], ashlar_kernel kernel) {
    return guarded(__func__, [&] {
        take_kernel({&required(NAMED(label)), level}, amr_field, list_of(NAMED(accesses), count), kernel);
    });
}

int ashlar_apply_stage_flux_kernel(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                                   const ashlar_access accesses[], ashlar_kernel kernel) {
    return guarded(__func__, [&] {
        take_kernel(FluxUse::in_stage(&required(NAMED(label)), stage), amr_field, list_of(NAMED(accesses), count),
                    kernel);
    });
}

int ashlar_record_flux_kernel(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                              const ashlar_access accesses[], ashlar_kernel kernel) {
    return guarded(__func__, [&] {
        take_kernel({&required(NAMED(label)), level, duration}, amr_field, list_of(NAMED(accesses), count), kernel);
    });
}

int ashlar_apply_stored_fluxes(ashlar_handle amr_field, int level, int count, const ashlar_handle faces[]) {
    return guarded(__func__,
                   [&] { take_stored({"apply stored fluxes", level}, amr_field, list_of(NAMED(faces), count)); });
}

int ashlar_apply_stored_stage_fluxes(ashlar_handle amr_field, ashlar_handle stage, int count,
                                     const ashlar_handle faces[]) {
    return guarded(__func__, [&] {
        take_stored(FluxUse::in_stage("apply stored fluxes", stage), amr_field, list_of(NAMED(faces), count));
    });
}

int ashlar_record_stored_fluxes(ashlar_handle amr_field, int level, double duration, int count,
                                const ashlar_handle faces[]) {
    return guarded(__func__, [&] {
        take_stored({"record stored fluxes", level, duration}, amr_field, list_of(NAMED(faces), count));
    });
}

int ashlar_apply_cut_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                            const ashlar_access accesses[], ashlar_cut_scheme scheme) {
    return guarded(__func__, [&] {
        take_cut_scheme({&required(NAMED(label)), level}, amr_field, list_of(NAMED(accesses), count), scheme);
    });
}

int ashlar_apply_stage_cut_fluxes(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                                  const ashlar_access accesses[], ashlar_cut_scheme scheme) {
    return guarded(__func__, [&] {
        take_cut_scheme(FluxUse::in_stage(&required(NAMED(label)), stage), amr_field, list_of(NAMED(accesses), count),
                        scheme);
    });
}
