// Rough data that are the same under mirrors and swaps of axes must stay so, to the bit.

#include "ashlar/amr/face_vector.hpp"
#include "ashlar/amr/fluxes.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

// Twice the distance from the middle of a cubic domain, in cells.
Index from_middle(const FieldBase& field, Index point) {
    const Geometry& geometry = field.geometry();
    return (2 * point + 1 - field.centring().nodal - geometry.domain().extent()) * geometry.active();
}

// The same for all images of a point. Only axes that have one centring and one count of cells may be swapped.
Index orbit_of(const FieldBase& field, Index point) {
    const Index offset = from_middle(field, point);
    std::array sizes{std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)};
    const Index kind = 2 * field.geometry().domain().extent() + field.centring().nodal;
    for (const auto& [a, b] : {std::pair{0, 1}, {1, 2}, {0, 2}, {0, 1}})
        if (kind[a] == kind[b] && sizes[a] > sizes[b]) std::swap(sizes[a], sizes[b]);
    return {sizes[0], sizes[1], sizes[2]};
}

// With all digits in use, so that the order of a sum shows.
double rough(Index orbit, int seed) { return 100 * noise(orbit, seed) / 3; }

template <class T>
void set_symmetric(Field<T>& field) {
    set_values(field, [&](const Stored& at) { return rough(orbit_of(field, at.point), at.component); });
}

template <class T>
int asymmetric_points(const Field<T>& field) {
    int count = 0;
    for (int component = 0; component < field.components(); ++component) {
        const Gathered values(field, component);
        std::map<std::array<int, 3>, double> by_orbit;
        for (const Box& box : field.layout().boxes()) {
            for_each_point(field.centring().points(box), [&](Index point) {
                const Index orbit = orbit_of(field, point);
                const auto first = by_orbit.emplace(std::array{orbit.x, orbit.y, orbit.z}, values(point)).first;
                count += int{first->second != values(point)};
            });
        }
    }
    return count;
}

auto everywhere() {
    return tagger([](const Level& /*level*/, Index /*cell*/) { return true; });
}

Geometry cube(int dimensions, int cells) {
    return Geometry({.cells = std::vector(dimensions, cells), .periodic = std::vector(dimensions, true)});
}

template <class T>
void expect_symmetric_transfers(int dimensions, Index ratio, const FieldSpec& spec) {
    SCOPED_TRACE(testing::Message() << dimensions << "D, ratio " << to_string(ratio) << ", nodal "
                                    << to_string(spec.centring.nodal) << ", method " << int(spec.interpolation));
    Hierarchy hierarchy(runtime(), cube(dimensions, 5), {.max_level = 1, .ratio = ratio});
    AmrField<T> u(hierarchy, spec);
    hierarchy.build([&](const Level& level) { set_symmetric(u[level]); });
    hierarchy.regrid(0, everywhere());
    EXPECT_EQ(asymmetric_points(u[1]), 0) << "interpolated";

    set_symmetric(u[1]);
    hierarchy.synchronise(0);
    if (ratio == ratio.x) {
        EXPECT_EQ(asymmetric_points(u[0]), 0) << "averaged";
    }
}

TEST(Symmetry, SurvivesInterpolationAndAveraging) {
    for (const int dimensions : {1, 2, 3}) {
        for (const Index ratio : {Index(2), Index(4)}) {
            for (const Centring centring : {Centring::cell(), Centring::face(0), Centring::edge(0), Centring::node()}) {
                for (const int components : {1, 3})
                    expect_symmetric_transfers<double>(dimensions, ratio,
                                                       {.name = "u", .components = components, .centring = centring});
                expect_symmetric_transfers<float>(dimensions, ratio, {.name = "u", .centring = centring});
                expect_symmetric_transfers<int>(dimensions, ratio, {.name = "u", .centring = centring});
            }
            for (const Interpolation method : {Interpolation::quadratic, Interpolation::quartic})
                expect_symmetric_transfers<double>(dimensions, ratio, {.name = "u", .interpolation = method});
        }
    }
}

