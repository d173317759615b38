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
    if (kind_of(object) == Kind::species) return snapshot.species.push_back(&species_of(object));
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

}  // namespace

int ashlar_write_plot(const char* path, int count, const ashlar_handle objects[], double time,
                      const ashlar_plot_options* options) {
    return guarded(__func__, [&] {
        Snapshot snapshot{.levels = {}, .time = time};
        for (const ashlar_handle object : list_of(NAMED(objects), count)) show({object, "objects"}, snapshot);
        const ashlar_plot_options& given = required(NAMED(options));
        write_plot(
            text_of(NAMED(path)), snapshot,
            {given.as_hdf5 ? PlotFormat::hdf5 : PlotFormat::plotfile, given.single_precision, given.compression});
    });
}

int ashlar_write_image(const char* path, ashlar_handle field, int component, int axis, const double* position,
                       const double range[]) {
    return guarded(__func__, [&] {
        const FieldSpec& spec = kind_of(NAMED(field)) == Kind::amr_field
                                    ? spec_of(amr_field_of(NAMED(field)))
                                    : base_of(field_of(NAMED(field), Use::read)).spec();
        ImageOptions options{.component = spec.component_name(component_of(NAMED(component), spec)),
                             .axis = index_within(NAMED(axis), 3, "axis", "space")};
        if (position != nullptr) options.position = *position;
        if (range != nullptr) std::tie(options.lowest, options.highest) = std::pair(range[0], range[1]);
        Snapshot snapshot;
        show(NAMED(field), snapshot);
        write_image(text_of(NAMED(path)), snapshot, options);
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

int ashlar_read_stored(ashlar_handle object, const char* path, const char* names) {
    return guarded(__func__, [&] {
        const auto open = [&] { return StoredState(text_of(NAMED(path))); };
        if (kind_of(NAMED(object)) == Kind::species)
            return open().fill(species_of(NAMED(object)), names != nullptr ? names : "");
        std::visit([&](auto* field) { open().fill(*field, words_of(names)); }, field_of(NAMED(object), Use::write));
    });
}

int ashlar_folder_create(ashlar_handle runtime, const char* path, const char* checkpoint, ashlar_handle* folder) {
    return guarded(__func__, [&] {
        required(NAMED(folder)) =
            make<OutputFolder>(runtime_of(NAMED(runtime)).ranks(), text_of(NAMED(path)), text_of(NAMED(checkpoint)));
    });
}

int ashlar_folder_path(ashlar_handle folder, int series, int64_t step, const char** path) {
    return guarded(__func__, [&] {
        const OutputFolder& found = folder_of(NAMED(folder));
        const std::array paths{found.plot_path(step), found.plot_path(step, PlotFormat::hdf5), found.image_path(step),
                               found.checkpoint_path(step)};
        required(NAMED(path)) = kept(paths[one_of(NAMED(series), ASHLAR_PLOTFILE, ASHLAR_CHECKPOINT)])->c_str();
    });
}

int ashlar_folder_keep_latest_checkpoints(ashlar_handle folder, int count) {
    return guarded(__func__, [&] { folder_of(NAMED(folder)).keep_latest_checkpoints(count); });
}
