#include <algorithm>
#include <fstream>

#include "Fuzz/mutation.hpp"
#include "Fuzz/targets.hpp"
#include "bodies/cut_meshes.hpp"

namespace ashlar::test {
namespace {

using Facets = std::vector<std::array<Point, 3>>;

// Its corners lie on nodes of a mesh of 8 cells and its faces are planes, so its volume there is exact.
Facets octahedron(Point centre = {0.5, 0.5, 0.5}, double radius = 0.375) {
    Facets facets;
    for_each_point(Box{0, 1}, [&](Index octant) {
        const Point sign = detail::as_point(1 - 2 * octant);
        facets.push_back({centre + Point{radius * sign.x, 0, 0}, centre + Point{0, radius * sign.y, 0},
                          centre + Point{0, 0, radius * sign.z}});
        if (sign.x * sign.y * sign.z < 0) std::swap(facets.back()[0], facets.back()[1]);
    });
    return facets;
}
constexpr double octahedron_volume = 4.0 / 3 * 0.375 * 0.375 * 0.375;

std::string as_text(const Facets& facets) {
    std::ostringstream text;
    text.precision(9);
    text << std::scientific << "solid part one\n";
    for (const auto& facet : facets) {
        text << "  facet normal 0 0 0\n    outer loop\n";
        for (const Point at : facet) text << "      vertex " << at.x << ' ' << at.y << ' ' << at.z << '\n';
        text << "    endloop\n  endfacet\n";
    }
    return text.str() + "endsolid part one\n";
}

std::string as_binary(const Facets& facets, std::string header) {
    header.resize(80, ' ');
    const auto append = [&](auto value) { header.append(reinterpret_cast<const char*>(&value), sizeof value); };
    append(std::uint32_t(facets.size()));
    for (const auto& facet : facets) {
        for (const Point at : {Point{}, facet[0], facet[1], facet[2]})
            append(std::array{float(at.x), float(at.y), float(at.z)});
        append(std::uint16_t{0x7c1f});  // a colour
    }
    return header;
}

Body body_of(const std::string& bytes) {
    const std::string path = scratch_folder() + "/part.stl";
    if (runtime().ranks().is_root()) std::ofstream(path, std::ios::binary) << bytes;
    return Body::stl(runtime(), path);
}

double volume_of(const std::string& bytes) { return report_cuts(cut_by(body_of(bytes), unit_mesh(8, 3))).solid_volume; }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

TEST(Stl, IsReadAsToolsWriteIt) {
    const std::string text = as_text(octahedron());
    std::string capitals = text;
    std::ranges::transform(text, capitals.begin(), [](unsigned char c) { return char(std::toupper(c)); });
    for (const std::string& bytes :
         {text, capitals, "\xef\xbb\xbf" + replaced(text, "\n", "\r\n"), replaced(text, " ", "\t"),
          replaced(text, "normal 0 0 0", "normal -1.#IND00 nan 1.#QNAN"), replaced(text, "endsolid part one\n", ""),
          as_binary(octahedron(), "made by a CAD tool"), as_binary(octahedron(), "solid, but binary") + '\n'})
        EXPECT_NEAR(volume_of(bytes), octahedron_volume, 1e-9) << bytes.substr(0, 80);
}

TEST(Stl, TellsMirroredPartsFromCavities) {
    const auto with_part = [](Facets facets, const Facets& part, bool is_mirrored) {
        for (auto facet : part) {
            if (is_mirrored) std::swap(facet[0], facet[1]);
            facets.push_back(facet);
        }
        return volume_of(as_text(facets));
    };
    const Facets left = octahedron({0.25, 0.25, 0.5}, 0.25);
    EXPECT_NEAR(with_part(left, octahedron({0.75, 0.75, 0.5}, 0.25), true), 1.0 / 24, 1e-9);
    EXPECT_NEAR(with_part(octahedron(), left, true), with_part(octahedron(), left, false), 1e-9);
    EXPECT_LT(with_part(octahedron(), octahedron({0.5, 0.5, 0.5}, 0.15), true), octahedron_volume - 0.004);
}

TEST(Stl, IsMendedWhereThatIsUnambiguous) {
    std::vector<Facets> damaged(4, octahedron());
    std::swap(damaged[0][3][0], damaged[0][3][1]);
    for (auto& facet : damaged[1]) std::swap(facet[0], facet[1]);
    damaged[2].push_back(damaged[2][5]);
    damaged[3][2][1].x += 2e-7;
    for (const Facets& facets : damaged) EXPECT_NEAR(volume_of(as_text(facets)), octahedron_volume, 1e-6);
}

TEST(Stl, MayHaveCavitiesAndSolidsThatOverlap) {
    Facets inner = octahedron({0.5, 0.5, 0.5}, 0.125);
    EXPECT_NEAR(volume_of(as_text(octahedron()) + as_text(inner)), octahedron_volume, 1e-9);
    for (auto& facet : inner) std::swap(facet[0], facet[1]);
    EXPECT_NEAR(volume_of(as_text(octahedron()) + as_text(inner)), octahedron_volume * 26 / 27, 1e-9);
}

TEST(Stl, IsRefusedWithThePlace) {
    const auto refusal_of = [](const std::string& bytes) { return refusal([&] { body_of(bytes); }); };
    Facets open = octahedron();
    open.pop_back();
    EXPECT_THAT(refusal_of(as_text(open)), mentions("part.stl", "open", "3 edges", "(0.125, 0.5, 0.5)"));
    const std::string text = as_text(octahedron());
    EXPECT_THAT(refusal_of(as_text({})), mentions("no facets"));
    EXPECT_THAT(refusal_of(""), mentions("is empty"));
    EXPECT_THAT(refusal_of(text.substr(0, 140)), mentions("line 5"));
    EXPECT_THAT(refusal_of(replaced(text, ".", ",")), mentions("line 4", "decimal point"));
    EXPECT_THAT(refusal_of(as_binary(octahedron(), "").substr(0, 300)), mentions("8 facets", "cut short"));
    EXPECT_THAT(refusal_of(as_text({open[0], {open[0][1], open[0][0], open[0][2]}})), mentions("no volume"));
    EXPECT_THAT(refusal([] { Body::stl(runtime(), scratch_folder() + "/none.stl"); }), mentions("none.stl"));
}

TEST(Stl, SurvivesMutations) {
    const FuzzTarget target = stl_target(runtime(), "");
    const WithoutTraps any_numbers;
    Dice dice(1);
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const std::string message = refusal([&] { target.read(mutated(target.seeds[trial % 2], dice)); });
        if (message == refusal([] {})) continue;
        EXPECT_THAT(message, mentions("surface.stl"));
        ++refused;
    }
    EXPECT_GT(refused, 400);
    EXPECT_LT(refused, 2000);
}

}  // namespace
}  // namespace ashlar::test
