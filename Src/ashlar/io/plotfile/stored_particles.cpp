#include "ashlar/io/plotfile/stored_particles.hpp"

#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/io/plotfile/header_text.hpp"
#include "ashlar/io/read/header_validation.hpp"
#include "ashlar/io/read/reader.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();

// Older writers number their files with four digits.
std::filesystem::path data_file(const std::filesystem::path& folder, int level, std::int64_t number) {
    const std::filesystem::path older = folder / fmt::format("Level_{}/DATA_{:04}", level, number);
    return is_taken(older) ? older : folder / fmt::format("Level_{}/DATA_{:05}", level, number);
}

}  // namespace

bool StoredParticles::may_be_in(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::symlink_status(folder / "Header", ignored).type() != std::filesystem::file_type::not_found;
}

StoredParticles::StoredParticles(const std::filesystem::path& folder, int dimensions)
    : species_{folder.filename()}, dimensions_(dimensions) {
    try {
        read_header(folder);
    } catch (const Error& error) {
        damage_ = error.what();
        species_ = {folder.filename(), {}, Reader::unknown_count};
    }
}

std::int64_t StoredParticles::pieces() const {
    if (!damage_.empty()) throw Error(damage_);
    return std::ssize(pieces_);
}

void StoredParticles::read_header(const std::filesystem::path& folder) {
    HeaderText header(InputFile(folder / "Header").read_all(), species_.name + "/Header");
    header.require("Version_");
    const std::string version = header.word("a version");
    has_packed_ids_ = version.starts_with("Two_Dot_One");
    if (!has_packed_ids_ && !version.starts_with("Two_Dot_Zero") && !version.starts_with("One_Dot_"))
        header.refuse("a known version");
    if (version.ends_with("single")) real_type_ = ValueType::float32;
    header.integer("the mesh's dimensions", dimensions_, dimensions_);

    const auto read_names = [&](ValueType type) {
        const int count = header.count("a number of attributes", most_attributes - int(species_.attributes.size()));
        for (int number = 0; number < count; ++number)
            species_.attributes.push_back(stored_attribute(header.line("an attribute's name"), type));
        return count;
    };
    reals_ = read_names(real_type_);
    integers_ = read_names(ValueType::int32);
    has_integers_ = header.integer("whether integers are present", 0, 1) == 1;
    if (!has_integers_) species_.attributes.resize(reals_, {});
    species_.count = header.integer("the number of particles", 0, any);
    header.any_integer("the next identifier");

    std::vector<int> boxes(1 + header.integer("the finest level", 0, AmrSettings::deepest_level));
    for (int& count : boxes) count = header.count("a number of boxes", most_stored_boxes);
    InputFiles files;
    std::int64_t total = 0;
    for (int level = 0; level < std::ssize(boxes); ++level)
        for (int box = 0; box < boxes[level]; ++box) {
            const std::int64_t file = header.any_integer("a file's number");
            const std::int64_t count = header.integer("a box's number of particles", 0, any);
            const std::int64_t offset = header.any_integer("an offset");
            if (count == 0) continue;
            pieces_.push_back({paths_.number_of(data_file(folder, level, file)), count, offset});
            paths_.claim(files, pieces_.back().file, offset, count, integer_bytes() + real_bytes());
            total += count;
        }
    if (total != species_.count)
        fail("the boxes in {}/Header have {} particles, and {} are claimed", species_.name, total, species_.count);
}

std::int64_t StoredParticles::real_bytes() const { return bytes_of(real_type_) * (dimensions_ + reals_); }

// AMReX's newer version has the halves of one word: a sign bit, 39 bits of number, and 24 of the rank that gave it.
std::int64_t StoredParticles::id_from(std::int32_t first, std::int32_t second) const {
    if (!has_packed_ids_) return SplitId{first, second}.joined();
    const std::uint64_t word = std::uint64_t(std::uint32_t(first)) << 32 | std::uint32_t(second);
    return std::int64_t((word & 0xffffff) << 39 | (word << 1) >> 25);
}

void StoredParticles::read(std::int64_t number, InputFiles& files, std::vector<std::int64_t>& words) const {
    const Piece& piece = pieces_[number];
    std::vector<std::int32_t> integers(piece.count * integer_bytes() / 4);
    std::vector<std::byte> bytes(piece.count * real_bytes());
    const InputFile& file = files[paths_[piece.file]];
    file.read_at(piece.offset, std::as_writable_bytes(std::span(integers)));
    file.read_at(piece.offset + piece.count * integer_bytes(), bytes);

    std::vector<double> reals(dimensions_ + reals_);
    for (std::int64_t row = 0; row < piece.count; ++row) {
        widen(std::span(bytes).subspan(row * real_bytes()), real_type_, reals);
        const std::span labels = std::span(integers).subspan(row * integer_bytes() / 4, integer_bytes() / 4);
        const Record particle =
            append_particle(words, species_.attributes.size(), has_integers_ ? id_from(labels[0], labels[1]) : 0,
                            std::span(reals).first(dimensions_));
        for (int real = 0; real < reals_; ++real)
            with_type(real_type_, [&]<class T>(T /*zero*/) { particle.set(real, T(reals[dimensions_ + real])); });
        for (int integer = 2; integer < std::ssize(labels); ++integer)
            particle.set(reals_ + integer - 2, labels[integer]);
    }
}

}  // namespace ashlar::detail::inline io
