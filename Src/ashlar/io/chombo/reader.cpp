#include "ashlar/io/read/reader.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/chombo/layout.hpp"
#include "ashlar/io/chombo/particles.hpp"
#include "ashlar/io/hdf5/geometry_attributes.hpp"
#include "ashlar/io/plot/plot_particles.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr std::int64_t values_per_piece = 1 << 20;

class ChomboReader final : public Reader {
public:
    explicit ChomboReader(const std::filesystem::path& path) : file_(path) {
        if (!file_.has_member("", "Chombo_global")) fail("it is HDF5, but not a plot: it has no group Chombo_global");
        is_ours_ = file_.has_member("", "ashlar");
        const bool is_checkpoint = !is_ours_ && looks_like_a_checkpoint();
        contents_so_far().format = is_checkpoint ? "Chombo checkpoint" : "HDF5 plot";
        if (is_ours_ && file_.has("ashlar", "settings")) contents_so_far().settings = file_.text("ashlar", "settings");
        // Each Chombo program lays out its checkpoints in its own way, and some use the layout of a plot.
        try {
            read_contents();
        } catch (const Error& error) {
            if (!is_checkpoint) throw;
            throw UnsupportedFile(
                fmt::format("it is a Chombo checkpoint, not a plot; have the program that wrote it write a plot, and "
                            "give that (read as a plot, {})",
                            error.what()));
        }
    }

    [[nodiscard]] Padding padding(int level, int /*box*/) const override { return {ghosts_[level], ghosts_[level]}; }

    void read_run(int level, int box, int component, std::int64_t first, std::span<double> into) override {
        const std::int64_t points = padding(level, box).as_stored(contents().levels[level].boxes[box]).size();
        file_.read(values_path(level), Element::of<double>(), offsets_[level][box] + component * points + first,
                   std::as_writable_bytes(into));
    }

    [[nodiscard]] std::int64_t particle_pieces(int /*species*/) const override { return std::ssize(pieces_); }

    void read_particles(int species, std::int64_t piece, std::vector<std::int64_t>& words) override {
        const Piece& rows = pieces_[piece];
        std::vector<double> table(rows.count * width_);
        file_.read(particles_path(rows.level), Element::of<double>(), rows.first * width_,
                   std::as_writable_bytes(std::span(table)));
        const std::vector<std::int64_t>& columns = columns_[species];
        for (std::span<const double> row = table; !row.empty(); row = row.subspan(width_)) {
            const std::span labels = row.subspan(dimensions_, ChomboParticles::labels.size());
            if (!std::ranges::all_of(labels, [](double label) { return label >= 0 && label < 0x1p31; }))
                fail("a particle of level {} has no valid identifier", rows.level);
            if (labels[2] != species) continue;
            const SplitId id{std::int32_t(labels[0]), std::int32_t(labels[1])};
            const Record particle = append_particle(words, columns.size(), id.joined(), row.first(dimensions_));
            for (int number = 0; const std::int64_t column : columns) particle.set(number++, row[column]);
        }
    }

private:
    struct Piece {
        int level;
        std::int64_t first;
        std::int64_t count;
    };

    // A checkpoint has the state of Chombo's regridding, or boxes whose values are under names of the program's own.
    [[nodiscard]] bool looks_like_a_checkpoint() const {
        if (file_.has("", "regrid_interval_0") || file_.has("", "steps_since_regrid_0")) return true;
        const std::string group = level_group(0);
        if (!file_.has_member("", group)) return false;
        return file_.has(group, "tag_buffer_size") ||
               (file_.has_member(group, boxes_name) && !file_.has_member(group, values_name));
    }

