#include "ashlar/io/chombo/particles.hpp"

#include <map>

#include <fmt/core.h>

#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline io {

ChomboParticles::ChomboParticles(std::vector<const Species*> species, int dimensions)
    : species_(std::move(species)), dimensions_(dimensions) {
    for (int axis = 0; axis < dimensions; ++axis) columns_.push_back(fmt::format("position_{}", "xyz"[axis]));
    columns_.insert(columns_.end(), labels.begin(), labels.end());
    // Species share the column of an attribute that they both have.
    std::map<std::string, std::size_t> column_called;
    for (const Species* one : species_) {
        std::vector<std::size_t>& columns = column_of_.emplace_back();
        for (const AttributeSpec& attribute : one->attributes()) {
            columns.push_back(column_called.emplace(attribute.name, columns_.size()).first->second);
            if (columns.back() == columns_.size()) columns_.push_back(attribute.name);
        }
    }
}

void ChomboParticles::describe(Hdf5Builder& file) const {
    // yt takes positions for lengths, as its ParticlePlot needs, only in a file with this group of the code Charm.
    file.set("Charm_global", "SpaceDim", dimensions_);
    for (std::size_t column = 0; column < columns_.size(); ++column)
        file.set("", column_attribute(column), "particle_" + columns_[column]);
    for (std::size_t number = 0; number < species_.size(); ++number) {
        const std::string group = species_group(number);
        file.set(group, "name", species_[number]->spec().name);
        file.set(group, "count", species_[number]->tally().present);
        file.set(group, "columns", std::vector<std::int64_t>(column_of_[number].begin(), column_of_[number].end()));
    }
}

std::vector<std::int64_t> ChomboParticles::counts(const Level& level) const {
    std::vector<std::int64_t> counts(level.layout.local_count());
    for (const Species* species : species_) {
        const Store& store = species->population().levels[level]->store;
        std::vector<int> boxes(store.count());
        store.runtime().device().download(boxes.data(), store.arrays().boxes, boxes.size() * sizeof(int));
        for (const int box : boxes) ++counts[box];
    }
    return counts;
}

void ChomboParticles::write(const Level& level, const ByteSink& sink) const {
    std::vector<ParticleTable> tables;
    std::vector<std::vector<std::vector<ConstRecord>>> rows;
    tables.reserve(species_.size());
    rows.reserve(species_.size());
    for (const Species* species : species_)
        rows.push_back(rows_by_box(tables.emplace_back(species->to_host(level)), level.layout.local_count()));

    std::vector<double> row;
    for (int box = 0; box < level.layout.local_count(); ++box)
        for (std::size_t number = 0; number < species_.size(); ++number)
            for (const ConstRecord particle : rows[number][box]) {
                row.clear();
                for (int axis = 0; axis < dimensions_; ++axis) row.push_back(particle.position()[axis]);
                const SplitId split = SplitId::of(particle.id());
                row.insert(row.end(), {double(split.id), double(split.cpu), double(number)});
                row.resize(columns_.size());
                for (int attribute = 0; const std::size_t column : column_of_[number])
                    row[column] = value_of(particle, tables[number].attributes(), attribute++);
                sink(std::as_bytes(std::span(row)));
            }
}

}  // namespace ashlar::detail::inline io
