#include "ashlar/io/plot/plotted_particles.hpp"

#include <algorithm>

#include "ashlar/base/hash.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/particles/storage/ordering.hpp"

namespace ashlar {

FormulaNames particle_names(const Species& species) {
    FormulaNames names = place_and_time(species.hierarchy().coarsest_geometry());
    names.variables.resize(3);
    for (const AttributeSpec& attribute : species.attributes()) {
        const bool is_taken =
            std::ranges::count(names.variables, attribute.name) > 0 || names.definitions.contains(attribute.name);
        names.variables.push_back(is_taken ? "" : attribute.name);
    }
    return names;
}

namespace detail::inline io {
namespace {

constexpr int piece_particles = 1 << 16;

struct FlagPlotted {
    ParticleArrays arrays;
    double share;
    Program where;
    std::uint8_t* flags;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        flags[n] = double(mix_bits(arrays.ids[n]) >> 11) * 0x1p-53 < share ? 1 : 0;
        if (where.length == 0 || flags[n] == 0) return;
        Interpreter<1> machine;
        machine.run(where, 1, [&](int column, double* value) { *value = arrays.column(column, n); });
        if (machine.result(0) == 0) flags[n] = 0;
    }
};

}  // namespace

void validate_filters(const Snapshot& snapshot, const PlotOptions& options) {
    for (const auto& [name, filter] : options.filters) {
        const auto found =
            std::ranges::find(snapshot.species, name, [](const Species* one) { return one->spec().name; });
        if (found == snapshot.species.end()) fail("it has a filter for '{}', which is none of its species", name);
        if (std::isnan(filter.share) || filter.share < 0 || filter.share > 1)
            fail("the share of species '{}' is {}; give one from 0 to 1", name, filter.share);
        if (filter.where && filter.where.on_host().variable_count > 3 + std::ssize((*found)->attributes()))
            fail("the filter of species '{}' has more variables than that has; make it with particle_names", name);
    }
}

PlottedParticles::PlottedParticles(const Species& species, int level, const PlotOptions& options)
    : store_(&species.population().levels[level]->store) {
    std::optional<DeviceArray<std::uint8_t>> flags;
    const auto found = options.filters.find(species.spec().name);
    if (found != options.filters.end() && (found->second.share < 1 || found->second.where)) {
        const ParticleFilter& filter = found->second;
        for_each_index("choose particles to plot", store_->runtime(), store_->count(),
                       FlagPlotted{store_->arrays(), filter.share, filter.where ? filter.where.on_device() : Program{},
                                   flags.emplace(store_->runtime(), store_->count()).data()});
    }
    Ordering ordering = Ordering::of(species.population(), level, Ordering::By::box, flags ? &*flags : nullptr);
    starts_ = ordering.all_starts();
    order_ = std::move(ordering.numbers);
}

void PlottedParticles::for_each_piece(int box, const std::function<void(ConstRecords, int)>& visit) {
    const int width = store_->record_width();
    for (std::int64_t next = starts_[box]; next < starts_[box + 1];) {
        if (next < piece_start_ || next >= piece_start_ + std::ssize(piece_) / width) {
            piece_start_ = next;
            piece_ =
                store_->records(order_.data(), next, int(lesser<std::int64_t>(piece_particles, starts_.back() - next)));
        }
        const std::int64_t end = lesser<std::int64_t>(starts_[box + 1], piece_start_ + std::ssize(piece_) / width);
        visit({&piece_[(next - piece_start_) * width], width}, int(end - next));
        next = end;
    }
    if (starts_[box + 1] == starts_.back()) piece_ = std::vector<std::int64_t>();
}

}  // namespace detail::inline io
}  // namespace ashlar
