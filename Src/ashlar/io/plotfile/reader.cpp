#include "ashlar/io/read/reader.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "ashlar/base/inputs/syntax.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/plotfile/coordinate_code.hpp"
#include "ashlar/io/plotfile/plan.hpp"
#include "ashlar/io/plotfile/stored_particles.hpp"
#include "ashlar/io/plotfile/stored_records.hpp"
#include "ashlar/io/read/header_validation.hpp"

namespace ashlar::detail::inline io {
namespace {

namespace fs = std::filesystem;

/// What Ashlar's own `job_info` says that the format has no place for.
class Notes {
public:
    Notes(const fs::path& folder, int dimensions) : dimensions_(dimensions) {
        if (is_taken(folder / "job_info")) text_ = InputFile(folder / "job_info").read_start(longest);
        if (!text_.starts_with("Written by Ashlar")) text_.clear();
    }

    [[nodiscard]] Index get(const std::string& key, int fallback, int lowest, int highest) const {
        HeaderText text(text_, "job_info");
        Index values = fallback;
        if (!text.skip_past(key + " =")) return values;
        for (int axis = 0; axis < dimensions_; ++axis)
            values = values.with(axis, int(text.integer(key.c_str(), lowest, highest)));
        return values;
    }

private:
    static constexpr std::int64_t longest = 1 << 14;  // far more than Ashlar writes

    int dimensions_;
    std::string text_;
};

class PlotfileReader final : public Reader {
public:
    explicit PlotfileReader(const fs::path& folder) : folder_(folder) {
        HeaderText header(InputFile(folder / "Header").read_all(), "Header");
        // Programs give their plotfiles versions of their own, all with the same layout.
        const std::string version = header.word("a plotfile's version");
        if (lower_case(version).starts_with("checkpoint"))
            throw UnsupportedFile(
                "it is a checkpoint of an AMReX program, not a plotfile; have that program write a plotfile, and give "
                "that");
        StoredContents& contents = contents_so_far();
        contents.format = "plotfile";
        read_names(header);
        dimensions_ = int(header.integer("a number of dimensions", 1, 3));
        read_levels(header);
        const bool is_single = std::ranges::all_of(records_, &StoredRecords::is_single_precision);
        for (StoredComponent& component : contents.components) {
            component.centring = centring_.value_or(Centring::cell());
            component.type = is_single ? ValueType::float32 : ValueType::float64;
        }
        // A species may have that name too.
        if (const fs::path settings = folder / settings_file; is_taken(settings) && !is_folder(settings))
            contents.settings = InputFile(settings).read_all();
        for (const fs::path& entry : list_folder(folder))
            if (is_folder(entry) && StoredParticles::may_be_in(entry)) {
                validated("the number of species", std::ssize(species_) + 1, 0, most_species);
                contents.species.push_back(species_.emplace_back(entry, dimensions_).species());
            }
    }

    [[nodiscard]] Padding padding(int level, int box) const override {
        const StoredRecords& records = records_[level];
        const Box points = records.centring().points(records.pieces()[box].cells);
        const Box& stored = records.stored_points(box);
        return {points.lo - stored.lo, stored.hi - points.hi, repeats_[level]};
    }
    void read_run(int level, int box, int component, std::int64_t first, std::span<double> into) override {
        records_[level].read(box, component, first, files_, into);
    }
    [[nodiscard]] std::int64_t particle_pieces(int species) const override { return species_[species].pieces(); }
    void read_particles(int species, std::int64_t piece, std::vector<std::int64_t>& words) override {
        species_[species].read(piece, files_, words);
    }

private:
    // Components are asked for by name, so one whose name is blank or taken gets its number too.
    void read_names(HeaderText& header) {
        std::set<std::string> taken{""};
        const int count = header.count("a number of components", most_stored_components);
        for (int number = 0; number < count; ++number) {
            std::string name = header.next_line("a component's name");
            while (!taken.insert(name).second) name = fmt::format("{}_{}", name.empty() ? "component" : name, number);
            contents_so_far().components.push_back({std::move(name)});
        }
    }

