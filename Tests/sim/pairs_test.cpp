// Every pair of eight features either works, or is refused with a message that names both. Docs/combinations.md has
// the same table for users.

#include "sim/pairs_program.hpp"

namespace ashlar::test::pairs {
namespace {

// In the order of Feature.
constexpr std::array feature_names{"Bodies",      "Curved", "Ratios",     "Particles",
                                   "FaceVectors", "Window", "Subcycling", "Restarts"};

// A kind of mesh, and the words by which a refusal names it. They are null where nothing is refused.
struct Mesh {
    const char* settings;
    const char* with_body = nullptr;
    const char* with_window = nullptr;
};

// The window moves along the second axis.
std::vector<Mesh> meshes_for(const Features& features) {
    if (!features.contains(Feature::curved)) return {{.settings = ""}};
    return {{.settings = "mesh.coordinates = cylindrical\n"},
            {.settings = "mesh.grading = 2 1\n", .with_body = "graded"},
            {.settings = "mesh.grading = 1 2\n", .with_body = "graded", .with_window = "graded"},
            // The cells at the origin would need a much shorter step.
            {.settings = "mesh.coordinates = spherical\nmesh.lo = 1 0\nmesh.hi = 2 1\n",
             .with_body = "spherical",
             .with_window = "a radius or an angle"}};
}

// The words for the two features that cannot go together, or none if all can.
std::vector<std::string> conflict(const Features& features, const Mesh& mesh) {
    if (features.contains(Feature::bodies)) {
        if (mesh.with_body != nullptr) return {"body", mesh.with_body};
        if (features.contains(Feature::window)) return {"body", "window"};
        if (features.contains(Feature::face_vectors)) return {"body", "FaceVector"};
    }
    if (features.contains(Feature::window) && mesh.with_window != nullptr) return {"window", mesh.with_window};
    return {};
}

// The run stops between two regrids, and when the window is partway through a cell.
void expect_same_after_restart(const Features& features, const Mesh& mesh, std::uint64_t digest) {
    const std::string settings = mesh.settings + ("restart = latest\noutput.dir = \"" + scratch_folder() + "\"\n");
    Program(features, settings + "time.max_steps = 3").run();
    Program resumed(features, settings);
    EXPECT_EQ(resumed.run(), digest);
    EXPECT_EQ(resumed.first_step(), 3);
    resumed.check();
}

void expect_works_or_is_refused(const Features& features) {
    if (features.contains(Feature::restarts) && !ASHLAR_HAS_HDF5) GTEST_SKIP() << "no checkpoints";
    for (const Mesh& mesh : meshes_for(features)) {
        SCOPED_TRACE(mesh.settings);
        if (const std::vector<std::string> words = conflict(features, mesh); !words.empty()) {
            EXPECT_THAT(refusal([&] { Program(features, mesh.settings).run(); }), mentions(words[0], words[1]));
            continue;
        }
        Program program(features, mesh.settings);
        const std::uint64_t digest = program.run();
        program.check();
        if (features.contains(Feature::restarts)) expect_same_after_restart(features, mesh, digest);
    }
}

std::vector<Features> all_pairs() {
    std::vector<Features> found;
    for (int first = 0; first < std::ssize(feature_names); ++first)
        for (int second = first + 1; second < std::ssize(feature_names); ++second)
            found.push_back({Feature(first), Feature(second)});
    return found;
}

// Every set of features that has no refused pair is part of one of these.
std::vector<Features> largest_sets() {
    return {
        {Feature::bodies, Feature::curved, Feature::ratios, Feature::particles, Feature::subcycling, Feature::restarts},
        {Feature::curved, Feature::ratios, Feature::particles, Feature::face_vectors, Feature::window,
         Feature::subcycling, Feature::restarts}};
}

std::string name_of(const testing::TestParamInfo<Features>& info) {
    std::string name;
    for (const Feature feature : info.param) name += feature_names[std::size_t(feature)];
    return name;
}

class Combination : public testing::TestWithParam<Features> {};

TEST_P(Combination, WorksOrIsRefusedByName) { expect_works_or_is_refused(GetParam()); }

TEST(Window, RefusesALaterBodyBeforeAnyStep) {
    Inputs inputs("mesh.cells = 16 16");
    Simulation sim(runtime(), inputs, {.output = {.dir = "", .quiet = true}});
    sim.allow_window({0, 1e-9, 0});  // too slow ever to shift
    sim.allow_bodies(Body::sphere(body_centre, body_radius));
    EXPECT_THAT(refusal([&] { sim.run(); }), mentions("body", "window"));
}

INSTANTIATE_TEST_SUITE_P(Pairs, Combination, testing::ValuesIn(all_pairs()), name_of);
INSTANTIATE_TEST_SUITE_P(LargestSets, Combination, testing::ValuesIn(largest_sets()), name_of);

}  // namespace
}  // namespace ashlar::test::pairs
