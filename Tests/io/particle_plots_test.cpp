#include <numeric>

#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "ashlar/particles/species.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

struct Dust {
    explicit Dust(int max_box) : hierarchy(runtime(), Geometry({.cells = {8, 8}}), {.tile = 4, .max_box = max_box}) {
        hierarchy.build({});
    }

    void create(int count) {
        ParticleTable table = species.make_table();
        for (int n = 0; n < (runtime().ranks().is_root() ? count : 0); ++n)
            table.set(table.add({square(noise({n % 1000, n / 1000, 0}, 0)), noise({n % 1000, n / 1000, 0}, 1)}), mass,
                      n);
        species.create(table);
    }

    /// The masses of the particles in its plot, in order.
    [[nodiscard]] std::vector<double> plotted(PlotFormat format, const ParticleFilter& filter = {}) const {
        const std::string path = scratch_folder() + "/plt" + std::to_string(plots++);
        const Snapshot snapshot{.levels = {{.fields = {&field[0]}}}, .species = {&species}};
        write_plot(path, snapshot, {.format = format, .filters = {{"dust", filter}}});
        Dust copy(8);
        StoredState(path).fill(copy.species);
        const ParticleTable table = copy.species.to_host();
        std::vector<double> masses(table.size());
        for (std::int64_t row = 0; row < table.size(); ++row) masses[row] = table.get(row, copy.mass);
        masses = runtime().ranks().all_gather(masses);
        std::ranges::sort(masses);
        return masses;
    }

    Hierarchy hierarchy;
    AmrField<double> field{hierarchy, {.name = "field"}};
    Species species{hierarchy, {.name = "dust"}};
    Attribute<double> mass = species.add_attribute("mass");
    static inline int plots = 0;
};

std::vector<PlotFormat> plot_formats() {
    if (ASHLAR_HAS_HDF5) return {PlotFormat::plotfile, PlotFormat::hdf5};
    return {PlotFormat::plotfile};
}

TEST(ParticlePlots, HoldEveryParticleOfBoxesThatSpanSeveralPieces) {
    constexpr int count = 150'000;
    Dust dust(4);
    dust.create(count);
    std::vector<double> all(count);
    std::iota(all.begin(), all.end(), 0);
    for (const PlotFormat format : plot_formats()) EXPECT_TRUE(dust.plotted(format) == all);
}

TEST(ParticlePlots, ShowTheSameSampleOnAnyBoxesAndThoseThatPassAFilter) {
    Dust whole(8);
    Dust cut(4);
    whole.create(4000);
    cut.create(4000);
    const std::vector<double> sample = whole.plotted(PlotFormat::plotfile, {.share = 0.25});
    EXPECT_NEAR(double(sample.size()), 1000, 100);
    std::vector<double> expected;
    std::ranges::copy_if(sample, std::back_inserter(expected), [](double mass) {
        return mass > 500 && noise({int(mass) % 1000, int(mass) / 1000, 0}, 1) < 0.5;
    });
    const Formula where(runtime(), "mass > 500 && y < 0.5", particle_names(cut.species));
    for (const PlotFormat format : plot_formats()) {
        EXPECT_EQ(cut.plotted(format, {.share = 0.25}), sample);
        EXPECT_EQ(cut.plotted(format, {.share = 0.25, .where = where}), expected);
        EXPECT_THAT(cut.plotted(format, {.share = 0}), testing::IsEmpty());
    }
    EXPECT_THAT(refusal([&] { return cut.plotted(PlotFormat::plotfile, {.share = 2}); }), mentions("'dust'", "share"));
}

}  // namespace
}  // namespace ashlar::test