    void read_levels(HeaderText& header) {
        const auto skip_reals = [&](std::int64_t count, const char* expected) {
            for (; count > 0; --count) header.real(expected);
        };
        const double time = header.real("the time");
        const auto levels = 1 + int(header.integer("the finest level", 0, AmrSettings::deepest_level));
        DomainSpec spec;
        for (std::vector<double>* corner : {&spec.lo, &spec.hi})
            for (int axis = 0; axis < dimensions_; ++axis) corner->push_back(header.real("a corner of the domain"));
        // The domains tell the ratios too, and for each axis.
        if (levels > 1) header.line("the ratios");
        std::vector<Box> domains(levels);
        header.skip_to('(');
        for (Box& domain : domains) {
            const auto [points, centring] = header.box(dimensions_);
            domain = {points.lo, points.hi - centring.nodal};
        }
        std::vector<std::int64_t> steps(levels);
        for (std::int64_t& count : steps) count = header.any_integer("a level's steps");
        skip_reals(std::int64_t{levels} * dimensions_, "the cells' widths");
        read_coordinates(header.real("the coordinate system"), folder_, spec);
        skip_reals(1, "the width of the boundary");

        const Notes notes(folder_, dimensions_);
        for (int level = 0; level < levels; ++level) {
            header.any_integer("the next level's number");
            const int boxes = header.count("a number of boxes", most_stored_boxes);
            skip_reals(2 + 2 * std::int64_t{boxes} * dimensions_, "a box's extent");
            const Index repeats =
                repeats_.emplace_back(notes.get(fmt::format("ashlar.repeats.{}", level), 1, 1, 1 << 20));
            StoredLevel stored{
                geometry_of(spec, domains[level].coarsened(repeats), notes), {}, time, time, steps[level]};
            const std::string path = header.word("the path of a level");
            if (!StoredRecords::stays_inside(path)) header.refuse("the path of a level within the plotfile");
            // A plotfile of particles alone has no files for its levels.
            if (!contents().components.empty()) read_boxes(path, domains[level], stored);
            add_level(std::move(stored));
            spec.nodes.clear();  // those of finer levels follow
        }
    }

    [[nodiscard]] Geometry geometry_of(DomainSpec spec, const Box& domain, const Notes& notes) const {
        const Index periodic = notes.get("Prob.lo_bc", 0, 0, 1);
        const Index shift = notes.get("ashlar.first_index", 0, -Geometry::index_limit, Geometry::index_limit);
        spec.cells = cells_of(domain, dimensions_);
        for (int axis = 0; axis < dimensions_; ++axis) {
            const int ratio = contents().levels.empty()
                                  ? 1
                                  : spec.cells[axis] / contents().levels.front().geometry.domain().extent()[axis];
            const std::int64_t first = domain.lo[axis] + std::int64_t{shift[axis]} * ratio;
            spec.periodic.push_back(periodic[axis] != 0);
            spec.first_index.push_back(
                int(std::clamp<std::int64_t>(first, std::numeric_limits<int>::min(), std::numeric_limits<int>::max())));
        }
        try {
            return Geometry(spec);
        } catch (const Error& error) {
            fail("Header has no valid domain for level {}: {}", contents().levels.size(), error.what());
        }
    }

    void read_boxes(const std::string& path, const Box& domain, StoredLevel& level) {
        const Index repeats = repeats_.back();
        if (level.geometry.domain().extent() * repeats != domain.extent())
            fail("job_info does not fit the cells of {}", path);
        const StoredRecords& records =
            records_.emplace_back(folder_, path, domain, dimensions_, int(contents().components.size()));
        for (const auto& [cells, fab] : records.pieces()) {
            if (!centring_) centring_ = records.centring();
            if (records.centring() != *centring_) fail("{} has another centring than the levels below it", path);
            const Box box = cells.shifted(-domain.lo).coarsened(repeats);
            if (box.refined(repeats).shifted(domain.lo) != cells ||
                (repeats != 1 && records.centring() != Centring::cell()))
                fail("job_info does not fit the boxes of {}", path);
            level.boxes.push_back(box.shifted(level.geometry.domain().lo));
        }
    }

    fs::path folder_;
    int dimensions_ = 0;
    std::optional<Centring> centring_;    // once a level has had a box
    std::vector<StoredRecords> records_;  // by level
    std::vector<Index> repeats_;          // by level
    std::vector<StoredParticles> species_;
    InputFiles files_;
};

}  // namespace

std::unique_ptr<Reader> open_plotfile(const fs::path& folder) { return std::make_unique<PlotfileReader>(folder); }

}  // namespace ashlar::detail::inline io
