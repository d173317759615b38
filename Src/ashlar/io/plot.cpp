#include "ashlar/io/plot.hpp"

#include "ashlar/amr/amr_settings.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/chombo/plot.hpp"
#include "ashlar/io/plot/plotted_particles.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/plotfile/plan.hpp"
#include "ashlar/io/plotfile/plot.hpp"

namespace ashlar {
namespace {

void validate(const PlotOptions& options) {
    if (options.compression < 0 || options.compression > 9)
        detail::fail("the level of compression is {}; choose from 0 to 9", options.compression);
    if (options.format == PlotFormat::hdf5 && options.staggered)
        detail::fail("an HDF5 plot has values on cells only; choose the format plotfile, or no staggered values");
    if (options.format == PlotFormat::hdf5)
        require_hdf5();
    else if (options.compression > 0)
        detail::fail("a plotfile cannot be compressed; choose the format hdf5, or no compression");
}

std::vector<Geometry> geometries_of(const Geometry& coarsest, const AmrSettings& amr) {
    std::vector levels{coarsest};
    while (std::ssize(levels) <= amr.max_level) levels.push_back(amr.geometry_of(int(levels.size()), coarsest));
    return levels;
}

template <class Work>
void naming_the_plot(const std::string& path, const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        detail::fail("the plot '{}' was not written: {}", path, error.what());
    }
}

}  // namespace

struct PendingPlot::State {
    State(const std::string& destination, const Communicator& ranks, bool runs_ahead)
        : path(destination), output(ranks, destination), writer(ranks, {.runs_ahead = runs_ahead}) {}

    std::string path;
    detail::AtomicOutput output;
    detail::RecordWriter writer;
};

void require_plottable(const Geometry& coarsest, const AmrSettings& amr, const PlotOptions& options) {
    validate(options);
    if (options.format != PlotFormat::hdf5) return;
    detail::chombo_shifts(geometries_of(coarsest, amr));
}

double plot_repeats(const Geometry& coarsest, const AmrSettings& amr) {
    return detail::finest_repeats(geometries_of(coarsest, amr));
}

PendingPlot::PendingPlot(const std::string& path, const Snapshot& snapshot, const PlotOptions& options,
                         bool runs_ahead) {
    naming_the_plot(path, [&] {
        validate(options);
        detail::validate(snapshot);
        detail::validate_filters(snapshot, options);
        state_ = std::make_shared<State>(path, detail::ranks_of(snapshot), runs_ahead);
        if (options.format == PlotFormat::hdf5)
            detail::write_chombo_plot(state_->output, state_->writer, snapshot, options);
        else
            detail::write_plotfile(state_->output, state_->writer, snapshot, options);
        state_->writer.close();
    });
}

PendingPlot::PendingPlot(PendingPlot&&) noexcept = default;
PendingPlot& PendingPlot::operator=(PendingPlot&&) noexcept = default;
PendingPlot::~PendingPlot() = default;

bool PendingPlot::is_written() const {
    return !state_ || state_->output.ranks().min(int{state_->writer.is_done()}) == 1;
}

void PendingPlot::finish() {
    const detail::Shared<State> state = std::move(state_);
    if (!state) return;
    naming_the_plot(state->path, [&] {
        state->output.ranks().together([&] { state->writer.finish(); });
        state->output.publish();
    });
}

void write_plot(const std::string& path, const Snapshot& snapshot, const PlotOptions& options) {
    PendingPlot(path, snapshot, options, false).finish();
}

}  // namespace ashlar