    void read_contents() {
        dimensions_ = file_.get<int>("Chombo_global", "SpaceDim");
        if (dimensions_ < 1 || dimensions_ > 3) fail("it claims {} dimensions", dimensions_);
        if (file_.has("", "data_centering") && file_.get<int>("", "data_centering") != 0)
            fail("its values are not at the centres of cells, and only such plots can be read");

        StoredContents& contents = contents_so_far();
        const ValueType type = file_.item_bytes(values_path(0)) == 4 ? ValueType::float32 : ValueType::float64;
        const std::int64_t components =
            validated("num_components", file_.get<int>("", "num_components"), 1, most_stored_components);
        for (int number = 0; number < components; ++number)
            contents.components.push_back({name_at("", component_attribute(number)), {}, type});
        const std::int64_t levels =
            validated("num_levels", file_.get<int>("", "num_levels"), 1, AmrSettings::deepest_level + 1);
        for (int level = 0; level < levels; ++level) {
            read_level(level);
            find_values(level);
        }
        if (is_ours_) find_species();
    }

    // Other writers pad their strings.
    [[nodiscard]] std::string name_at(const std::string& group, const std::string& attribute) const {
        std::string name = file_.text(group, attribute);
        name.resize(std::min(name.find('\0'), name.size()));
        if (!is_sound_name(name))
            fail("attribute '{}' of '/{}' is not a name, as text of at most {} bytes", attribute, group,
                 longest_stored_name);
        return name;
    }

    template <class T>
    [[nodiscard]] std::vector<T> items_at(const std::string& group, const std::string& name,
                                          const Element& element) const {
        std::vector<T> items(element.members.size());
        file_.get_items(group, name, element, std::as_writable_bytes(std::span(items)));
        return items;
    }

    [[nodiscard]] Index index_from(std::span<const int> numbers) const {
        Index index = 0;
        for (int axis = 0; axis < dimensions_; ++axis) index = index.with(axis, numbers[axis]);
        return index;
    }

    [[nodiscard]] Box box_from(std::span<const int> numbers) const {
        return {index_from(numbers), index_from(numbers.subspan(dimensions_))};
    }

    [[nodiscard]] Geometry stated_geometry(const std::string& group, const Box& domain) const {
        const Element reals = per_axis_element("", "xyz", dimensions_, Scalar::float64);
        const auto origin =
            file_.has("", "prob_lo") ? items_at<double>("", "prob_lo", reals) : std::vector<double>(dimensions_);
        const auto dx = file_.has(group, "vec_dx") ? items_at<double>(group, "vec_dx", reals)
                                                   : std::vector(dimensions_, file_.get<double>(group, "dx"));
        DomainSpec spec{.cells = cells_of(domain, dimensions_)};
        for (int axis = 0; axis < dimensions_; ++axis) {
            const std::string periodic = fmt::format("is_periodic_{}", axis);
            spec.lo.push_back(origin[axis] + domain.lo[axis] * dx[axis]);
            spec.hi.push_back(origin[axis] + (domain.hi[axis] + 1.0) * dx[axis]);
            spec.periodic.push_back(file_.has(group, periodic) && file_.get<int>(group, periodic) != 0);
            spec.first_index.push_back(domain.lo[axis]);
        }
        try {
            return Geometry(spec);
        } catch (const Error& error) {
            fail("'/{}' has no valid domain: {}", group, error.what());
        }
    }

    void read_level(int number) {
        const std::string group = level_group(number);
        const Box domain = box_from(items_at<int>(group, "prob_domain", box_element(dimensions_)));
        StoredLevel level{stated_geometry(group, domain)};
        level.time = level.old_time = file_.get<double>(file_.has("", "time") ? "" : group, "time");
        if (file_.has("", "iteration")) level.steps = file_.get<int>("", "iteration");
        if (is_ours_) {
            const Geometry coarsest = get_geometry(file_, "ashlar");
            level.geometry = coarsest.refined(greater(floor_divide(domain.extent(), coarsest.domain().extent()), 1));
            if (coarsest.dimensions() != dimensions_ || level.geometry.domain().extent() != domain.extent())
                fail("the cells of '/{}' do not fit those of '/ashlar'", group);
            const auto steps = file_.list<std::int64_t>("ashlar", "steps");
            if (number < std::ssize(steps)) level.steps = steps[number];
        }
        validated("the number of boxes in " + group, file_.count(boxes_path(number)), 0, most_stored_boxes);
        const std::vector<int> numbers = file_.read_all<int>(boxes_path(number), box_element(dimensions_));
        for (std::size_t first = 0; first < numbers.size(); first += 2 * std::size_t(dimensions_)) {
            const Box box = box_from(std::span(numbers).subspan(first));
            if (box.empty() || !domain.contains(box))
                fail("'{}' has {}, which is not within {}", boxes_path(number), to_string(box), to_string(domain));
            level.boxes.push_back(box.shifted(level.geometry.domain().lo - domain.lo));
        }
        add_level(std::move(level));
    }

