#include "ashlar/io/stored_state.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/checkpoint/names.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/read/reader.hpp"

namespace ashlar {
namespace {

using detail::fail;
using detail::Reader;

// Values that may be read and dropped, to spare a call.
constexpr std::int64_t longest_gap = 1024;

std::unique_ptr<Reader> open(const std::filesystem::path& path) {
    if (path.empty() || !detail::is_taken(path)) fail("there is no such file or folder");
    if (!detail::is_folder(path)) {
        if (path.filename() == "Header" || path.filename() == detail::index_name) fail("give the folder that holds it");
        return detail::open_chombo_plot(path);
    }
    if (detail::is_taken(path / detail::index_name) || detail::is_taken(path / detail::data_name(0)))
        return detail::open_checkpoint(path);
    if (detail::is_taken(path / "Header")) return detail::open_plotfile(path);
    fail("the folder has neither a plotfile's Header nor a checkpoint's {}", detail::index_name);
}

template <class Work>
auto naming(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const UnsupportedFile& error) {
        throw UnsupportedFile(fmt::format("cannot read '{}': {}", path, error.what()));
    } catch (const Error& error) {
        fail("cannot read '{}': {}", path, error.what());
    }
}

template <class Named>
int number_of(const std::vector<Named>& all, const std::string& name, const char* kind, const std::string& path) {
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found != all.end()) return int(found - all.begin());
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    fail("'{}' has no {} called '{}'; it has {}", path, kind, name,
         all.empty() ? "none" : fmt::format("{}", fmt::join(names, ", ")));
}

}  // namespace

StoredValues::StoredValues(const Box& cells, Centring centring)
    : centring_(centring), points_(centring.points(cells)), values_(points_.size()), is_stored_(points_.size()) {}

std::optional<double> StoredValues::in_cell(Index cell) const {
    if (centring_ == Centring::cell()) return (*this)(cell);
    const Box around = centring_.points({cell, cell});
    double mean = 0;
    for (std::int64_t corner = 0; corner < around.size(); ++corner) {
        const std::optional<double> value = (*this)(around.point(corner));
        if (!value) return std::nullopt;
        mean += *value / double(around.size());
    }
    return mean;
}

StoredState::StoredState(std::string path)
    : path_(std::move(path)), reader_(naming(path_, [&] { return std::shared_ptr(open(path_)); })) {}
StoredState::StoredState(StoredState&&) noexcept = default;
StoredState& StoredState::operator=(StoredState&&) noexcept = default;
StoredState::~StoredState() = default;

const StoredContents& StoredState::contents() const { return reader_->contents(); }

int StoredState::component(const std::string& name) const {
    return number_of(contents().components, name, "component", path_);
}

int StoredState::species_number(const std::string& name) const {
    return number_of(contents().species, name, "species", path_);
}

StoredValues StoredState::read(int level, int component, const Box& cells) const {
    if (level < 0 || level >= std::ssize(contents().levels)) fail("'{}' has no level {}", path_, level);
    if (component < 0 || component >= std::ssize(contents().components))
        fail("'{}' has no component {}", path_, component);
    const Centring centring = contents().components[component].centring;
    StoredValues result(cells & contents().levels[level].geometry.domain(), centring);
    std::vector<double> run;

    const auto read_box = [&](int number, const Box& box) {
        const Reader::Padding padding = reader_->padding(level, number);
        const Box stored = padding.as_stored(centring.points(box));
        const auto place = [&](Index point) { return stored.ordinal((point - box.lo) * padding.repeats); };
        const Box wanted = centring.points(box & cells);
        const int rows = stored.extent().x - wanted.extent().x <= longest_gap ? wanted.extent().y : 1;
        std::vector<Box> runs;
        detail::chop(wanted, {wanted.extent().x, rows, 1}, runs);
        for (const Box& points : runs) {
            const std::int64_t first = place(points.lo);
            run.resize(place(points.hi) - first + 1);
            reader_->read_run(level, number, component, first, run);
            for_each_point(points, [&](Index point) {
                const std::int64_t ordinal = result.points_.ordinal(point);
                result.values_[ordinal] = run[place(point) - first];
                result.is_stored_[ordinal] = 1;
            });
        }
    };
    naming(path_, [&] { reader_->tree(level).for_each_overlap(cells, read_box); });
    return result;
}

ParticleTable StoredState::particles(const std::string& name) const {
    return share_of_particles(species_number(name), 0, 1).sorted();
}

ParticleTable StoredState::share_of_particles(int species, int share, int shares) const {
    std::vector<std::int64_t> words;
    naming(path_, [&] {
        const std::int64_t pieces = reader_->particle_pieces(species);
        for (std::int64_t piece = pieces * share / shares; piece < pieces * (share + 1) / shares; ++piece)
            reader_->read_particles(species, piece, words);
    });
    return ParticleTable(contents().species[species].attributes, std::move(words));
}

void StoredState::verify() const {
    for (int level = 0; const StoredLevel& stored : contents().levels) {
        for (const Box& block : detail::blocks_of(stored.boxes, stored.geometry))
            for (int component = 0; component < std::ssize(contents().components); ++component)
                static_cast<void>(read(level, component, block));
        ++level;
    }
    naming(path_, [&] {
        for (int number = 0; const StoredSpecies& species : contents().species) {
            std::int64_t count = 0;
            for (std::int64_t piece = 0; piece < reader_->particle_pieces(number); ++piece) {
                std::vector<std::int64_t> words;
                reader_->read_particles(number, piece, words);
                count += ParticleTable(species.attributes, std::move(words)).size();
            }
            if (count != species.count)
                fail("species '{}' has {} particles, and {} are claimed", species.name, count, species.count);
            ++number;
        }
        reader_->verify_the_rest();
    });
}

}  // namespace ashlar
