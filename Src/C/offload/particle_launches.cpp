// A program's kernels over particles, which get the store's own columns.

#include <algorithm>

#include "ashlar/device/for_each_index.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "attributes.hpp"
#include "offload/launcher.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace ashlar::c {

struct MarkRemoved {
    const int* is_removed;
    int* boxes;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (is_removed[n] != 0) boxes[n] = detail::removed;
    }
};

}  // namespace ashlar::c

namespace {

KernelOperand column_of(const Species& species, const detail::Store& store, int mode, const std::string& name) {
    const auto column = [&](const void* values, int value_bytes, bool is_written) {
        return KernelOperand::of_column(fmt::format("'{}' of species '{}'", name, species.spec().name), values,
                                        value_bytes, store.count(), is_written);
    };
    const detail::ParticleArrays arrays = store.arrays();
    if (name == "id") return column(arrays.ids, sizeof(std::int64_t), false);
    const std::array positions{arrays.x, arrays.y, arrays.z};
    for (int axis = 0; axis < 3; ++axis) {
        if (name != fmt::format("position_{}", "xyz"[axis])) continue;
        if (axis >= arrays.dimensions)
            refuse("columns", "has '{}', but the mesh has {} dimensions", name, arrays.dimensions);
        return column(positions[axis], arrays.is_single ? sizeof(float) : sizeof(double), mode == ASHLAR_MOVES);
    }
    const AnyAttribute attribute = attribute_of(species, name, "columns");
    return column(store.values_of(attribute.number), int(detail::bytes_of(attribute.type)), mode != ASHLAR_READS);
}

std::vector<std::string> column_names(Named<const char*> columns) {
    std::vector<std::string> names = words_of(&required(columns));
    if (names.empty() || std::ssize(names) > std::int64_t{2} * ASHLAR_MOST_KERNEL_ARRAYS)
        refuse(columns.name, "has {} names; give 1 to {}", names.size(), 2 * ASHLAR_MOST_KERNEL_ARRAYS);
    for (const std::string& name : names)
        if (std::ranges::count(names, name) > 1) refuse(columns.name, "has '{}' twice", name);
    return names;
}

}  // namespace

int ashlar_for_each_particle(const char* label, ashlar_handle species, int mode, const char* columns,
                             ashlar_kernel kernel, int level, bool removes) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        const bool may_move = one_of(NAMED(mode), ASHLAR_READS, ASHLAR_MOVES) == ASHLAR_MOVES;
        if (removes && !may_move) refuse("removes", "is set, which only the mode for moving allows");
        const std::vector<std::string> names = column_names(NAMED(columns));
        Launcher launcher(&required(NAMED(label)), found.hierarchy().runtime(), kernel);
        detail::ParticleRequest request(label, {&found, level_or_all(level), mode != ASHLAR_READS, may_move});
        while (request.next_level()) {
            const detail::Store& store = request.store();
            std::vector<KernelOperand> operands;
            operands.reserve(names.size() + 1);
            for (const std::string& name : names) operands.push_back(column_of(found, store, mode, name));
            DeviceArray<int> is_removed(store.runtime(), removes ? store.count() : 0);
            is_removed.set_to_zero();
            if (removes)
                operands.push_back(
                    KernelOperand::of_column("removed", is_removed.data(), sizeof(int), store.count(), true));
            launcher.facts.level = request.level();
            launcher.facts.geometry = to_c(found.hierarchy()[request.level()].geometry);
            launcher.run(store.count(), operands);
            for_each_index("remove particles", store.runtime(), std::int64_t(is_removed.size()),
                           MarkRemoved{is_removed.data(), store.arrays().boxes});
        }
        request.finish();
    });
}
