#include "ashlar/mesh/kernel/stale_ghosts.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/poison.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {
namespace {

// Enough for a kernel that is launched once for each axis.
constexpr int probes_per_kernel = 4;

// The stale layers around each box of a field, as one slab on each side.
struct StaleSlabs {
    static constexpr int per_box = 6;

    Storage storage;
    WorkList work_list;
};

const StaleSlabs& stale_slabs_of(const FieldBase& field) {
    const Layout& layout = field.layout();
    struct Key : CacheKey<StaleSlabs, Centring, Index, Index> {};
    return layout.cached<Key>({field.centring(), field.ghosts(), field.fresh_ghosts()}, [&] {
        std::vector<Box> slabs;
        for (int box = 0; box < layout.local_count(); ++box) {
            const Box stored = field.valid_points(box).grown(field.ghosts());
            Box inner = field.valid_points(box).grown(field.fresh_ghosts());
            for (int axis = 0; axis < 3; ++axis) {
                slabs.push_back(inner.with(axis, stored.lo[axis], inner.lo[axis] - 1));
                slabs.push_back(inner.with(axis, inner.hi[axis] + 1, stored.hi[axis]));
                inner = inner.with(axis, stored.lo[axis], stored.hi[axis]);
            }
        }
        std::vector<WorkBox> work;
        work.reserve(slabs.size());
        for (const Box& slab : slabs) work.push_back({slab, int(work.size())});
        return StaleSlabs{Storage(layout.runtime(), slabs, layout.geometry().active()),
                          WorkList(layout.runtime(), work)};
    });
}

template <class T>
struct PoisonOrRestore {
    Views<T> field;
    Views<T> saved;
    bool restores;

    ASHLAR_INLINE auto bind(int slab, int component) const {
        return [this, u = field[slab / StaleSlabs::per_box], copy = saved[slab], component](int i, int j, int k) {
            if (!restores) copy(i, j, k, component) = u(i, j, k, component);
            u(i, j, k, component) = restores ? copy(i, j, k, component) : poison_value<T>(Poison::stale_ghost);
        };
    }
};

// Returns what undoes it. Stale ghosts may still matter: a fill leaves those beyond an untouched wall as they are.
template <class T>
std::function<void()> poison_stale_ghosts(const Field<T>& field) {
    const StaleSlabs& slabs = stale_slabs_of(field);
    const auto saved = std::make_shared<Buffer<T>>(field.runtime(), slabs.storage, field.components(), "stale ghosts");
    const Views<T> values = const_cast<Field<T>&>(field).views(field.ghosts());
    const auto run = [&slabs, saved, values](bool restores) {
        launch("poison", slabs.work_list, values.components, PoisonOrRestore<T>{values, saved->views, restores});
    };
    run(false);
    return [run] { run(true); };
}

std::string names_of(const std::vector<const FieldBase*>& fields) {
    std::string names;
    for (const FieldBase* field : fields) names += fmt::format("{}'{}'", names.empty() ? "" : " or ", field->name());
    return names;
}

}  // namespace

std::shared_ptr<StaleGhostWatch> StaleGhostWatch::start(const Runtime& runtime) {
    auto watch = std::make_shared<StaleGhostWatch>();
    runtime.device().stale_ghost_watch() = watch;
    return watch;
}

bool StaleGhostWatch::picks(const std::string& key) {
    int& probed = launches_[key];
    if (probed == probes_per_kernel) return false;
    ++probed;
    return true;
}

StaleGhostProbe::StaleGhostProbe(const char* label, std::span<const Access> accesses, const Over& space,
                                 Operands operands) {
    const std::shared_ptr<StaleGhostWatch> watch = space.layout->runtime().device().stale_ghost_watch().lock();
    if (!watch) return;

    std::vector<const FieldBase*> suspects;
    for (const Access& access : accesses) {
        const FieldBase* field = access.field;
        const auto fills_it = [&](const Access& other) { return other.field == field && other.fill; };
        // Another argument may have the right to read the ghosts that the two share.
        const auto shares_it = [&](const Access& other) {
            return other.field != field && other.field->overlaps(*field);
        };
        const bool has_stale_ghosts = field->fresh_ghosts() != field->ghosts() &&
                                      std::ranges::none_of(accesses, fills_it) &&
                                      std::ranges::none_of(accesses, shares_it);
        if (access.is_read && (has_stale_ghosts || operands == Operands::copies) &&
            std::ranges::count(suspects, field) == 0)
            suspects.push_back(field);
        if (access.written != nullptr) written_.push_back(field);
    }
    if (suspects.empty() || !watch->picks(label + names_of(suspects))) return;

    label_ = label;
    suspects_ = std::move(suspects);
    written_ghosts_ = space.ghosts;
    if (operands == Operands::copies) return;
    for (const FieldBase* field : suspects_)
        restorers_.push_back(visit_field(*field, [](const auto& typed) { return poison_stale_ghosts(typed); }));
}

void StaleGhostProbe::finish() {
    if (!is_active()) return;
    for (const auto& restore : restorers_) restore();
    restorers_.clear();

    const auto holds_integers = [](const FieldBase* field) { return field->type() == ValueType::int32; };
    for (const FieldBase* field : written_) {
        if (holds_integers(field) && std::ranges::none_of(suspects_, holds_integers)) continue;
        if (const std::optional<FieldPoint> found = find_poison(*field, written_ghosts_, Poison::stale_ghost))
            refuse(fmt::format("what it wrote to '{}' at {}", field->name(), to_string(found->point)));
    }
}

void StaleGhostProbe::refuse(const std::string& evidence) const {
    fail(
        "kernel '{}' reads ghosts of field {} without a Reach for them, and {} depends on them; declare the Reach, and "
        "{}",
        label_, names_of(suspects_), evidence, how_to_fill_ghosts(suspects_.front()->layout()));
}

}  // namespace ashlar::detail::inline mesh
