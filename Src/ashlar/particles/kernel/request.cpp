#include "ashlar/particles/kernel/request.hpp"

#include <algorithm>
#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/particles/body/impacts.hpp"
#include "ashlar/particles/deposit/targets.hpp"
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

ParticleRequest::~ParticleRequest() = default;

void ParticleRequest::deposit_on(const std::vector<DepositTarget>& targets) {
    deposits_ = std::make_shared<DepositTargets>(label_, species().population(), level_ + 1, last_, targets);
    // That may have sorted the particles.
    for (int level = level_ + 1; DeviceArray<Point> & before : before_)
        before = positions_of(species().population().levels[level++]->store);
}

// All levels share the marks.
std::uint64_t* ParticleRequest::faults(const std::vector<std::string>& deeds) {
    constexpr std::size_t most_marks = 512;
    if (deeds_.empty()) {
        marks_ = DeviceArray<std::uint64_t>(runtime(), most_marks);
        marks_.set_to_zero();
    }
    const auto first = std::size_t(std::ranges::search(deeds_, deeds).begin() - deeds_.begin());
    if (first == deeds_.size()) deeds_.insert(deeds_.end(), deeds.begin(), deeds.end());
    if (deeds_.size() > most_marks) fail("kernel '{}' takes too many fields; make them components of a few", label_);
    return marks_.data() + first;
}

void ParticleRequest::require_one_value(const FieldBase& field) const {
    if (field.components() != 1)
        fail("kernel '{}' takes field '{}' for one component of a vector, but it has {}", label_, field.name(),
             field.components());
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
    if (field.layout() != layout())
        fail(
            "kernel '{}' gathers field '{}', which is not on level {} of species '{}'; give an AmrField of the same "
            "hierarchy, or name the Field's level, as in moves(species, level)",
            label_, field.name(), level_, species().spec().name);
    field.require_values(fmt::format("kernel '{}'", label_));
    if (const Index needed = ghosts_needed * field.geometry().active(); !all_at_most(needed, field.fresh_ghosts()))
        fail("kernel '{}' gathers field '{}' with a shape or reach that needs {} of ghosts, but {}", label_,
             field.name(), needed.largest() == 1 ? "a layer" : fmt::format("{} layers", needed.largest()),
             field.ghosts() == 0                    ? "it has none; declare it with ghosts"
             : !all_at_most(needed, field.ghosts()) ? "it has fewer; declare it with more"
                                                    : "they are stale; " + how_to_fill_ghosts(field.layout()));
    return faults(
        {fmt::format("gathered field '{}' beyond its fresh ghosts, or at NaN, and got zero; give the field "
                     "more ghosts, or take shorter steps",
                     field.name())});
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

void ParticleRequest::require_no_fault() const {
    if (deeds_.empty()) return;
    std::vector<std::uint64_t> marks(deeds_.size());
    runtime().device().download(marks.data(), marks_.data(), marks.size() * sizeof(std::uint64_t));
    if (runtime().ranks().max(int{std::ranges::max(marks) != 0}) == 0) return;
    for (std::size_t n = 0; n < marks.size(); ++n) {
        const std::int64_t id = runtime().ranks().min(marks[n] != 0 ? std::int64_t(~marks[n]) : Species::last_id + 1);
        if (id <= Species::last_id)
            fail("in kernel '{}', particle {} of species '{}' {}", label_, id, species().spec().name, deeds_[n]);
    }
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
    require_no_fault();
    if (deposits_) deposits_->deliver_all();
}

void ParticleRequest::finish_both(ParticleRequest& first, ParticleRequest* second) {
    std::exception_ptr failure;
    for (ParticleRequest* request : {&first, second}) {
        try {
            if (request != nullptr) request->finish();
        } catch (const Error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void require_cell_mates(const char* label, const SpeciesAccess& first, const SpeciesAccess* second) {
    first.species->population().require_boxes("list the particles of each cell");
    if (second == nullptr) return;
    second->species->population().require_boxes("list the particles of each cell");
    if (first.species == second->species)
        fail("kernel '{}' names species '{}' twice; for pairs within it, name it once", label,
             first.species->spec().name);
    if (&first.species->hierarchy().levels() != &second->species->hierarchy().levels() || first.level != second->level)
        fail("kernel '{}' takes species '{}' and '{}' on different hierarchies or levels", label,
             first.species->spec().name, second->species->spec().name);
}

}  // namespace ashlar::detail::inline particles
