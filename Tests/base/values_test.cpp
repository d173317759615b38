#include "ashlar/base/inputs.hpp"
#include "ashlar/base/math.hpp"
#include "ashlar/base/support/names.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;

template <class T>
std::vector<T> numbers_in(const std::string& value) {
    return Inputs("define.n = 4\nkey = " + value).get_list<T>("key", {}, "");
}

TEST(Arithmetic, ServesForAnyNumber) {
    EXPECT_THAT(numbers_in<double>("2*pi 1/3 -pi/2 sqrt(n)"), ElementsAre(2 * pi, 1.0 / 3, -pi / 2, 2));
    EXPECT_THAT(numbers_in<int>("2*8 2^n 1e3/8 -2^31"), ElementsAre(16, 16, 125, INT32_MIN));
    EXPECT_THAT(numbers_in<std::int64_t>("2^52+1 9007199254740993"), ElementsAre((1LL << 52) + 1, (1LL << 53) + 1));
}

TEST(Arithmetic, MayHaveSpacesWhereTheyCannotSeparateValues) {
    EXPECT_THAT(numbers_in<int>("2 * 8  1 - 3  max( 1, n )  6 /2"), ElementsAre(16, -2, 4, 3));
    EXPECT_THAT(numbers_in<int>("1 -3 +2 (1 -3)"), ElementsAre(1, -3, 2, -2));
    EXPECT_THAT(numbers_in<int>("\"2 * n 5\""), ElementsAre(8, 5));
    EXPECT_THAT(refusal([] { Inputs("key = 0.5 -0.1").get("key", 0.0, ""); }), mentions("takes 1 value but has 2"));
}

TEST(Arithmetic, IsRefusedByItsCause) {
    const auto refused = [](const char* value) { return refusal([&] { numbers_in<int>(value); }); };
    EXPECT_THAT(refused("7/2"), mentions("inputs:2: key", "is 3.5", "whole number"));
    EXPECT_THAT(refused("2^31"), mentions("does not fit in 32 bits"));
    EXPECT_THAT(refused("2^53+1"), mentions("write out its digits"));
    EXPECT_THAT(refused("1/0"), mentions("not finite"));
    EXPECT_THAT(refused("5cm"), mentions("not a number", "no units", "column 2"));
    EXPECT_THAT(refused("2*m"), mentions("column 3", "use n, pi"));
    EXPECT_THAT(refusal([] { Inputs("key = 1 - 2").get("key", 1, "", at_least(0)); }), mentions("out of range"));
}

TEST(Duration, IsSecondsOrAsBatchSystemsWriteIt) {
    const auto seconds = [](const std::string& value) { return Inputs("key = " + value).get_duration("key", 0, ""); };
    EXPECT_EQ(seconds("01:55:00"), 6900);
    EXPECT_EQ(seconds("\"100:00:09\""), 360009);
    EXPECT_EQ(seconds("2-12:00:30"), 216030);
    EXPECT_EQ(seconds("1-00"), 86400);
    EXPECT_EQ(seconds("2-12"), 216000);
    EXPECT_EQ(seconds("1-12:30"), 131400);
    for (const char* value : {"2*3600 - 300", "2*3600-300", "7200 - 300", "69000e-1"})
        EXPECT_EQ(seconds(value), 6900) << value;
    for (const char* value :
         {"55:00", "1:60:00", "1:00:00:00", "-1:00:00", "1::0", "1-12:60", "7200-300", "1-", "1:00:00 2"})
        EXPECT_THAT(refusal([&] { seconds(value); }), mentions("inputs:1: key", "hours:minutes:seconds")) << value;
}

TEST(Choice, IgnoresLetterCaseUnlessThatTellsTwoApart) {
    Inputs inputs("format = HDF5\nunit = Mm\nother = MM");
    EXPECT_EQ(inputs.choose("format", {"plotfile", "hdf5"}, ""), "hdf5");
    EXPECT_THAT(inputs.settings(), mentions("= hdf5"));
    EXPECT_EQ(inputs.choose("unit", {"mm", "Mm"}, ""), "Mm");
    EXPECT_THAT(refusal([&] { inputs.choose("other", {"mm", "Mm"}, ""); }), mentions("not a choice"));
}

TEST(AmrexKeys, AreAllAnsweredAtOnce) {
    const auto refused = [](const std::string& text) {
        return refusal([&] {
            Inputs inputs(text);
            inputs.require_list<int>("mesh.cells", {8}, "");
            inputs.get("amr.ratio", 2, "");
            inputs.finish();
        });
    };
    const std::string keys =
        "amr.ref_ratio = 2 4\nmax_step = 10\ngeometry.coord_sys = 1\namr.plot_int = -1\namr.regrid_int = 2 2 2\n"
        "amr.grid_eff = 0.7\nadv.cfl = 0.7\nmy_constants.L = 2\n";
    const auto has_all =
        mentions("inputs:1: amr.ref_ratio: a key of AMReX's; write amr.ratio.1 = 2 and amr.ratio.2 = 4",
                 "time.max_steps = 10", "mesh.coordinates = cylindrical", "output.plot_every = 0",
                 "amr.regrid_every = 2\n", "amr.grid_eff: a key of AMReX's; remove it", "time.cfl = 0.7", "define.L");
    EXPECT_THAT(refused(keys + "amr.n_cell = 64 32"), testing::AllOf(has_all, mentions("write mesh.cells = 64 32")));
    EXPECT_THAT(refused(keys + "mesh.cells = 8"), testing::AllOf(has_all, testing::Not(mentions("did you mean"))));
    EXPECT_THAT(refused("mesh.cells = 8\namr.ref_ratio = 4 4 4"), testing::EndsWith("write amr.ratio = 4"));
    const std::pair<std::string, const char*> answers[] = {
        {"max_step = -1", "remove it; time.max_steps would set a limit"},
        {"amr.checkpoint_nfiles = -1", "remove it; checkpoint.files would set a limit"},
        {"stop_time = -1", "write time.stop = 1e30"},
        {"stop_time = 2", "write time.stop = 2"},
        {"geometry.coord_sys = RZ", "= cylindrical"},
        {"geometry.dims = RZ", "= cylindrical"},
        {"geometry.coord_sys = 0", "= cartesian"},
        {"geometry.coord_sys = 7", "= cartesian, cylindrical or spherical"}};
    for (const auto& [line, answer] : answers)
        EXPECT_THAT(refused("mesh.cells = 8\n" + line), testing::EndsWith(answer));
}

TEST(Identifier, KeepsWhatTellsNamesApart) {
    const std::pair<const char*, const char*> cases[] = {{"rho_E", "rho_E"},    {"Y(H2)", "Y_H2"},
                                                         {"Y(H+)", "Y_H_plus"}, {"Y(H-)", "Y_H_minus"},
                                                         {"CH2*", "CH2_star"},  {"x-velocity", "x_velocity"},
                                                         {"=1,2", "_1_2"},      {"()", "_"}};
    for (const auto& [name, identifier] : cases) EXPECT_EQ(detail::identifier_of(name), identifier);
}

}  // namespace
}  // namespace ashlar::test
