#include "ashlar/base/inputs.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/image.hpp"
#include "ashlar/io/output_folder.hpp"
#include "ashlar/io/plot.hpp"
#include "ashlar/io/stored_state.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

void show(Handle object, Snapshot& snapshot) {
    const auto make_room = [&](std::size_t levels) {
        if (!snapshot.levels.empty() && snapshot.levels.size() != levels)
            refuse(object.name, "has fields with different numbers of levels; show those of one layout or hierarchy");
        snapshot.levels.resize(levels);
    };
    if (kind_of(object) == Kind::species) return snapshot.species.push_back(&object_of<Species>(object));
    if (kind_of(object) != Kind::amr_field) {
        make_room(1);
        return std::visit([&](const auto* field) { snapshot.levels[0].fields.emplace_back(field); },
                          field_of(object, Use::read));
    }
    std::visit(
        [&](const auto* field) {
            snapshot.time = field->hierarchy()[0].time;
            make_room(field->hierarchy().levels().size());
            for (const Level& level : field->hierarchy().levels()) {
                snapshot.levels[level].fields.emplace_back(&(*field)[level]);
                snapshot.levels[level].steps = level.steps;
            }
        },
        amr_field_of(object));
}

static_assert(ASHLAR_HDF5_FORMAT == int(PlotFormat::hdf5));
static_assert(ASHLAR_DIVERGING == int(ColourMap::diverging));

PlotFormat format_of(int format) {
    return PlotFormat(one_of(NAMED(format), ASHLAR_PLOTFILE_FORMAT, ASHLAR_HDF5_FORMAT));
}

}  // namespace

int ashlar_write_plot(const char* path, int count, const ashlar_handle objects[], double time,
                      const ashlar_plot_options* options) {
    return guarded(__func__, [&] {
        Snapshot snapshot{.levels = {}, .time = time};
        for (const ashlar_handle object : list_of(NAMED(objects), count)) show({object, "objects"}, snapshot);
        const ashlar_plot_options given = or_defaults(options);
        const std::string settings = given.inputs != 0 ? object_of<Inputs>({given.inputs, "inputs"}).settings() : "";
        PlotOptions chosen{
            format_of(given.format), given.single_precision,
            given.compression,       settings,
            given.staggered,         given.most_repeats != 0 ? given.most_repeats : PlotOptions{}.most_repeats};
        for (const Species* species : snapshot.species) {
            ParticleFilter& filter = chosen.filters[species->spec().name];
            filter.share = GIVEN(given, particle_share).value_or(1);
            if (given.particle_filter != nullptr)
                filter.where = Formula(species->hierarchy().runtime(), given.particle_filter, particle_names(*species));
        }
        write_plot(text_of(NAMED(path)), snapshot, chosen);
    });
}

int ashlar_write_image(const char* path, ashlar_handle field, const ashlar_image_options* options) {
    return guarded(__func__, [&] {
        const FieldSpec& spec = kind_of(NAMED(field)) == Kind::amr_field
                                    ? spec_of(amr_field_of(NAMED(field)))
                                    : base_of(field_of(NAMED(field), Use::read)).spec();
        const ashlar_image_options given = or_defaults(options);
        if (given.window_count < 0 || given.window_count > std::ssize(given.window))
            refuse("window", "has {} numbers; give 2 in 1D, and otherwise 4", given.window_count);
        const ImageOptions usual;
        const ImageOptions chosen{
            .component = spec.component_name(component_of({given.component, "component"}, spec)),
            .axis = index_within({GIVEN(given, axis).value_or(usual.axis), "axis"}, 3, "axis", "space"),
            .position = GIVEN(given, position),
            .lowest = GIVEN(given, lowest),
            .highest = GIVEN(given, highest),
            .pixels = given.pixels != 0 ? given.pixels : usual.pixels,
            .logarithmic = given.logarithmic,
            .colours = ColourMap(one_of({given.colours, "colours"}, ASHLAR_VIRIDIS, ASHLAR_DIVERGING)),
            .light_background = given.light_background,
            .window = {given.window, given.window + given.window_count}};
        Snapshot snapshot;
        show(NAMED(field), snapshot);
        write_image(text_of(NAMED(path)), snapshot, chosen);
    });
}

int ashlar_write_checkpoint(const char* path, ashlar_handle hierarchy) {
    return guarded(__func__, [&] { write_checkpoint(text_of(NAMED(path)), hierarchy_of(NAMED(hierarchy))); });
}

int ashlar_read_checkpoint(const char* path, ashlar_handle hierarchy) {
    return guarded(__func__, [&] {
        Hierarchy found = hierarchy_of(NAMED(hierarchy));
        read_checkpoint(text_of(NAMED(path)), found);
    });
}

int ashlar_read_latest_checkpoint(const char* folder, ashlar_handle hierarchy, const char** path) {
    return guarded(__func__, [&] {
        const char*& answer = required(NAMED(path));
        Hierarchy target = hierarchy_of(NAMED(hierarchy));
        answer = kept(read_latest_checkpoint(text_of(NAMED(folder)), target))->c_str();
    });
}

int ashlar_field_read(ashlar_handle field, const char* path, const char* names) {
    return guarded(__func__, [&] {
        std::visit([&](auto* found) { StoredState(text_of(NAMED(path))).fill(*found, words_of(names)); },
                   field_of(NAMED(field), Use::write));
    });
}

int ashlar_species_read(ashlar_handle species, const char* path, const char* name) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        StoredState(text_of(NAMED(path))).fill(found, name != nullptr ? name : "");
    });
}

int ashlar_output_folder_create(ashlar_handle runtime, const char* path, const char* checkpoint,
                                ashlar_handle* folder) {
    return guarded(__func__, [&] {
        required(NAMED(folder)) = make<OutputFolder>(object_of<Runtime>(NAMED(runtime)).ranks(), text_of(NAMED(path)),
                                                     text_of(NAMED(checkpoint)));
    });
}

int ashlar_output_folder_plot_path(ashlar_handle folder, int64_t step, int format, const char** path) {
    return guarded(__func__, [&] {
        required(NAMED(path)) =
            kept(object_of<OutputFolder>(NAMED(folder)).plot_path(step, format_of(format)))->c_str();
    });
}

int ashlar_output_folder_image_path(ashlar_handle folder, int64_t step, const char** path) {
    return guarded(__func__, [&] {
        required(NAMED(path)) = kept(object_of<OutputFolder>(NAMED(folder)).image_path(step))->c_str();
    });
}

int ashlar_output_folder_checkpoint_path(ashlar_handle folder, int64_t step, const char** path) {
    return guarded(__func__, [&] {
        required(NAMED(path)) = kept(object_of<OutputFolder>(NAMED(folder)).checkpoint_path(step))->c_str();
    });
}

int ashlar_output_folder_keep_latest_checkpoints(ashlar_handle folder, int count) {
    return guarded(__func__, [&] { object_of<OutputFolder>(NAMED(folder)).keep_latest_checkpoints(count); });
}
