#include "ashlar/io/checkpoint/index.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <sstream>

#include <fmt/ranges.h>

#include "ashlar/base/inputs/keys.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/hdf5/geometry_attributes.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"
#include "ashlar/io/read/header_validation.hpp"
#include "ashlar/io/read/reader.hpp"

namespace ashlar::detail::inline io {
namespace {

// Leaves room to go on counting.
constexpr std::int64_t largest_count = std::int64_t{1} << 62;

std::string seal_of(std::string_view image) {
    constexpr std::size_t bytes = CheckpointIndex::seal_bytes;
    const std::string text = fmt::format("Ashlar checkpoint; the CRC-32 of all after byte {} is {:08x}", bytes,
                                         crc32_of(std::as_bytes(std::span(image).subspan(bytes))));
    return fmt::format("{:{}}\n", text, bytes - 1);
}

Element part_element() {
    return {.members = {{"file", Scalar::int32},
                        {"crc32", Scalar::uint32},
                        {"offset", Scalar::int64},
                        {"start", Scalar::int64},
                        {"count", Scalar::int64}}};
}

// No name has a space in it.
template <class Range, class Name>
std::string joined(const Range& items, const Name& name) {
    std::string text;
    for (const auto& item : items) text += fmt::format("{}{}", text.empty() ? "" : " ", std::invoke(name, item));
    return text;
}

std::vector<std::string> words_of(const Hdf5Input& file, const std::string& group, const std::string& name,
                                  std::size_t most) {
    std::istringstream text(file.text(group, name));
    std::vector<std::string> words;
    for (std::string word; text >> word; words.push_back(word))
        if (words.size() == most || !is_sound_name(word))
            fail("attribute '{}' of '/{}' is not a list of at most {} names", name, group, most);
    return words;
}

// Each of these names an object, which a repeat would have read again.
std::vector<std::string> members_of(const Hdf5Input& file, const std::string& name, std::size_t most) {
    std::vector<std::string> words = words_of(file, "", name, most);
    std::set<std::string_view> seen;
    for (const std::string& word : words) {
        validate_name(word);
        if (!seen.insert(word).second) fail("attribute '{}' has '{}' twice", name, word);
    }
    return words;
}

std::int64_t get_count(const Hdf5Input& file, const std::string& group, const std::string& name,
                       std::int64_t lowest = 0, std::int64_t highest = largest_count) {
    return validated(fmt::format("attribute '{}' of '/{}'", name, group), file.get<std::int64_t>(group, name), lowest,
                     highest);
}

ValueType type_called(const std::string& name) {
    for (const ValueType type : {ValueType::float64, ValueType::float32, ValueType::int32})
        if (name == name_of(type)) return type;
    fail("'{}' is no type of value", name);
}

void add_parts(Hdf5Builder& file, const std::string& path, const std::vector<StoredPart>& parts) {
    file.add(path, part_element(), std::as_bytes(std::span(parts)));
}

std::vector<StoredPart> get_parts(const Hdf5Input& file, const std::string& path) {
    std::vector<StoredPart> parts = file.read_all<StoredPart>(path, part_element());
    if (std::ranges::any_of(parts, [](const StoredPart& part) { return part.count < 1; }))
        fail("'{}' has a part with no items", path);
    return parts;
}

// Finer levels take their coordinates and nodes from level 0.
void set_level(Hdf5Builder& file, int number, const StoredLevel& level) {
    const std::string group = level_group(number);
    set_geometry(file, group, number == 0 ? level.geometry : level.geometry.flattened());
    file.set(group, "time", level.time);
    file.set(group, "old_time", level.old_time);
    file.set(group, "steps", level.steps);
    file.add(group + "/blocks", box_element(3), std::as_bytes(std::span(level.boxes)));
}

void get_next_level(const Hdf5Input& file, std::vector<StoredLevel>& levels) {
    const std::string group = level_group(int(levels.size()));
    append_level(levels, {get_geometry(file, group), file.read_all<Box>(group + "/blocks", box_element(3)),
                          file.get<double>(group, "time"), file.get<double>(group, "old_time"),
                          get_count(file, group, "steps")});
    const StoredLevel& level = levels.back();
    const auto is_block = [&](const Box& box) { return all_at_most(box.extent(), block_extent(level.geometry)); };
    if (level.boxes.empty() || !std::ranges::all_of(level.boxes, is_block))
        fail("'/{}' has no blocks, or one that is larger than a block may be", group);
    if (!std::isfinite(level.time) || !std::isfinite(level.old_time) || level.old_time > level.time ||
        level.time != levels.front().time)
        fail("the clock of '/{}' runs from {} to {}, and that of level 0 to {}", group, level.old_time, level.time,
             levels.front().time);
}

void set_field(Hdf5Builder& file, const FieldEntry& field) {
    const std::string group = "field_" + field.name;
    const Index nodal = field.centring.nodal;
    file.set(group, "type", name_of(field.type));
    file.set(group, "nodal", std::vector{nodal.x, nodal.y, nodal.z});
    file.set(group, "component_names", joined(field.component_names, std::identity{}));
    file.set(group, "ghosts_filled", field.ghosts_filled);
    for (std::size_t level = 0; level < field.parts.size(); ++level)
        add_parts(file, field_path(field.name, level), field.parts[level]);
}

FieldEntry get_field(const Hdf5Input& file, const std::string& name, const CheckpointIndex& index) {
    const std::string group = "field_" + name;
    FieldEntry field{name,
                     type_called(file.text(group, "type")),
                     {file.get<Index>(group, "nodal", Element::of<int>())},
                     words_of(file, group, "component_names", most_stored_components),
                     file.list<int>(group, "ghosts_filled")};
    if (!Box{0, index.levels.front().geometry.active()}.contains(field.centring.nodal))
        fail("'/{}' has the centring {}", group, to_string(field.centring.nodal));
    if (field.ghosts_filled.size() != index.levels.size())
        fail("attribute 'ghosts_filled' of '/{}' does not have one value for each level", group);
    for (int number = 0; const StoredLevel& level : index.levels) {
        const std::string path = field_path(name, number);
        const std::size_t components = field.component_names.size();
        const std::vector<StoredPart>& parts = field.parts.emplace_back(get_parts(file, path));
        if (components == 0 || parts.size() != level.boxes.size() * components)
            fail("'{}' has {} parts for {} blocks of {} components", path, parts.size(), level.boxes.size(),
                 components);
        for (std::size_t part = 0; part < parts.size(); ++part)
            if (parts[part].count != field.centring.points(level.boxes[part / components]).size())
                fail("part {} of '{}' does not fit its block", part, path);
        ++number;
    }
    return field;
}

constexpr std::array<std::pair<const char*, std::int64_t Tally::*>, 4> tally_members{{{"created", &Tally::created},
                                                                                      {"present", &Tally::present},
                                                                                      {"absorbed", &Tally::absorbed},
                                                                                      {"removed", &Tally::removed}}};

void set_species(Hdf5Builder& file, const SpeciesEntry& species) {
    const std::string group = "species_" + species.name;
    file.set(group, "attribute_names", joined(species.attributes, &AttributeSpec::name));
    file.set(group, "attribute_types", joined(species.attributes, [](const auto& one) { return name_of(one.type); }));
    file.set(group, "single_positions", int{species.single_positions});
    file.set(group, "next_id", species.next_id);
    for (const auto& [name, member] : tally_members) file.set(group, name, species.tally.*member);
    add_parts(file, particles_path(species.name, false), species.present);
    add_parts(file, particles_path(species.name, true), species.absorbed);
}

SpeciesEntry get_species(const Hdf5Input& file, const std::string& name) {
    const std::string group = "species_" + name;
    SpeciesEntry species{name,
                         {},
                         file.get<int>(group, "single_positions") != 0,
                         {},
                         get_count(file, group, "next_id", 1),
                         get_parts(file, particles_path(name, false)),
                         get_parts(file, particles_path(name, true))};
    for (const auto& [key, member] : tally_members) species.tally.*member = get_count(file, group, key);
    std::int64_t missing = species.tally.present;
    for (const StoredPart& part : species.present) missing = part.count <= missing ? missing - part.count : -1;
    if (missing != 0 || species.tally.created - species.tally.present - species.tally.absorbed != species.tally.removed)
        fail("the counts of '/{}' do not agree with each other and with its parts", group);

    const std::vector<std::string> names = words_of(file, group, "attribute_names", most_attributes);
    std::vector<std::string> types = words_of(file, group, "attribute_types", names.size());
    types.resize(names.size());
    for (std::size_t number = 0; number < names.size(); ++number)
        species.attributes.push_back(stored_attribute(names[number], type_called(types[number])));
    return species;
}

NamedValue get_value(const Hdf5Input& file, const std::string& name, const std::string& kind) {
    if (kind == "int32") return file.get<int>("values", name);
    if (kind == "int64") return file.get<std::int64_t>("values", name);
    if (kind == "float64") return file.get<double>("values", name);
    if (kind == "list") return file.list<double>("values", name);
    if (kind != "text") fail("the value '{}' is of no known kind", name);
    return file.text("values", name);
}

// Release 1.0.0 has the tile only among the settings, if it saved any, and its default was always 8.
int get_tile(const Hdf5Input& file, const std::string& settings) {
    if (file.has("", "tile")) return int(get_count(file, "", "tile", 1, std::numeric_limits<int>::max()));
    const std::string text = saved_values(settings)["amr.tile"];
    int tile = 8;
    std::from_chars(text.data(), text.data() + text.size(), tile);
    return tile;
}

CheckpointIndex get_index(const Hdf5Input& file) {
    CheckpointIndex index;
    for (std::int64_t left = get_count(file, "", "levels", 1, AmrSettings::deepest_level + 1); left > 0; --left)
        get_next_level(file, index.levels);
    index.counters = {get_count(file, "", "cell_updates"), get_count(file, "", "clipped_tiles")};
    for (const std::string& name : members_of(file, "fields", most_stored_components))
        index.fields.push_back(get_field(file, name, index));
    for (const std::string& name : members_of(file, "species", most_species))
        index.species.push_back(get_species(file, name));
    const std::vector<std::string> names = members_of(file, "value_names", most_values);
    std::vector<std::string> kinds = words_of(file, "", "value_kinds", names.size());
    kinds.resize(names.size());
    for (std::size_t number = 0; number < names.size(); ++number)
        index.values[names[number]] = get_value(file, names[number], kinds[number]);
    index.settings = file.text("", "settings");
    index.tile = get_tile(file, index.settings);
    if (file.has("", "window_shift")) index.shift = file.get<Index>("", "window_shift", Element::of<int>());
    if (!Box{-Geometry::index_limit, Geometry::index_limit}.contains(index.shift))
        fail("attribute 'window_shift' is {}, which is further than a window may move", to_string(index.shift));
    index.build = file.text("", "build");
    index.frames = get_parts(file, "frames");
    index.file_bytes = file.read_all<std::int64_t>("file_bytes");
    return index;
}

}  // namespace

Element element_of(ValueType type) {
    return with_type(type, []<class T>(T /*zero*/) { return Element::of<T>(); });
}

const char* kind_of(const NamedValue& value) {
    constexpr std::array<const char*, std::variant_size_v<NamedValue>> kinds{"int32", "int64", "float64", "text",
                                                                             "list"};
    return kinds[value.index()];
}

std::string encode(const CheckpointIndex& index) {
    Hdf5Builder file(CheckpointIndex::seal_bytes);
    // Version 2 adds only the coordinates and the nodes, which a reader of version 1 must not overlook.
    file.set("", "format_version", index.levels.front().geometry.is_uniform() ? 1 : CheckpointIndex::format_version);
    file.set("", "levels", int(index.levels.size()));
    file.set("", "tile", index.tile);
    if (index.shift != 0) file.set("", "window_shift", std::vector{index.shift.x, index.shift.y, index.shift.z});
    file.set("", "cell_updates", index.counters.cell_updates);
    file.set("", "clipped_tiles", index.counters.clipped_tiles);
    file.set("", "fields", joined(index.fields, &FieldEntry::name));
    file.set("", "species", joined(index.species, &SpeciesEntry::name));
    file.set("", "value_names", joined(index.values, [](const auto& entry) { return entry.first; }));
    file.set("", "value_kinds", joined(index.values, [](const auto& entry) { return kind_of(entry.second); }));
    file.set("", "settings", index.settings);
    file.set("", "build", index.build);
    for (int number = 0; const StoredLevel& level : index.levels) set_level(file, number++, level);
    for (const FieldEntry& field : index.fields) set_field(file, field);
    for (const SpeciesEntry& species : index.species) set_species(file, species);
    for (const auto& entry : index.values)
        std::visit([&](const auto& value) { file.set("values", entry.first, value); }, entry.second);
    add_parts(file, "frames", index.frames);
    file.add("file_bytes", Element::of<std::int64_t>(), std::as_bytes(std::span(index.file_bytes)));

    return sealed(std::move(file.finish().pieces.front().bytes));
}

std::string sealed(std::string image) {
    image.replace(0, CheckpointIndex::seal_bytes, seal_of(image));
    return image;
}

CheckpointIndex decode(const std::string& image) {
    if (image.size() <= CheckpointIndex::seal_bytes || !image.starts_with(seal_of(image)))
        fail("{} does not match its checksum, so it is damaged or cut short", index_name);
    std::int64_t version = 0;
    try {
        const Hdf5Input file(std::as_bytes(std::span(image)));
        version = get_count(file, "", "format_version", 1);
        if (version <= CheckpointIndex::format_version) return get_index(file);
    } catch (const Error& error) {
        fail("in {}, {}", index_name, error.what());
    }
    throw UnsupportedFile(fmt::format("{} has format version {}, and Ashlar {} reads up to {}; use a later release",
                                      index_name, version, ashlar::version, CheckpointIndex::format_version));
}

}  // namespace ashlar::detail::inline io
