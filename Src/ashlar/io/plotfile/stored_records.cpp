#include "ashlar/io/plotfile/stored_records.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {

bool StoredRecords::stays_inside(const std::filesystem::path& path) {
    return !path.is_absolute() && std::count(path.begin(), path.end(), "..") == 0;
}

StoredRecords::StoredRecords(const std::filesystem::path& plotfile, const std::string& path, const Box& domain,
                             int dimensions, int components)
    : dimensions_(dimensions) {
    // It ends with the range of each component in each box, which is not needed, and may be far longer than the rest.
    HeaderText header(InputFile(plotfile / (path + "_H")).read_start(InputFile::most_bytes_read_whole), path + "_H");
    // Later versions describe their numbers once, at the end of this header.
    const bool has_headings = header.integer("a version", 1, 4) == 1;
    header.integer("a manner of writing", 0, 1);
    const auto stored = int(header.integer("a number of components", components, most_stored_components));
    const Index ghosts = header.index("a number of ghosts", dimensions);
    if (!Box{0, most_stored_ghosts}.contains(ghosts)) header.refuse("a number of ghosts");
    const std::vector<Box> boxes = list_boxes(header);

    header.integer("the number of boxes again", std::ssize(boxes), std::ssize(boxes));
    const std::filesystem::path folder = (plotfile / path).parent_path();
    for (const Box& cells : boxes) {
        header.require("FabOnDisk:");
        const std::string name = header.word("a file's name");
        if (!stays_inside(name)) header.refuse("the name of a file in its own folder");
        file_of_.push_back(paths_.number_of(folder / name));
        fabs_.push_back({{},
                         centring_.points(cells).grown(ghosts),
                         stored,
                         header.integer("an offset", 0, std::numeric_limits<std::int64_t>::max())});
    }
    header.skip_to('(');
    const FabFormat common = has_headings ? FabFormat{} : FabFormat::from_descriptor(header);

    InputFiles files;
    for (std::size_t number = 0; number < fabs_.size(); ++number) {
        Fab& fab = fabs_[number];
        fab.format = common;
        if (has_headings) fab = Fab::from_heading(files[paths_[file_of_[number]]], fab.offset, dimensions);
        if (!fab.points.contains(centring_.points(boxes[number])) || fab.components < components)
            fail("{}_H claims {} components on {}, and '{}' has {} on {}", path, components,
                 to_string(centring_.points(boxes[number])), paths_[file_of_[number]].string(), fab.components,
                 to_string(fab.points));
        paths_.claim(files, file_of_[number], fab.offset, capped_size(fab.points),
                     fab.format.fewest_bytes() * fab.components);
    }
    cut_into_pieces(boxes, domain);
}

std::vector<Box> StoredRecords::list_boxes(HeaderText& header) {
    header.require("(");
    const int count = header.count("a number of boxes", most_stored_boxes);
    header.real("a zero");
    std::vector<Box> boxes;
    while (std::ssize(boxes) < count) {
        const HeaderText::TypedBox box = header.box(dimensions_);
        if (boxes.empty()) centring_ = box.centring;
        boxes.push_back({box.points.lo, box.points.hi - centring_.nodal});
        if (box.centring != centring_ || boxes.back().empty())
            header.refuse("a box with cells, and with the centring of the first");
    }
    header.require(")");
    return boxes;
}

void StoredRecords::cut_into_pieces(const std::vector<Box>& boxes, const Box& domain) {
    const BoxTree tree(boxes);
    for (int number = 0; number < std::ssize(boxes); ++number) {
        if (!overlap(boxes[number], domain)) continue;
        std::vector<Box> left{boxes[number] & domain};
        tree.for_each_overlap(boxes[number], [&](int other, const Box& cells) {
            if (other < number) subtract(left, cells);
        });
        for (const Box& cells : left) pieces_.push_back({cells, number});
    }
}

bool StoredRecords::is_single_precision() const {
    return std::ranges::all_of(fabs_, [](const Fab& fab) { return fab.format.type == ValueType::float32; });
}

void StoredRecords::read(int piece, int component, std::int64_t first, InputFiles& files, std::span<double> into) {
    const int number = pieces_[piece].fab;
    const Fab& fab = fabs_[number];
    const InputFile& file = files[paths_[file_of_[number]]];
    first += component * fab.points.size();
    if (fab.format.kind == FabFormat::Kind::binary) return fab.read_binary(file, first, into);
    if (number != decoded_fab_) decoded_ = fab.decode(file, dimensions_);
    decoded_fab_ = number;
    std::copy_n(decoded_.begin() + first, into.size(), into.begin());
}

}  // namespace ashlar::detail::inline io
