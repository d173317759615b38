#include "ashlar/amr/fluxes.hpp"

#include "ashlar/amr/stored_fluxes.hpp"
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
    Point scale;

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
    detail::require_conserved(use.label, field[level], field.spec().components);
    if (use.recorded_for) return std::nullopt;
    Update<T> update{&field[level], nullptr, detail::flux_scale(level)};
    if constexpr (std::is_same_v<T, double>) {
        if (use.stage != nullptr) update = {&use.stage->rate(field), nullptr, level.geometry.inverse_spacing()};
    }
    detail::require_unwritten(use.label, *update.after);
    if (use.stage == nullptr) update.before = &field.old(level);
    return update;
}

template <class T>
void use_stored(const FluxUse& use, AmrField<T>& field, const std::vector<const Field<double>*>& faces) {
    FaceFields fluxes;
    fluxes.by_axis = faces;
    if (use.recorded_for) return record_stored_fluxes(field, use.level, *use.recorded_for, fluxes);
    if constexpr (std::is_same_v<T, double>) {
        if (use.stage != nullptr) return apply_stored_fluxes(field, *use.stage, fluxes);
    }
    apply_stored_fluxes(field, field.hierarchy()[use.level], fluxes);
}

#if ASHLAR_GPU

// The host computes all fluxes, and the device does the rest.
template <class T>
void use_routine(const FluxUse& use, AmrField<T>& field, const std::vector<detail::HostArgument>& arguments,
                 const TileRoutine& routine) {
    update_of(use, field);  // for its checks, before the routine runs
    const Layout& layout = field[use.level].layout();
    std::vector<Field<double>> fluxes;
    std::vector<const Field<double>*> faces;
    fluxes.reserve(3);
    for (int axis = 0; axis < layout.geometry().dimensions(); ++axis) {
        faces.push_back(&fluxes.emplace_back(
            layout,
            FieldSpec{.name = "fluxes", .components = field.spec().components, .centring = Centring::face(axis)},
            Unwritten{}));
        detail::HostArguments all{arguments};
        all.add(writes(fluxes.back()));
        detail::run_on_host(use.label, all, detail::HostPieces::tiles,
                            [&](const Box& points, std::span<const detail::HostCopy> copies) {
                                const HostArray<double> result{reinterpret_cast<double*>(copies.back().values.get()),
                                                               points, copies.back().components};
                                routine(points, copies.first(arguments.size()), axis, &result);
                            });
    }
    use_stored(use, field, faces);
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

template <class T>
void apply_routine(const char* label, const Update<T>& update, const Level& level, const RoutineFluxes& source) {
    const int components = update.after->components();
    const Scratch<double> on_faces{components, Centring::node()};
    detail::KernelRequest request(label, update.accesses(), on_faces, on_faces, on_faces);
    request.cut_into_tiles();
    const detail::WorkList& tiles = request.points();
    const detail::Views<T> after = update.after->views(0);
    const detail::Views<const T> before = update.views_before();
    const Point scale = update.scale;
    const std::size_t bytes = request.scratch_bytes();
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
            for (int n = 0; n < components; ++n)
                tile.for_each(tile.box, [=, to = after[box]](int i, int j, int k) {
                    to(i, j, k, n) =
                        T(from(i, j, k, n) - detail::outflow(scale, fluxes[0], fluxes[1], fluxes[2], i, j, k, n));
                });
        };
        if (update.before != nullptr) return subtract_from(before[box]);
        subtract_from([](int /*i*/, int /*j*/, int /*k*/, int /*n*/) { return 0.0; });
    });
    request.mark_written();
}

template <class T>
void use_routine(const FluxUse& use, AmrField<T>& field, const std::vector<detail::HostArgument>& arguments,
                 const TileRoutine& routine) {
    const std::optional<Update<T>> update = update_of(use, field);
    const Level& level = field.hierarchy()[use.level];
    const detail::HostFields fields(use.label, {arguments, over(level.layout)});
    const RoutineFluxes source{&fields, &routine};
    if (update) apply_routine(use.label, *update, level, source);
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

void take_routine(const FluxUse& use, ashlar_handle amr_field, const std::vector<detail::HostArgument>& arguments,
                  ashlar_tile_routine routine, void* context) {
    for (const detail::HostArgument& argument : arguments) {
        if (argument.access.written != nullptr) refuse("accesses", "writes a field, but a flux routine may only read");
        detail::require_both_sides(use.label, argument.access);
    }
    with_real_field(use, NAMED(amr_field), [&](auto& field) {
        use_routine(use, field, arguments,
                    TileRoutine(NAMED(routine), context, field[use.level].geometry(), arguments));
    });
}

void take_stored(const FluxUse& use, ashlar_handle amr_field, std::span<const ashlar_handle> faces) {
    std::vector<const Field<double>*> found;
    found.reserve(faces.size());
    for (const ashlar_handle face : faces) found.push_back(&field_of<double>({face, "faces"}, Use::read));
    with_real_field(use, NAMED(amr_field), [&](auto& field) { use_stored(use, field, found); });
}

}  // namespace

int ashlar_apply_fluxes(const char* label, ashlar_handle amr_field, int level, int count,
                        const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine({&required(NAMED(label)), level}, amr_field, arguments_of(NAMED(accesses), count), routine,
                     context);
    });
}

int ashlar_apply_stage_fluxes(const char* label, ashlar_handle amr_field, ashlar_handle stage, int count,
                              const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine(FluxUse::in_stage(&required(NAMED(label)), stage), amr_field, arguments_of(NAMED(accesses), count),
                     routine, context);
    });
}

int ashlar_record_fluxes(const char* label, ashlar_handle amr_field, int level, double duration, int count,
                         const ashlar_access accesses[], ashlar_tile_routine routine, void* context) {
    return guarded(__func__, [&] {
        take_routine({&required(NAMED(label)), level, duration}, amr_field, arguments_of(NAMED(accesses), count),
                     routine, context);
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
