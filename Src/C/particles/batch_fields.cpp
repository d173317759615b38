#include "particles/batch_fields.hpp"

#include "ashlar/particles/deposit/targets.hpp"
#include "attributes.hpp"

namespace ashlar::c {
namespace {

detail::DepositTarget target_of(const ashlar_particle_field& given) {
    return {argument_of<double>({given.field, "fields"}), given.reach, given.largest};
}

}  // namespace

std::vector<detail::DepositTarget> HostFields::targets_among(std::span<const ashlar_particle_field> fields) {
    std::vector<detail::DepositTarget> targets;
    for (const ashlar_particle_field& given : fields)
        if (given.deposits) targets.push_back(target_of(given));
    return targets;
}

// A field that is given twice has one mark, and so one mirror of it.
template <class T>
T* HostFields::mirrored(const T* values, std::size_t count, bool is_written) {
    auto* bytes = const_cast<T*>(values);
    if (!is_written) return read_.emplace_back(runtime_, bytes, count * sizeof(T)).template data<T>();
    return written_.try_emplace(values, runtime_, bytes, count * sizeof(T)).first->second.template data<T>();
}

HostFields::HostFields(detail::ParticleRequest& request, std::span<const ashlar_particle_field> fields)
    : runtime_(request.runtime()), mesh_(detail::Straightening::of(request.layout())) {
    const Layout& layout = request.layout();
    if (mesh_.metric) mesh_.metric = layout.host_metric();
    for (const ashlar_particle_field& given : fields) {
        if (given.deposits) {
            auto field = detail::DepositedField::of(request, target_of(given));
            field.faults = mirrored(field.faults, detail::deposit_fault_count, true);
            fields_.emplace_back(field);
            continue;
        }
        if (given.reach < 0) refuse("fields", "has the reach {}, which is negative", given.reach);
        const auto argument = argument_of<const double>({given.field, "fields"});
        const Field<double>& field = argument.on(request.level());
        detail::ViewSource<double> source = detail::view_source_of(request, field, given.reach);
        std::int64_t end = 0;
        for (const detail::Slot& slot : field.storage().slots())
            end = greater<std::int64_t>(
                end, slot.start * source.views.start_scale + std::int64_t{slot.size} * field.components());
        source.mesh = mesh_;
        source.views.array = mirrored(source.views.array, end, false);
        source.views.slots = field.storage().slots().data();
        source.overreach = mirrored(source.overreach, 1, true);
        fields_.emplace_back(Read{source, field.centring().points({0, 0}).grown(given.reach)});
    }
    if (targets_among(fields).empty()) return;
    sums_ = request.deposits().sums(request.level()).table();
    sums_.first.array = mirrored(sums_.first.array, sums_.stride * sums_.components, true);
    sums_.first.slots = mirrored(sums_.first.slots, layout.local_count(), false);
}

template <class Kind>
const Kind& HostFields::field_for(int field, const char* use) const {
    const auto& found = fields_[index_within(NAMED(field), int(fields_.size()), "field", "the routine")];
    if (!std::holds_alternative<Kind>(found)) refuse("field", "was not given to be {}", use);
    return std::get<Kind>(found);
}

double HostFields::read(int field, const detail::ParticlePlace& place, Index point, int component) const {
    const auto& [source, around] = field_for<Read>(field, "read");
    index_within(NAMED(component), source.views.components, "component", "the field");
    point = point * mesh_.uniform.active();
    if (around.contains(point - cell_of(place))) return source.view(place)(point, component);
    place.blame(source.overreach);
    return 0;
}

const detail::DepositedField& HostFields::deposited(int field) const {
    return field_for<detail::DepositedField>(field, "added to");
}

void HostFields::store() const {
    for (const auto& [values, mirror] : written_) mirror.store();
}

}  // namespace ashlar::c
