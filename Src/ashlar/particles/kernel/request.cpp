#include "ashlar/particles/kernel/request.hpp"

#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/particles/body/impacts.hpp"
#include "ashlar/particles/redistribute/box_finder.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {

ParticleRequest::ParticleRequest(const char* label, const SpeciesAccess& access)
    : label_(label),
      access_(access),
      level_(access.level.value_or(0) - 1),
      last_(access.level.value_or(species().population().finest())) {
    Population& all = species().population();
    const std::string action = fmt::format("run kernel '{}'", label);
    all.require_levels(action.c_str());
    static_cast<void>(all.hierarchy[last_]);
    if (!access.level && access.may_move) all.require_one_time(action.c_str());
    if (access.may_write) all.is_known_finite = false;
    if (all.hierarchy.cutter() == nullptr || !access.may_move || !access.may_write || access.is_birth) return;
    static_cast<void>(reflected_vectors(all));  // so that it is refused on all ranks, before any particle has moved
    for (int level = level_ + 1; level <= last_; ++level) before_.push_back(positions_of(all.levels[level]->store));
}

const Store& ParticleRequest::store() const { return species().population().levels[level_]->store; }

// A sound kernel never touches the spare array, so it costs no memory traffic.
ParticleArrays ParticleRequest::arrays() {
    ParticleArrays with_spare = store().arrays();
    with_spare.spare = spares_.emplace_back(runtime(), store().count()).data();
    return with_spare;
}

std::uint32_t* ParticleRequest::report() const {
    return reinterpret_cast<std::uint32_t*>(species().population().foreign_attribute.data());
}

std::uint64_t* ParticleRequest::admit(const FieldBase& field, Index ghosts_needed) {
    species().population().require_boxes("gather");
    if (field.layout() != species().hierarchy()[level_].layout)
        fail(
            "kernel '{}' gathers field '{}', which is not on level {} of species '{}'; give an AmrField of the same "
            "hierarchy, or name the Field's level, as in moves(species, level)",
            label_, field.name(), level_, species().spec().name);
    field.require_values(fmt::format("kernel '{}'", label_));
    if (!all_at_most(ghosts_needed * field.geometry().active(), field.fresh_ghosts()))
        fail("kernel '{}' gathers field '{}' with a shape that needs a layer of ghosts, but {}", label_, field.name(),
             field.ghosts() == 0 ? "it has none; declare it with ghosts"
                                 : "they are stale; " + how_to_fill_ghosts(field.layout()));
    DeviceArray<std::uint64_t>& mark =
        overreaches_.emplace_back(field.name(), DeviceArray<std::uint64_t>(runtime(), 1)).second;
    mark.set_to_zero();
    return mark.data();
}

// On the levels below the last, a particle must also be kept from the finer boxes.
HomeTest ParticleRequest::home_test(const Store& store) {
    const Population::OnLevel& last = *species().population().levels[last_];
    const Layout& layout = species().hierarchy()[last_].layout;
    if (&store != &last.store || last.has_new_boxes || layout.local_count() == 0 || !layout.geometry().is_uniform() ||
        layout.has_body())
        return {};
    is_home_ = DeviceArray<std::uint8_t>(runtime(), round_up(std::size_t(store.count()), std::size_t{8}));
    const Geometry& geometry = layout.geometry();
    return {is_home_.data(), BoxFinder::of(layout).local_boxes, geometry.domain().lo, geometry.lo(),
            geometry.hi(),   geometry.inverse_spacing()};
}

// The kernels must have finished.
void ParticleRequest::require_own_attributes() const {
    const auto foreign = std::uint32_t(runtime().ranks().max(std::int64_t{std::exchange(*report(), 0)}));
    if (foreign != 0)
        refuse_attribute(fmt::format("kernel '{}' over species '{}'", label_, species().spec().name), ~foreign);
}

// Returns whether all could be.
bool ParticleRequest::follow_ways() {
    if (before_.empty()) return true;
    int failures = 0;
    for (int level = access_.level.value_or(0); const DeviceArray<Point>& before : before_)
        failures += int{!meet_body(species().population(), level++, before)};
    before_.clear();
    return runtime().ranks().max(failures) == 0;
}

void ParticleRequest::finish() {
    Population& all = species().population();
    spares_.clear();
    const bool has_followed = follow_ways();
    if (access_.may_move) {
        // Settling waits for the kernels anyway. If it finds a bad position, a wrong attribute may be the cause.
        try {
            redistribute(all, access_.level.value_or(0), last_, is_home_.data());
        } catch (const Error&) {
            require_own_attributes();
            throw;
        }
    } else {
        runtime().wait();
    }
    require_own_attributes();
    if (!has_followed)
        fail(
            "kernel '{}' moved a particle of species '{}' by more than {} cells, which is too far to follow past a "
            "body",
            label_, all.spec.name, longest_traced_move);
    for (const auto& [field, mark] : overreaches_) {
        const std::uint64_t here = mark.to_host().front();
        const std::int64_t id = runtime().ranks().min(here != 0 ? std::int64_t(~here) : Species::last_id + 1);
        if (id <= Species::last_id)
            fail(
                "in kernel '{}', particle {} of species '{}' gathered field '{}' beyond its fresh ghosts, or at NaN, "
                "and got zero; give the field more ghosts, or take shorter steps",
                label_, id, all.spec.name, field);
    }
}

}  // namespace ashlar::detail::inline particles