TEST(Symmetry, OfAVectorOnFacesSurvivesARegrid) {
    for (const int dimensions : {2, 3}) {
        for (const int ratio : {2, 4}) {
            Hierarchy hierarchy(runtime(), cube(dimensions, 5), {.max_level = 1, .ratio = ratio});
            const auto spec = [](int axis) { return FaceVector::component_spec({.name = "b"}, axis); };
            AmrField<double> x(hierarchy, spec(0));
            AmrField<double> y(hierarchy, spec(1));
            AmrField<double> z(hierarchy, spec(2));
            const FaceVector b(x, y, z);
            // A component points away from the middle, and depends on the distances along and across its axis.
            const auto key_of = [&](int level, int axis, Index point) {
                const Index offset = from_middle(b[axis][level], point);
                const auto [near, far] =
                    std::minmax({std::abs(offset[(axis + 1) % 3]), std::abs(offset[(axis + 2) % 3])});
                const bool is_on_mirror = offset[axis] % hierarchy[level].geometry.domain().extent().x == 0;
                return std::pair(Index(std::abs(offset[axis]), near, far), is_on_mirror       ? 0
                                                                           : offset[axis] < 0 ? -1
                                                                                              : 1);
            };
            hierarchy.build([&](const Level& level) {
                for (int axis = 0; axis < dimensions; ++axis)
                    set_values(b[axis][level], [&](const Stored& at) {
                        const auto [key, sign] = key_of(level, axis, at.point);
                        return sign * rough(key, 0);
                    });
            });
            hierarchy.regrid(0, everywhere());

            std::map<std::array<int, 3>, double> by_key;
            int asymmetric = 0;
            for (int axis = 0; axis < dimensions; ++axis) {
                const Gathered values(b[axis][1]);
                for_each_cell_of(hierarchy[1], [&](Index face) {
                    const auto [key, sign] = key_of(1, axis, face);
                    const double outward = sign * values(face);
                    const auto first = by_key.emplace(std::array{key.x, key.y, key.z}, outward).first;
                    asymmetric += int{sign * first->second != values(face)};
                });
            }
            EXPECT_EQ(asymmetric, 0) << dimensions << "D, ratio " << ratio;
        }
    }
}

struct Diffusion {
    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, View<const double> u) const {
        return (u(Index(i, j, k) - Index::unit(axis)) - u(i, j, k)) / 3;
    }
};

// The fine level is ragged, so many coarse cells are corrected through several faces.
TEST(Symmetry, SurvivesAStepWithFluxCorrection) {
    for (const int dimensions : {2, 3}) {
        for (const int ratio : {2, 4}) {
            Hierarchy hierarchy(runtime(), cube(dimensions, 9),
                                {.max_level = 1, .ratio = ratio, .tile = ratio, .buffer = 0});
            AmrField<double> u(hierarchy, {.name = "u", .ghosts = 1});
            hierarchy.build(
                [&](const Level& level) { set_symmetric(u[level]); },
                tagger([&](const Level& level, Index cell) { return noise(orbit_of(u[level], cell), 7) < 0.4; }));
            for (const Level& level : hierarchy.levels()) {
                hierarchy.begin_step(level, 0.01);
                apply_fluxes("diffuse", u, level, reads(u.old(level), Reach{1}), Diffusion{});
            }
            hierarchy.synchronise(0);
            EXPECT_LT(hierarchy[1].layout.cell_count(), hierarchy[1].geometry.domain().size());
            for (const Level& level : hierarchy.levels())
                EXPECT_EQ(asymmetric_points(u[level]), 0)
                    << dimensions << "D, ratio " << ratio << ", level " << level.number;
        }
    }
}

TEST(Symmetry, OfARegionSurvivesTheDefaultTile) {
    for (const int cells : {12, 21, 22, 33, 35, 50, 64}) {
        for (const int ratio : {2, 4}) {
            Hierarchy hierarchy(runtime(), cube(2, cells), {.max_level = 2, .ratio = ratio});
            AmrField<int> u(hierarchy, {.name = "u"});
            hierarchy.build({}, tagger([&](const Level& level, Index cell) {
                                return orbit_of(u[level], cell).largest() < cells / (2 + level);
                            }));
            EXPECT_EQ(hierarchy.level_count(), 3);
            for (const Level& level : hierarchy.levels()) {
                const Gathered region(u[level]);
                const int last = level.geometry.domain().hi.x;
                int lopsided = 0;
                for_each_cell_of(level, [&](Index cell) {
                    lopsided += int{!region.has({last - cell.x, cell.y, 0}) || !region.has({cell.y, cell.x, 0})};
                });
                EXPECT_EQ(lopsided, 0) << cells << " cells, ratio " << ratio << ", level " << level.number;
            }
        }
    }
    EXPECT_EQ(AmrSettings{}.tile_for(cube(3, 64)), 8);
    EXPECT_EQ(AmrSettings{}.tile_for(cube(2, 37)), 8) << "no useful size divides 74";
    EXPECT_EQ(AmrSettings{.tile = 16}.tile_for(cube(2, 50)), 16);
}

}  // namespace
}  // namespace ashlar::test
