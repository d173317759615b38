#include "ashlar/io/plotfile/stored_records.hpp"

#include <limits>

#include "ashlar/base/fail.hpp"
#include "ashlar/io/claims.hpp"
#include "ashlar/io/plotfile/plan.hpp"
#include "ashlar/io/value_types.hpp"

namespace ashlar::detail {
namespace {

constexpr std::int64_t longest_heading = 256;
constexpr std::string_view descriptor_wanted = "the description of little-endian IEEE numbers, the only kind read here";

}  // namespace

StoredRecords::StoredRecords(const std::filesystem::path& plotfile, const std::string& path, const Box& domain,
                             int dimensions, int components)
    : dimensions_(dimensions), components_(components) {
    // It ends with the range of each component in each box, which is not needed, and may be far longer than the rest.
    HeaderText header(InputFile(plotfile / (path + "_H")).read_start(InputFile::most_bytes_read_whole), path + "_H");
    // Later versions describe their numbers once, at the end of this header.
    const bool has_headings = header.integer("a version", 1, 4) == 1;
    header.integer("a manner of writing", 0, 1);
    header.integer("the plotfile's number of components", components, components);
    ghosts_ = header.index("a number of ghosts", dimensions);
    if (!Box{0, most_stored_ghosts}.contains(ghosts_)) header.refuse("a number of ghosts");
    list_boxes(header, domain);

    header.integer("the number of boxes again", std::ssize(cells_), std::ssize(cells_));
    const std::filesystem::path folder = (plotfile / path).parent_path();
    while (places_.size() < cells_.size()) {
        header.require("FabOnDisk:");
        const std::string name = header.word("a file's name");
        if (name.find('/') != std::string::npos) header.refuse("the name of a file in its own folder");
        places_.push_back({paths_.number_of(folder / name),
                           header.integer("an offset", 0, std::numeric_limits<std::int64_t>::max())});
    }
    if (!has_headings && !header.skip_past(double_descriptor)) {
        if (!header.skip_past(float_descriptor)) header.refuse(descriptor_wanted);
        type_ = ValueType::float32;
    }

    InputFiles files;
    for (int box = 0; Place & place : places_) {
        if (has_headings) place.offset += check_heading(files[paths_[place.file]], box);
        paths_.claim(files, place.file, place.offset, capped_size(stored_points(box++)), bytes_of(type_) * components);
    }
}

void StoredRecords::list_boxes(HeaderText& header, const Box& domain) {
    header.require("(");
    const int count = header.count("a number of boxes", most_stored_boxes);
    header.word("a zero");
    for (int number = 0; number < count; ++number) {
        const HeaderText::TypedBox box = header.box(dimensions_);
        if (number == 0) centring_ = box.centring;
        cells_.push_back({box.points.lo, box.points.hi - centring_.nodal});
        if (box.centring != centring_ || cells_.back().empty() || !domain.contains(cells_.back()))
            header.refuse(fmt::format("a box within the level's cells, {}", to_string(domain)));
    }
    header.require(")");
}

std::int64_t StoredRecords::check_heading(const InputFile& file, int box) {
    const std::int64_t offset = places_[box].offset;
    file.require_room(offset, 1, 1);
    std::string line(std::min(longest_heading, file.size() - offset), '\0');
    file.read_at(offset, std::as_writable_bytes(std::span(line)));
    line.resize(std::min(line.find('\n'), line.size()));

    HeaderText heading(line + '\n', fmt::format("the record at byte {} of '{}'", offset, file.path().string()));
    heading.require("FAB");
    const bool is_single = heading.take(float_descriptor);
    if (!is_single && !heading.take(double_descriptor)) heading.refuse(descriptor_wanted);
    if (box == 0 && is_single) type_ = ValueType::float32;
    if (is_single != (type_ == ValueType::float32)) heading.refuse("the precision of the level's first record");
    if (heading.box(dimensions_).points != stored_points(box)) heading.refuse("the box that the level's header claims");
    heading.integer("the plotfile's number of components", components_, components_);
    return std::ssize(line) + 1;
}

void StoredRecords::read(int box, int component, std::int64_t first, InputFiles& files, std::span<double> into) const {
    std::vector<std::byte> bytes(into.size() * bytes_of(type_));
    const std::int64_t before = component * stored_points(box).size() + first;
    files[paths_[places_[box].file]].read_at(places_[box].offset + before * bytes_of(type_), bytes);
    widen(bytes, type_, into);
}

}  // namespace ashlar::detail
