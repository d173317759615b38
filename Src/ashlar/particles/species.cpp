#include "ashlar/particles/species.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "ashlar/base/hash.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/limits.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/bodies/body.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/particles/storage/attribute_tags.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar {
namespace {

using detail::fail;
using detail::Population;
using Placement = Population::Placement;

struct Hash {
    detail::ParticleArrays arrays;

    ASHLAR_INLINE std::uint64_t operator()(int n) const {
        std::uint64_t hash = mix_bits(arrays.ids[n]);
        const Point position = arrays.position(n);
        for (int axis = 0; axis < 3; ++axis) hash = mix_bits(hash ^ std::bit_cast<std::uint64_t>(position[axis]));
        for (int number = 0; number < arrays.attribute_count; ++number) {
            const detail::AttributeArray& array = arrays.attributes[number];
            hash =
                mix_bits(hash ^ (array.type == ValueType::float64 ? static_cast<const std::uint64_t*>(array.data)[n]
                                                                  : static_cast<const std::uint32_t*>(array.data)[n]));
        }
        return hash;
    }
};

struct AbsorbLeftBehind {
    detail::ParticleArrays arrays;
    int axis;
    double lo;
    double hi;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const double x = arrays.position(n)[axis];
        if (x < lo || x >= hi) arrays.boxes[n] = detail::absorbed;
    }
};

DeviceArray<std::int64_t> packed(const detail::Store& store) {
    DeviceArray<std::int64_t> words(store.runtime(), std::size_t(store.count()) * store.record_width());
    store.pack_all({words.data(), store.record_width()});
    return words;
}

void validate(const SpeciesSpec& spec) {
    detail::validate_name(spec.name);
    // It names a folder of a plotfile.
    if (spec.name.starts_with('.') || spec.name.starts_with("Level_") || spec.name == "Header" ||
        spec.name == "job_info")
        fail("'{}' cannot name a species, because a plotfile has such a name already", spec.name);
    if (spec.first_id < 1 || spec.first_id > Species::last_id)
        fail("species '{}' has the first_id {}; identifiers lie from 1 to 2^62 - 1", spec.name, spec.first_id);
    if (spec.cost < 0) fail("species '{}' has the cost {}, which is negative", spec.name, spec.cost);
}

// Every move is rounded to a position that can be stored, and one of less than half their spacing is lost altogether.
void require_resolved_positions(const SpeciesSpec& spec, const Hierarchy& hierarchy, const Geometry& geometry) {
    constexpr int least_per_cell = 256;
    const int digits = spec.single_positions ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
    const int finest = hierarchy.settings().max_level;
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        const Geometry fine = hierarchy.settings().geometry_of(finest, geometry);
        const int outermost = (-fine.lo()[axis] > fine.hi()[axis] ? fine.domain().lo : fine.domain().hi)[axis];
        const double width = !fine.is_graded(axis) ? fine.flattened().spacing()[axis]
                                                   : fine.host_coordinate(axis, outermost + 1, Centring::node()) -
                                                         fine.host_coordinate(axis, outermost, Centring::node());
        const double furthest = greater(std::abs(geometry.lo()[axis]), std::abs(geometry.hi()[axis]));
        if (spec.single_positions && (furthest > std::numeric_limits<float>::max() ||
                                      width < least_per_cell * std::numeric_limits<float>::min()))
            fail(
                "species '{}' stores positions in single precision, whose range does not hold cells {:.3g} wide at "
                "|{}| = {}; turn off single_positions, or change the unit of length",
                spec.name, width, "xyz"[axis], furthest);
        const double gap = std::ldexp(1.0, std::ilogb(std::nextafter(furthest, 0.0)) + 1 - digits);
        if (width < least_per_cell * gap)
            fail(
                "the positions of species '{}' are too coarse for the cells of level {}: in {} precision they are "
                "{:.3g} apart at |{}| = {}, and a cell of width {:.3g} must span {} of them; {}move the domain nearer "
                "to the origin, or use coarser cells",
                spec.name, finest, spec.single_positions ? "single" : "double", gap, "xyz"[axis], furthest, width,
                least_per_cell, spec.single_positions ? "turn off single_positions, " : "");
    }
}

}  // namespace

ParticleWalls::ParticleWalls(WallAction everywhere) : on_bodies_(everywhere) { actions_.fill(everywhere); }

ParticleWalls& ParticleWalls::on(Side side, WallAction action) {
    if (side.axis < 0 || side.axis > 2) fail("a wall cannot be across axis {}; choose 0, 1 or 2", side.axis);
    actions_[side.number()] = action;
    return *this;
}

