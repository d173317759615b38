#include "ashlar/mesh/kernel/host_routine.hpp"

#include <algorithm>
#include <cstring>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/kernel/host_fields.hpp"
#include "ashlar/mesh/kernel/poison.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {
namespace {

std::vector<Access> accesses_of(const std::vector<HostArgument>& fields) {
    std::vector<Access> accesses;
    accesses.reserve(fields.size());
    for (const HostArgument& field : fields) accesses.push_back(field.access);
    return accesses;
}

// Calls `move(in_field, in_copy, bytes)` for each row of a copy.
template <class Move>
void for_each_row(const HostArgument& argument, const HostMirror& mirror, int box, const HostCopy& copy,
                  const Move& move) {
    if (copy.points.empty()) return;
    const Storage& storage = argument.access.field->storage();
    const Slot& slot = storage.slots()[box];
    const std::ptrdiff_t width = argument.value_bytes;
    const Index from = copy.points.lo - slot.box.lo;
    const Index extent = copy.points.extent();
    std::byte* in_copy = copy.values.get();
    for (std::int64_t component = 0; component < copy.components; ++component) {
        std::byte* first = mirror.data() +
                           width * (slot.start * storage.start_scale(copy.components) + component * slot.size + from.x);
        for (int k = from.z; k < from.z + extent.z; ++k)
            for (int j = from.y; j < from.y + extent.y; ++j, in_copy += width * extent.x)
                move(first + width * (j * slot.stride_y + k * slot.stride_z), in_copy, std::size_t(width * extent.x));
    }
}

// With `is_guarded`, poison lies before and after the values, as far as a read of the field's ghosts would go.
HostCopy allocate_copy(const HostArgument& argument, const Box& points, bool is_guarded) {
    const FieldBase& field = *argument.access.field;
    const Index layers = is_guarded ? greater(field.ghosts(), field.geometry().active()) : 0;
    const Index extent = greater(points.extent(), Index(0));
    const std::int64_t guard = layers.x + std::int64_t{extent.x} * (layers.y + std::int64_t{extent.y} * layers.z);
    const std::int64_t count = points.size() * field.components();
    const std::shared_ptr<std::byte[]> block(new std::byte[(count + 2 * guard) * argument.value_bytes]);
    visit_field(field, [&]<class T>(const Field<T>& /*typed*/) {
        for (const std::int64_t first : {std::int64_t{0}, guard + count})
            std::fill_n(reinterpret_cast<T*>(block.get()) + first, guard, poison_value<T>(Poison::stale_ghost));
    });
    return {std::shared_ptr<std::byte>(block, block.get() + guard * argument.value_bytes), points, field.components()};
}

std::vector<WorkBox> pieces_of(const Over& space, HostPieces pieces) {
    const Index tile = kernel_tiles.on_cpu[space.layout->geometry().dimensions() - 1];
    std::vector<WorkBox> work;
    std::vector<Box> parts;
    for (int box = 0; box < space.layout->local_count(); ++box) {
        const Box points = space.centring.points(space.layout->local_box(box)).grown(space.ghosts);
        parts.clear();
        chop(points, pieces == HostPieces::boxes ? points.extent() : tile, parts);
        for (const Box& part : parts) work.push_back({part, box});
    }
    return work;
}

}  // namespace

HostFields::HostFields(const char* label, HostArguments arguments)
    : fields_(std::move(arguments.fields)),
      request_(label, accesses_of(fields_), arguments.space),
      probe_(label, accesses_of(fields_), space(), StaleGhostProbe::Operands::copies) {
    for (const HostArgument& argument : fields_) {
        const auto writes_it = [&](const HostArgument& other) {
            return argument.access.written != nullptr && other.access.written != nullptr &&
                   other.access.written->shares_memory_with(*argument.access.field);
        };
        if (std::ranges::count_if(fields_, writes_it) > 1)
            fail("routine '{}' writes field '{}' through two arguments, and one would undo the other; list it once",
                 label, argument.access.field->name());
    }
    mirrors_.reserve(fields_.size());
    for (const HostArgument& argument : fields_) {
        const FieldBase& field = *argument.access.field;
        const std::size_t values = field.storage().values(field.components()) - field.storage().lead();
        mirrors_.emplace_back(field.runtime(), argument.values, values * argument.value_bytes);
    }
}

std::vector<HostCopy> HostFields::copy_out(int box, const Box& points) const {
    std::vector<HostCopy> copies;
    copies.reserve(fields_.size());
    for (const HostArgument& argument : fields_) {
        const FieldBase& field = *argument.access.field;
        const Index reach = argument.access.reach;
        const Centring staggering{greater(field.centring().nodal - space().centring.nodal, Index(0))};
        const Box part = staggering.points(points).grown(reach) & field.valid_points(box).grown(space().ghosts + reach);
        const std::size_t bytes = std::size_t(part.size()) * field.components() * argument.value_bytes;
        const HostMirror& mirror = mirrors_[copies.size()];
        copies.push_back(allocate_copy(argument, part, probe_.is_active() && argument.access.is_read));
        if (field.has_some_values() || field.is_poisoned())
            for_each_row(argument, mirror, box, copies.back(),
                         [](const std::byte* from, std::byte* to, std::size_t row) { std::memcpy(to, from, row); });
        else  // so that a point which the routine leaves out is NaN, on any layout
            std::memset(copies.back().values.get(), argument.is_integer ? 0 : 0xff, bytes);
    }
    return copies;
}

void HostFields::copy_back(int box, std::span<const HostCopy> copies) const {
    for (std::size_t n = 0; n < fields_.size(); ++n)
        if (fields_[n].access.written != nullptr)
            for_each_row(fields_[n], mirrors_[n], box, copies[n],
                         [](std::byte* to, const std::byte* from, std::size_t row) { std::memcpy(to, from, row); });
}

void HostFields::finish() {
    for (std::size_t n = 0; n < fields_.size(); ++n)
        if (fields_[n].access.written != nullptr) mirrors_[n].store();
    probe_.finish();
    request_.mark_written();
}

void run_on_host(const char* label, HostArguments arguments, HostPieces pieces, const HostRoutine& routine) {
    HostFields fields(label, std::move(arguments));
    const std::vector<WorkBox> work = pieces_of(fields.space(), pieces);
    Device& device = fields.space().layout->runtime().device();
    const auto run = [&](const WorkBox& piece) {
        const std::vector<HostCopy> copies = fields.copy_out(piece.item, piece.box);
        routine(piece.box, copies);
        fields.copy_back(piece.item, copies);
    };
    device.run_kernel(label, [&] {
        if (pieces == HostPieces::tiles) return device.share_on_host(int(work.size()), [&](int n) { run(work[n]); });
        for (const WorkBox& piece : work) run(piece);
    });
    fields.finish();
}

void HostArguments::add(const HostArgument& field) { fields.push_back(field); }

}  // namespace ashlar::detail::inline mesh
