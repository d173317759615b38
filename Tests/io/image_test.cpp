#include "ashlar/io/image.hpp"

#include <algorithm>
#include <cmath>

#include <png.h>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/picture/palette.hpp"
#include "ashlar/particles/species.hpp"
#include "io/disk.hpp"
#include "io/sample_mesh.hpp"

namespace ashlar::test {
namespace {

using detail::Colour;
using detail::Palette;

Palette palette() { return Palette(ImageOptions{}); }

/// The part of a picture that is within its first frame. Rows count upwards.
class Plot {
public:
    explicit Plot(const std::string& bytes) {
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) throw Error("not a PNG");
        image.format = PNG_FORMAT_RGB;
        stride_ = int(image.width);
        pixels_.resize(std::size_t(image.width) * image.height);
        if (png_image_finish_read(&image, nullptr, pixels_.data(), 0, nullptr) == 0) throw Error("a broken PNG");

        corner_ = int(std::search_n(pixels_.begin(), pixels_.end(), 32, Palette::frame) - pixels_.begin());
        while (pixels_.at(corner_ + width_ + 2) == Palette::frame) ++width_;
        while (pixels_.at(corner_ + (height_ + 2) * stride_) == Palette::frame) ++height_;
    }

    [[nodiscard]] std::pair<int, int> whole_size() const { return {stride_, int(pixels_.size()) / stride_}; }
    [[nodiscard]] Colour background() const { return pixels_.front(); }
    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] Colour at(int column, int row) const {
        return pixels_.at(corner_ + (height_ - row) * stride_ + 1 + column);
    }

private:
    std::vector<Colour> pixels_;
    int stride_ = 0;
    int corner_ = 0;
    int width_ = 0;
    int height_ = 0;
};

std::string picture_of(const Snapshot& snapshot, const ImageOptions& options = {.pixels = 256}) {
    const std::string folder = scratch_folder();
    write_image(folder + "/slice.png", snapshot, options);
    EXPECT_THAT(names_in(folder), testing::ElementsAre("slice.png"));
    return contents(folder + "/slice.png");
}

template <class Rule>
Plot plot_of(const DomainSpec& domain, const Rule& value, const ImageOptions& options = {.pixels = 256}) {
    Field<double> field(Layout(runtime(), Geometry(domain)), {.name = "u"});
    set_from_position(field, [&](Point at, int) { return value(at); });
    return Plot(picture_of({.levels = {{{&field}}}}, options));
}

// Cells of level 0 have unit width, and positions start at 0 whatever the indices.
Geometry pictured_geometry(int dimensions) {
    DomainSpec spec{.cells = {16, 12, 8}, .hi = {16, 12, 8}, .first_index = {-5, 3, -9}};
    spec.cells.resize(dimensions);
    spec.hi.resize(dimensions);
    spec.first_index.resize(dimensions);
    return Geometry(spec);
}

struct FinestCell {
    int level;
    Point centre;
};

FinestCell finest_cell(const Snapshot& snapshot, Point at) {
    for (int level = int(snapshot.levels.size()) - 1;; --level) {
        const Layout& layout = std::get<const Field<double>*>(snapshot.levels.at(level).fields[0])->layout();
        const Geometry& geometry = layout.geometry();
        const Point width = geometry.spacing();
        const Index cell = geometry.domain().lo + Index(int(at.x / width.x), int(at.y / width.y), int(at.z / width.z));
        if (std::ranges::any_of(layout.boxes(), [&](const Box& box) { return box.contains(cell); }))
            return {level, geometry.position(cell.x, cell.y, cell.z)};
    }
}