ParticleWalls& ParticleWalls::on_body(WallAction action) {
    on_bodies_ = action;
    return *this;
}

ParticleWalls& ParticleWalls::on_body(int number, WallAction action) {
    if (number < 0 || number >= Body::most_numbers || action == WallAction::unset)
        fail("body {} cannot be given that action; choose a number from 0 to {}, and reflect or absorb", number,
             Body::most_numbers - 1);
    by_body_[number] = action;
    return *this;
}

WallAction ParticleWalls::at_body(int number) const {
    const auto own = by_body_.find(number);
    return own != by_body_.end() ? own->second : on_bodies_;
}

Species::Species(const Hierarchy& hierarchy, SpeciesSpec spec)
    : Follower(hierarchy), population_(std::make_shared<Population>(Population{hierarchy, std::move(spec)})) {
    validate(population_->spec);
    const std::vector<Follower*>& all = hierarchy.followers();
    const auto is_species = [](const Follower* one) { return dynamic_cast<const Species*>(one) != nullptr; };
    if (std::ssize(all) > detail::most_species && std::ranges::count_if(all, is_species) > detail::most_species)
        fail("species '{}' is past the limit of {} species; tell kinds of particle apart by an attribute",
             this->spec().name, detail::most_species);
    require_resolved_positions(population_->spec, hierarchy, hierarchy.coarsest_geometry());
    hierarchy.runtime().wait();  // a copy that is still queued may be using the same host memory
    std::memset(population_->foreign_attribute.data(), 0, sizeof(std::uint32_t));
}

Species::~Species() = default;

const SpeciesSpec& Species::spec() const { return population_->spec; }
const std::vector<AttributeSpec>& Species::attributes() const { return population_->attributes; }
const Tally& Species::tally() const { return population_->tally; }

std::uint32_t Species::add_column(std::string name, ValueType type, Along along) {
    Population& all = *population_;
    detail::validate_name(name);
    if (std::ssize(all.attributes) == detail::most_attributes)
        fail("attribute '{}' is past the limit of {} attributes of species '{}'; split the species", name,
             detail::most_attributes, spec().name);
    if (std::ranges::count(all.attributes, name, &AttributeSpec::name) > 0 || name == "id" || name == "cpu" ||
        name == "species" || name.starts_with("position_"))
        fail("species '{}' has a value called '{}' already; give the attribute another name", spec().name, name);
    if (along.axis < -1 || along.axis > 2)
        fail("attribute '{}' cannot be along axis {}; choose 0, 1 or 2", name, along.axis);
    if (all.runtime().ranks().max(std::ssize(all.absorbed_words)) > 0)
        fail("species '{}' holds absorbed particles; take them before adding '{}'", spec().name, name);

    const std::uint32_t tag = detail::attribute_tag(name, type);
    all.attributes.push_back({std::move(name), type, along, tag});
    detail::remember_name(all.attributes.back());
    for (const auto& level : all.levels) level->store.add_attribute(all.attributes.back());
    return tag;
}

void Species::create(const ParticleTable& table) {
    Population& all = *population_;
    all.require_one_time("create particles");
    const Communicator& ranks = all.runtime().ranks();
    ranks.together([&] {
        all.levels.front()->store.reserve_for(table.size());
        if (!std::ranges::equal(table.attributes(), attributes(), {}, &AttributeSpec::tag, &AttributeSpec::tag))
            fail("species '{}' was given a table with other attributes; make it with make_table(), after adding them",
                 spec().name);
        for (std::int64_t row = 0; row < table.size(); ++row)
            for (int axis = 0; axis < hierarchy().coarsest_geometry().dimensions(); ++axis)
                if (!std::isfinite(table.position(row)[axis]))
                    fail("row {} of rank {}'s table for species '{}' has {} = {}; no particle was created", row,
                         ranks.rank(), spec().name, "xyz"[axis], table.position(row)[axis]);
    });
    const std::int64_t total = ranks.sum(table.size());
    const std::int64_t first = all.take_ids(all.next_id, double(total), 1) + ranks.sum_before(table.size());

    std::vector<std::int64_t> words = table.words();
    for (std::int64_t row = 0; row < table.size(); ++row)
        detail::Records{words.data(), all.record_width()}[row].id() = first + row;
    all.tally.created += total;
    all.tally.present += total;
    all.admit(std::move(words), true);
}

ParticleTable Species::to_host(int level) const {
    return ParticleTable(attributes(), packed(population_->levels[hierarchy()[level]]->store).to_host()).sorted();
}

