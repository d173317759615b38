#pragma once

#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/hdf5/builder.hpp"
#include "ashlar/io/plot/plotted_particles.hpp"

namespace ashlar::detail::inline io {

/// The particles of an HDF5 plot. The layout has one table of doubles, so all species share it: it has a column for
/// each attribute of any, and one that says which species a row belongs to.
class ChomboParticles {
public:
    /// The columns before those of the attributes, after the position.
    static constexpr std::array<const char*, 3> labels{"id", "cpu", "species"};

    /// Collective.
    ChomboParticles(std::vector<const Species*> species, int dimensions, const PlotOptions& options);

    [[nodiscard]] std::int64_t width() const { return std::ssize(columns_); }
    void describe(Hdf5Builder& file) const;

    /// For each of this rank's boxes.
    [[nodiscard]] std::vector<std::int64_t> counts(const Level& level) const;
    /// Box after box, species after species, in order of identifier.
    void write(const Level& level, const ByteSink& sink);

private:
    std::vector<const Species*> species_;
    int dimensions_;
    std::vector<std::string> columns_;
    std::vector<std::vector<std::size_t>> column_of_;     // by species and attribute
    std::vector<std::vector<PlottedParticles>> plotted_;  // by species and level
    std::vector<std::int64_t> totals_;                    // by species, of all ranks
};

}  // namespace ashlar::detail::inline io
