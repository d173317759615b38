// Usage: write_sample PATH SETTINGS [PATH SETTINGS ...]
// Writes a plot of the sample mesh for each pair, in HDF5 if PATH ends in .h5. SETTINGS is the text of an inputs file.

#include <iostream>

#include "ashlar/base/inputs.hpp"
#include "ashlar/io/plot.hpp"
#include "io/sample_mesh.hpp"

namespace {

void write_sample(const ashlar::Runtime& runtime, const std::string& path, ashlar::Inputs inputs) {
    const auto geometry = ashlar::Geometry::from_inputs(inputs);
    const int max_box = inputs.get("max_box", 1024, "largest box edge");
    const std::vector<int> listed = inputs.get_list<int>("ratios", {}, "three for each finer level", {0, 6});
    const ashlar::PlotOptions options{
        .format = path.ends_with(".h5") ? ashlar::PlotFormat::hdf5 : ashlar::PlotFormat::plotfile,
        .single_precision = inputs.get("single", false, "precision"),
        .compression = inputs.get("compression", 0, "level"),
        .staggered = inputs.get("staggered", false, "values"),
        .most_repeats = inputs.get("most_repeats", 1024, "of a cell")};
    inputs.finish();

    std::vector<ashlar::Index> ratios;
    for (std::size_t x = 0; x + 2 < listed.size(); x += 3) ratios.emplace_back(listed[x], listed[x + 1], listed[x + 2]);
    ashlar::write_plot(path, ashlar::test::SampleMesh(runtime, geometry, ratios, max_box).snapshot(), options);
}

}  // namespace

int main(int argc, char** argv) try {
    const ashlar::Runtime runtime;
    for (int word = 1; word + 1 < argc; word += 2) write_sample(runtime, argv[word], ashlar::Inputs(argv[word + 1]));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