ParticleTable Species::to_host() const {
    std::vector<std::int64_t> words;
    for (const auto& level : population_->levels) {
        const std::vector<std::int64_t> more = packed(level->store).to_host();
        words.insert(words.end(), more.begin(), more.end());
    }
    return ParticleTable(attributes(), std::move(words)).sorted();
}

ParticleTable Species::take_absorbed() {
    if (!spec().keeps_absorbed)
        fail("species '{}' only counts its absorbed particles; declare it with .keeps_absorbed = true", spec().name);
    return ParticleTable(attributes(), std::exchange(population_->absorbed_words, {})).sorted();
}

void Species::redistribute() {
    population_->require_one_time("redistribute");
    detail::redistribute(*population_, 0, population_->finest());
}

void Species::sort(Order order) {
    Population& all = *population_;
    all.require_boxes("sort");
    for (const Level& level : hierarchy().levels())
        all.levels[level]->bins.sort(all.levels[level]->store, level.layout, order == Order::by_cell);
    ++all.arrangement;
}

void Species::make_level(const Level& level) {
    Population& all = *population_;
    if (level.number == std::ssize(all.levels))
        all.levels.push_back(std::make_shared<Population::OnLevel>(Population::OnLevel{
            detail::Store(all.runtime(), level.geometry.dimensions(), spec().single_positions, attributes())}));
    all.levels[level]->has_new_boxes = true;
    all.levels[level]->bins.forget();
    // While a hierarchy is built, only its first level is made just once.
    if (level > 0 || tally().present > 0) all.placement = Placement::regridding;
}

void Species::remove_finest_level() { population_->placement = Placement::regridding; }

void Species::prepare_shift(const Geometry& coarsest) const {
    require_resolved_positions(spec(), hierarchy(), coarsest);
    population_->require_redistributed("move the window");
}

// The boxes keep their numbers, so only the particles that change theirs cost more than a look.
void Species::shift_level(const Level& level, Index cells) {
    Population::OnLevel& here = *population_->levels[level];
    const int axis = cells.x != 0 ? 0 : cells.y != 0 ? 1 : 2;
    for_each_index("particles: leave behind", hierarchy().runtime(), here.store.count(),
                   AbsorbLeftBehind{here.store.arrays(), axis, level.geometry.lo()[axis], level.geometry.hi()[axis]});
    here.bins.shift(level.layout, -cells);
    population_->placement = Placement::regridding;
}

void Species::finish_regrid(int base) {
    if (population_->placement != Placement::redistributed)
        detail::redistribute(*population_, base, population_->finest());
}

void Species::add_costs(const Level& level, const Tiling& tiling, std::vector<TileCost>& costs) const {
    if (spec().cost > 0 && !population_->is_faulty)
        count_by_tile(population_->levels[level]->store, level.layout, tiling, spec().cost, costs);
}

void Species::synchronise(const Level& coarse) {
    if (population_->placement == Placement::redistributed) return;
    int first = coarse;
    while (first > 0 && hierarchy()[first - 1].time == coarse.time) --first;
    detail::redistribute(*population_, first, population_->finest());
}

std::function<void()> Species::savepoint() {
    Population& all = *population_;
    all.require_redistributed("make a savepoint");
    const auto saved = std::make_shared<std::vector<DeviceArray<std::int64_t>>>();
    for (const auto& level : all.levels) saved->push_back(packed(level->store));
    return [this, &all, saved, width = all.record_width(), tally = all.tally, next_id = all.next_id,
            absorbed = all.absorbed_words] {
        if (width != all.record_width()) fail("species '{}' has gained an attribute since its savepoint", spec().name);
        all.levels.clear();
        for (const Level& level : hierarchy().levels()) {
            make_level(level);
            const DeviceArray<std::int64_t>& words = (*saved)[level];
            all.levels[level]->store.append({words.data(), width}, std::int64_t(words.size()) / width);
            all.levels[level]->has_new_boxes = false;
        }
        all.placement = Placement::redistributed;
        all.is_faulty = false;
        all.is_known_finite = false;
        all.tally = tally;
        all.next_id = next_id;
        all.absorbed_words = absorbed;
        ++all.arrangement;
    };
}

std::uint64_t digest(const Species& species) {
    std::uint64_t total = 0;
    for (const auto& level : species.population().levels) {
        const detail::Store& store = level->store;
        total += detail::fold_over<detail::WrappingSum>("digest", store.work_list(),
                                                        detail::OverParticles<Hash>{{store.arrays()}, store.count()});
    }
    return std::uint64_t(species.hierarchy().runtime().ranks().sum(std::int64_t(total)));
}

}  // namespace ashlar
