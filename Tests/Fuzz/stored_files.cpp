#include "Fuzz/stored_files.hpp"

#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar::test {

namespace fs = std::filesystem;

Files files_in(const std::string& folder) {
    Files files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(folder)] = detail::InputFile(entry.path()).read_all();
    return files;
}

void replace_files(const Communicator& ranks, const std::string& folder, const Files& files) {
    ranks.barrier();
    detail::on_root(ranks, [&] {
        fs::remove_all(folder);
        for (const auto& [name, contents] : files) {
            const fs::path path = fs::path(folder) / name;
            fs::create_directories(path.parent_path());
            detail::create_file(path, contents);
        }
    });
}

Hierarchy small_hierarchy(const Runtime& runtime, int dimensions, bool fixed, Index ratio) {
    DomainSpec spec{{8, 2, 2}, {0, 0, 0}, {4, 1, 1}, {false, true, true}, {-4, 0, 1}};
    spec.cells.resize(dimensions);
    spec.lo.resize(dimensions);
    spec.hi.resize(dimensions);
    spec.periodic.resize(dimensions);
    spec.first_index.resize(dimensions);
    AmrSettings settings{.max_level = 1, .ratio = ratio, .tile = 2, .max_box = 4};
    if (fixed) settings.fixed[1] = {{{1, 0, 0}, {3.5, 0.5, 0.5}}};
    return {runtime, Geometry(spec), settings};
}

void make_small(SampleRun& run) {
    run.make();
    ParticleTable table = run.dust.make_table();
    if (run.hierarchy.runtime().ranks().is_root())
        for (const double x : {-1.0, 0.25, 1.5, 3.75}) table.set(table.add({x, 0.25, 0.25}), run.mass, x);
    run.dust.create(table);
}

void read_stored(const Runtime& runtime, const std::string& path) {
    const StoredState state(path);
    const StoredContents& contents = state.contents();
    state.verify();
    for (const StoredSpecies& species : contents.species) static_cast<void>(state.particles(species.name));
    if (contents.components.empty()) return;

    // As a picture does, short of the cost of drawing it.
    const Geometry& coarsest = contents.levels.front().geometry;
    const detail::Slice slice{.name = {},
                              .geometry = coarsest,
                              .plane = detail::Plane::normal_to(coarsest, 2),
                              .position = coarsest.hi().z,
                              .width = 4,
                              .height = 4};
    for (int number = 0; const StoredLevel& level : contents.levels) {
        detail::PixelMap(slice, level.geometry).for_each_pixel(level.geometry.domain(), [&](Index pixel, Index cell) {
            if (pixel == Index(2, 1, 0))
                static_cast<void>(state.read(number, 0, Box{cell, cell}.grown(1)).in_cell(cell));
        });
        ++number;
    }

    const StoredComponent& first = contents.components.front();
    if (coarsest.domain().size() > 100) return;
    Field<float> field(Layout(runtime, coarsest), {.name = "copy", .centring = first.centring});
    state.fill(field, {first.name});
}

}  // namespace ashlar::test
