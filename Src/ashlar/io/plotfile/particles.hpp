#pragma once

#include <filesystem>

#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/plotfile/plan.hpp"

namespace ashlar::detail::inline io {

/// Adds the folder of one species to a plotfile. Within a box, particles are in order of identifier. Collective.
void write_particles(const std::filesystem::path& plotfile, RecordWriter& writer, const PlotPlan& plan,
                     const Species& species, const PlotOptions& options);

}  // namespace ashlar::detail::inline io
