#pragma once

#include <map>
#include <string>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/formula/formula.hpp"
#include "ashlar/io/snapshot.hpp"

namespace ashlar {

struct AmrSettings;

/// How a plot is stored.
enum class PlotFormat : std::uint8_t {
    plotfile,  ///< AMReX's: a folder that yt opens, and ParaView too if its name starts with "plt"
    hdf5,      ///< Chombo's: one file that yt opens, and ParaView too if its name ends in ".h5"
};

/// Which particles of a species a plot shows: those that pass both tests.
struct ParticleFilter {
    double share = 1;  ///< from 0 to 1. The sample follows the identifiers, so each plot has the same particles.
    Formula where{};   ///< of `particle_names`; those for which it is not zero
};

/// The coordinates, and then the attributes.
FormulaNames particle_names(const Species& species);

/// For `write_plot` and PendingPlot.
struct PlotOptions {
    PlotFormat format = PlotFormat::plotfile;
    bool single_precision = false;  ///< of fields; particles keep all their digits
    int compression = 0;            ///< HDF5 only: zlib's level, from 1 (fastest) to 9; 0 for none
    std::string settings{};         ///< to store with it, such as `Inputs::settings()`
    /// Plotfiles only: whether values on faces, edges and nodes are also written where they are, beside their means.
    bool staggered = false;
    /// For yt, a plotfile repeats cells along the axes that are refined less. If a cell would appear more often than
    /// this, none is repeated, and the plot is for VTK and not for yt.
    int most_repeats = 16;
    std::map<std::string, ParticleFilter> filters{};  ///< by the name of a species
};

/// Throws unless every level that these settings can give could be plotted so. For a refusal before the first step.
void require_plottable(const Geometry& coarsest, const AmrSettings& amr, const PlotOptions& options);

/// @cond LIBRARY
/// How often a plotfile for yt would repeat each cell of the finest level that these settings can give.
double plot_repeats(const Geometry& coarsest, const AmrSettings& amr);
/// @endcond

/// Writes a plot, which appears whole or not at all. Throws if `path` exists, or the snapshot, the options or this
/// build cannot give such a plot. Collective; an error on one rank is thrown on all.
void write_plot(const std::string& path, const Snapshot& snapshot, const PlotOptions& options = {});

/// As `write_plot`, with the writing left to a thread while the program goes on. It holds a copy of this rank's values
/// in host memory meanwhile. Without `finish`, no plot appears.
class PendingPlot {
public:
    /// Starts the writing. Throws as `write_plot` does. Collective.
    PendingPlot(const std::string& path, const Snapshot& snapshot, const PlotOptions& options = {})
        : PendingPlot(path, snapshot, options, true) {}
    PendingPlot(PendingPlot&&) noexcept;
    PendingPlot& operator=(PendingPlot&&) noexcept;
    ~PendingPlot();

    /// Whether `finish` would not have to wait. Collective.
    [[nodiscard]] bool is_written() const;
    /// Makes the plot appear, or throws why it cannot. Further calls do nothing. Collective.
    void finish();

private:
    friend void write_plot(const std::string&, const Snapshot&, const PlotOptions&);
    PendingPlot(const std::string& path, const Snapshot& snapshot, const PlotOptions& options, bool runs_ahead);

    struct State;
    detail::Shared<State> state_;
};

}  // namespace ashlar