    void find_values(int level) {
        const std::string group = level_group(level);
        const std::string data = data_attributes_group(level);
        const Index ghosts = ghosts_.emplace_back(
            file_.has_member(group, data_attributes_name) && file_.has(data, "outputGhost")
                ? index_from(items_at<int>(data, "outputGhost",
                                           per_axis_element("intvect", "ijk", dimensions_, Scalar::int32)))
                : 0);
        if (ghosts.smallest() < 0 || ghosts.largest() > most_stored_ghosts)
            fail("level {} claims {} ghosts", level, to_string(ghosts));

        const std::int64_t room = file_.count(values_path(level));
        const std::int64_t components = std::ssize(contents().components);
        std::vector<std::int64_t>& offsets = offsets_.emplace_back(1, 0);
        for (const Box& box : contents().levels[level].boxes) {
            const std::int64_t points = capped_size(box.grown(ghosts));
            if (points > (room - offsets.back()) / components)
                fail("'{}' has {} values, too few for the level's boxes", values_path(level), room);
            offsets.push_back(offsets.back() + points * components);
        }
        if (file_.has_member(group, offsets_name) && file_.read_all<std::int64_t>(offsets_path(level)) != offsets)
            fail("the offsets of level {} do not fit its boxes", level);
    }

    void find_species() {
        std::vector<std::string> names;
        const std::int64_t fixed_columns = dimensions_ + std::ssize(ChomboParticles::labels);
        for (; file_.has("", column_attribute(width_)); ++width_)
            names.push_back(name_at("", column_attribute(width_)));

        for (int number = 0; file_.has_member("ashlar", species_member(number)); ++number) {
            validated("the number of species", number + 1, 0, most_species);
            const std::string group = species_group(number);
            StoredSpecies species{name_at(group, "name"),
                                  {},
                                  validated("the count of " + group, file_.get<std::int64_t>(group, "count"), 0,
                                            std::numeric_limits<std::int64_t>::max())};
            const std::int64_t attributes =
                validated("the number of attributes of " + group, file_.length(group, "columns"), 0, most_attributes);
            if (fixed_columns + attributes > width_)
                fail("the table of particles has {} columns, too few for species '{}'", width_, species.name);
            for (const std::int64_t column : columns_.emplace_back(file_.list<std::int64_t>(group, "columns"))) {
                if (column < 0 || column >= width_)
                    fail("species '{}' claims column {} of {}", species.name, column, width_);
                species.attributes.push_back(
                    stored_attribute(names[column].substr(names[column].find('_') + 1), ValueType::float64));
            }
            contents_so_far().species.push_back(std::move(species));
        }
        if (columns_.empty()) return;
        const std::int64_t rows_per_piece = std::max<std::int64_t>(1, values_per_piece / width_);
        for (int level = 0; level < std::ssize(contents().levels); ++level) {
            const std::int64_t rows = file_.count(particles_path(level)) / width_;
            for (std::int64_t first = 0; first < rows; first += rows_per_piece)
                pieces_.push_back({level, first, std::min(rows_per_piece, rows - first)});
        }
    }

    Hdf5Input file_;
    int dimensions_ = 0;
    bool is_ours_ = false;
    std::vector<Index> ghosts_;                       // by level
    std::vector<std::vector<std::int64_t>> offsets_;  // by level and box
    std::int64_t width_ = 0;                          // of the table of particles
    std::vector<std::vector<std::int64_t>> columns_;  // by species and attribute
    std::vector<Piece> pieces_;
};

}  // namespace

std::unique_ptr<Reader> open_chombo_plot(const std::filesystem::path& file) {
    return std::make_unique<ChomboReader>(file);
}

}  // namespace ashlar::detail::inline io
