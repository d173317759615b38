#include "ashlar/io/chombo/particles.hpp"

#include <map>

#include <fmt/core.h>

#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/plot/plot_particles.hpp"

namespace ashlar::detail::inline io {

ChomboParticles::ChomboParticles(std::vector<const Species*> species, int dimensions, const PlotOptions& options)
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
        std::vector<PlottedParticles>& levels = plotted_.emplace_back();
        std::int64_t total = 0;
        for (const Level& level : one->hierarchy().levels()) {
            levels.emplace_back(*one, level, options);
            for (int box = 0; box < level.layout.local_count(); ++box) total += levels.back().count(box);
        }
        totals_.push_back(one->hierarchy().runtime().ranks().sum(total));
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
        file.set(group, "count", totals_[number]);
        file.set(group, "columns", std::vector<std::int64_t>(column_of_[number].begin(), column_of_[number].end()));
    }
}

std::vector<std::int64_t> ChomboParticles::counts(const Level& level) const {
    std::vector<std::int64_t> counts(level.layout.local_count());
    for (const std::vector<PlottedParticles>& levels : plotted_)
        for (int box = 0; box < level.layout.local_count(); ++box) counts[box] += levels[level].count(box);
    return counts;
}

void ChomboParticles::write(const Level& level, const ByteSink& sink) {
    std::vector<double> row;
    const auto write_row = [&](std::size_t number, ConstRecord particle) {
        row.clear();
        for (int axis = 0; axis < dimensions_; ++axis) row.push_back(particle.position()[axis]);
        const SplitId split = SplitId::of(particle.id());
        row.insert(row.end(), {double(split.id), double(split.cpu), double(number)});
        row.resize(columns_.size());
        for (int attribute = 0; const std::size_t column : column_of_[number])
            row[column] = value_of(particle, species_[number]->attributes(), attribute++);
        sink(std::as_bytes(std::span(row)));
    };
    for (int box = 0; box < level.layout.local_count(); ++box)
        for (std::size_t number = 0; number < species_.size(); ++number)
            plotted_[number][level].for_each_piece(box, [&](ConstRecords piece, int count) {
                for (int n = 0; n < count; ++n) write_row(number, piece[n]);
            });
}

}  // namespace ashlar::detail::inline io
