#include "ashlar/particles/request.hpp"

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/refined_level.hpp"
#include "ashlar/particles/population.hpp"

namespace ashlar::detail {

ParticleRequest::ParticleRequest(const char* label, const SpeciesAccess& access)
    : label_(label),
      access_(access),
      level_(access.level.value_or(0) - 1),
      last_(access.level.value_or(species().population().finest())) {
    const Population& all = species().population();
    const std::string action = fmt::format("run kernel '{}'", label);
    all.require_levels(action.c_str());
    static_cast<void>(all.hierarchy[last_]);
    if (!access.level && access.may_move) all.require_one_time(action.c_str());
}

const Store& ParticleRequest::store() const { return species().population().levels[level_]->store; }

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

void ParticleRequest::finish() {
    Population& all = species().population();
    if (access_.may_move) settle(all, access_.level.value_or(0), last_);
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

}  // namespace ashlar::detail