// Compares every pixel with the cell found there by search. `place` gives the position of a column and row.
template <class Place>
void expect_ramp(const Snapshot& snapshot, const Plot& plot, double offset, double highest, const Place& place) {
    int wrong = 0;
    int outlined = 0;
    for_each_point(detail::rectangle(1, 1, plot.width() - 2, plot.height() - 2), [&](Index pixel) {
        const auto cell = [&](int right, int up) {
            return finest_cell(snapshot, place(pixel.x + right + 0.5, pixel.y + up + 0.5));
        };
        const FinestCell here = cell(0, 0);
        const auto [coarsest, finest] =
            std::minmax({cell(-1, 0).level, cell(1, 0).level, cell(0, -1).level, cell(0, 1).level});
        if (coarsest < here.level) {
            ++outlined;
            wrong += plot.at(pixel.x, pixel.y) != palette().of_level(here.level);
        } else if (finest == here.level) {
            wrong += plot.at(pixel.x, pixel.y) != palette().of_fraction((ramp(here.centre) + offset) / highest);
        }
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_GT(outlined, 0);
}

TEST(Picture, ShowsTheFinestValuesAndOutlinesRegions) {
    const SampleMesh mesh(runtime(), pictured_geometry(2), {{2, 1, 1}, 4});
    const Plot plot(picture_of(mesh.snapshot(), {.lowest = 0, .highest = 256, .pixels = 256}));
    EXPECT_EQ(plot.width(), 256);
    EXPECT_EQ(plot.height(), 192);
    expect_ramp(mesh.snapshot(), plot, 0, 256, [](double x, double y) { return Point{x / 16, y / 16, 0.5}; });
}

TEST(Picture, SlicesAlongEachAxis) {
    const SampleMesh mesh(runtime(), pictured_geometry(3));
    const Snapshot snapshot = mesh.snapshot();
    const auto slice = [&](int axis, std::optional<double> position, int pixels) {
        return Plot(picture_of(snapshot, {"corner", axis, position, 0, 1024, pixels}));
    };
    expect_ramp(snapshot, slice(0, 4.3, 96), 1, 1024, [](double y, double z) { return Point{4.3, y / 8, z / 8}; });
    expect_ramp(snapshot, slice(1, 7.1, 128), 1, 1024, [](double x, double z) { return Point{x / 8, 7.1, z / 8}; });
    expect_ramp(snapshot, slice(2, {}, 128), 1, 1024, [](double x, double y) { return Point{x / 8, y / 8, 4}; });
    EXPECT_EQ(slice(2, 8, 128).at(0, 0), palette().of_fraction((ramp({0.5, 0.5, 7.5}) + 1) / 1024));
}

TEST(Picture, HasTheSameBytesForAnyBoxesAndOwners) {
    for (const int dimensions : {1, 2, 3}) {
        const auto bytes = [&](int max_box) {
            return picture_of(SampleMesh(runtime(), pictured_geometry(dimensions), {2, 2}, max_box).snapshot(),
                              {.component = "flux_1", .pixels = 100});
        };
        EXPECT_TRUE(bytes(1024) == bytes(3)) << dimensions << "D";
    }
}

TEST(Picture, SpansTheValuesUnlessToldOtherwise) {
    const auto ends = [](std::optional<double> lowest, std::optional<double> highest) {
        const Plot plot = plot_of({.cells = {2, 2}}, [](Point at) { return at.x < 0.5 ? -3 : -1; },
                                  {.lowest = lowest, .highest = highest, .pixels = 64});
        return std::pair(plot.at(0, 0), plot.at(63, 0));
    };
    const auto colours = [](double left, double right) {
        return std::pair(palette().of_fraction(left), palette().of_fraction(right));
    };
    EXPECT_EQ(ends({}, {}), colours(0, 1));
    EXPECT_EQ(ends(-5, {}), colours(0.5, 1));
    EXPECT_EQ(ends({}, 1), colours(0, 0.5));
    EXPECT_EQ(ends(-2, 0), colours(0, 0.5));
    EXPECT_EQ(ends(7, {}), colours(0, 0));
    EXPECT_EQ(ends({}, -7), colours(1, 1));
}

TEST(Picture, HandlesConstantAndNonFiniteValues) {
    const DomainSpec square{.cells = {4, 4}};
    EXPECT_EQ(plot_of(square, [](Point) { return 0; }).at(9, 9), palette().of_fraction(0.5));
    EXPECT_EQ(plot_of(square, [](Point) { return NAN; }).at(9, 9), Palette::off_scale);
    const Plot plot = plot_of(square, [](Point at) { return at.x < 0.25 ? NAN : at.x > 0.75 ? INFINITY : at.y; });
    EXPECT_EQ(plot.at(0, 0), Palette::off_scale);
    EXPECT_EQ(plot.at(255, 0), Palette::off_scale);
    EXPECT_EQ(plot.at(128, 255), palette().of_fraction(1));
}

TEST(Picture, HasOneEvenSizeWhateverTheValuesTimeAndLevels) {
    for (const int dimensions : {1, 2, 3}) {
        const SampleMesh mesh(runtime(), pictured_geometry(dimensions));
        const auto size = Plot(picture_of(mesh.snapshot(), {.pixels = 101})).whole_size();
        EXPECT_EQ(std::pair(size.first % 2, size.second % 2), std::pair(0, 0));
        Field<double> field(Layout(runtime(), pictured_geometry(dimensions)), {.name = "phi"});
        for (const auto& values : {std::pair(0.0, 0.0), {-1.234567e-105, 1e-107}, {1, 1e-13}, {NAN, 0}}) {
            set_from_position(field, [&](Point at, int) { return values.first + values.second * at.x; });
            const Snapshot late{.levels = {{{&field}, 1234567}}, .time = 1.234567e-11};
            EXPECT_EQ(Plot(picture_of(late, {.pixels = 101})).whole_size(), size)
                << dimensions << "D, " << values.first;
        }
    }
}

TEST(Picture, SpreadsDecadesEvenlyOnALogarithmicScale) {
    const auto value = [](Point at) { return at.x > 4 ? 0 : std::pow(100, std::floor(at.x) - 1); };
    const Plot plot = plot_of({.cells = {5, 1}, .hi = {5, 5}}, value, {.pixels = 100, .logarithmic = true});
    for (int cell = 0; cell < 4; ++cell) EXPECT_EQ(plot.at(20 * cell + 10, 9), palette().of_fraction(cell / 3.0));
    EXPECT_EQ(plot.at(90, 9), Palette::off_scale);
}

TEST(Picture, DivergesAroundZeroOnALightBackground) {
    const Plot plot = plot_of({.cells = {4, 4}, .hi = {4, 4}}, [](Point at) { return std::floor(at.x) - 1; },
                              {.pixels = 64, .colours = ColourMap::diverging, .light_background = true});
    EXPECT_EQ(plot.background(), Colour::hex(0xffffff));
    EXPECT_EQ(plot.at(8, 9), Colour::hex(0x8db0fe));  // half way to blue
    EXPECT_EQ(plot.at(24, 9), Colour::hex(0xdddddd));
    EXPECT_EQ(plot.at(56, 9), Colour::hex(0xb40426));
}

TEST(Picture, ZoomsIntoAWindow) {
    const SampleMesh mesh(runtime(), pictured_geometry(2));
    const Plot plot(
        picture_of(mesh.snapshot(), {.lowest = 0, .highest = 256, .pixels = 256, .window = {3, -1, 11, 6}}));
    EXPECT_EQ(std::pair(plot.width(), plot.height()), std::pair(256, 192));
    expect_ramp(mesh.snapshot(), plot, 0, 256, [](double x, double y) { return Point{3 + x / 32, y / 32, 0.5}; });
}

TEST(Picture, KeepsTheAspectRatioWithinReason) {
    const Plot tall = plot_of({.cells = {8, 8}, .hi = {1, 4}}, ramp);
    EXPECT_EQ(std::pair(tall.width(), tall.height()), std::pair(64, 256));
    const Plot thread = plot_of({.cells = {8, 8}, .hi = {1e6, 1}}, ramp, {.pixels = 512});
    EXPECT_EQ(std::pair(thread.width(), thread.height()), std::pair(512, 64));
}

TEST(Picture, DrawsALineInTheColoursOfItsLevels) {
    const Plot plot(picture_of(SampleMesh(runtime(), pictured_geometry(1)).snapshot()));
    const auto height_of = [&](int level, int column) {
        for (int row = 0; row < plot.height(); ++row)
            if (plot.at(column, row) == palette().of_level(level)) return double(row) / plot.height();
        return -1.0;
    };
    // The curve climbs evenly, with a little room above and below.
    EXPECT_NEAR(height_of(0, 8), 0.08, 0.02);
    EXPECT_NEAR(height_of(2, 126), 0.49, 0.02);
    EXPECT_NEAR(height_of(1, 164), 0.63, 0.02);
    EXPECT_NEAR(height_of(0, 248), 0.92, 0.02);
    EXPECT_EQ(height_of(0, 126), -1);
}

TEST(Picture, RefusesBadOptionsAndPaths) {
    const SampleMesh mesh(runtime(), pictured_geometry(3));
    const std::string folder = scratch_folder();
    const auto refused = [&](const ImageOptions& options, const std::string& name = "slice.png") {
        return refusal([&] { write_image(folder + "/" + name, mesh.snapshot(), options); });
    };
    EXPECT_THAT(refused({.component = "rho"}), mentions("'rho'", "phi, flux_0, flux_1, corner, level"));
    EXPECT_THAT(refused({.axis = 3}), mentions("axis 3"));
    EXPECT_THAT(refused({.position = 8.5}), mentions("z = 8.5", "0 to 8"));
    EXPECT_THAT(refused({.position = NAN}), mentions("misses the domain"));
    EXPECT_THAT(refused({.lowest = 1, .highest = 1}), mentions("colour range"));
    EXPECT_THAT(refused({.highest = INFINITY}), mentions("finite"));
    EXPECT_THAT(refused({.pixels = 0}), mentions("0 pixels"));
    EXPECT_THAT(refused({.lowest = 0, .logarithmic = true}), mentions("logarithmic", "positive"));
    EXPECT_THAT(refused({.window = {0, 1}}), mentions("has 2 numbers; give 4"));
    EXPECT_THAT(refused({.window = {0, 13, 4, 14}}), mentions("y = 13 to 14", "0 to 12"));

    put_file(folder + "/mine", "mine");
    EXPECT_THAT(refused({}, "mine"), mentions("already exists"));
    EXPECT_THAT(refused({.pixels = 64}, "mine/slice.png"), mentions("mine/slice.png", "Not a directory"));
    EXPECT_THAT(names_in(folder), testing::ElementsAre("mine"));
    EXPECT_EQ(contents(folder + "/mine"), "mine");
}

TEST(Picture, ShowsTheParticlesNearTheSlice) {
    Hierarchy hierarchy(runtime(), Geometry({.cells = {16, 16, 16}}));
    const AmrField<double> field(hierarchy, {.name = "u"});
    Species dust(hierarchy, {.name = "dust"});
    hierarchy.build({});
    ParticleTable table = dust.make_table();
    if (runtime().ranks().is_root())
        for (const Point position : {Point{0.25, 0.75, 0.52}, {0.9, 0.1, 0.48}, {0.5, 0.5, 0.54}}) table.add(position);
    dust.create(table);
    const Plot plot(picture_of({.levels = {{{&field[0]}}}, .species = {&dust}}));
    int dotted = 0;
    for_each_point(detail::rectangle(0, 0, 256, 256),
                   [&](Index pixel) { dotted += int{plot.at(pixel.x, pixel.y) == Palette::of_species(0)}; });
    EXPECT_EQ(dotted, 2 * 4);
    EXPECT_EQ(plot.at(64, 192), Palette::of_species(0));
    EXPECT_EQ(plot.at(230, 25), Palette::of_species(0));
}

}  // namespace
}  // namespace ashlar::test
