// Damaged and absurd files, given to the readers as Tests/Fuzz gives them.

#include "Fuzz/mutation.hpp"
#include "Fuzz/stored_files.hpp"
#include "Fuzz/targets.hpp"
#include "ashlar/io/stored_state.hpp"
#include "io/disk.hpp"

namespace ashlar::test {
namespace {

/// Each of a series of changes to the seeds must be read, or refused with a message that has `named`.
void expect_mutations_survived(const FuzzTarget& target, int trials, const std::string& named) {
    const WithoutTraps any_numbers;
    for (const std::string& seed : target.seeds) target.read(seed);
    if (runtime().ranks().size() > 1) trials /= 10;  // each waits for all ranks many times
    Dice dice(1);
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::string bytes = target.seeds[trial % target.seeds.size()];
        for (int changes = dice.roll(1, 2); changes > 0; --changes) bytes = mutated(bytes, dice);
        const std::string message = refusal([&] { target.read(bytes); });
        if (message == refusal([] {})) continue;
        EXPECT_THAT(message, mentions(named)) << trial;
        ++refused;
    }
    EXPECT_GT(refused, trials / 5);
    EXPECT_LT(refused, trials);
}

/// From what to what, in the first place that has it.
using Changes = std::vector<std::pair<std::string, std::string>>;

std::string changed(std::string text, const Changes& changes) {
    for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
    return text;
}

/// A target, to be given one of its seeds with changes.
struct Damager {
    FuzzTarget target;
    int seed;

    std::string operator()(const Changes& changes) const {
        const WithoutTraps any_numbers;
        return refusal([&] { target.read(changed(target.seeds[seed], changes)); });
    }
};

TEST(Mutations, OfInputsAreReadOrRefused) {
    expect_mutations_survived(inputs_target(runtime(), scratch_folder()), 3000, "");
}

TEST(Mutations, OfFormulasAreEvaluatedOrRefused) {
    expect_mutations_survived(formula_target(runtime(), scratch_folder()), 3000, "");
}

TEST(Mutations, OfPlotfilesAreReadOrRefused) {
    const std::string folder = scratch_folder();
    expect_mutations_survived(plotfile_target(runtime(), folder), 700, folder);
}

TEST(DamagedInputs, AreRefusedWithARatioThatWouldOverflow) {
    const Damager with_arguments{inputs_target(runtime(), scratch_folder()), 1};
    EXPECT_THAT(with_arguments({{"ratio=2", "ratio=-2147483648"}}), mentions("amr.ratio: -2147483648 is not a ratio"));
}

TEST(DamagedPlotfile, IsRefusedBeyondEachLimit) {
    const Damager plain{plotfile_target(runtime(), scratch_folder()), 3};
    EXPECT_THAT(plain({{"V1.1\n2", "V1.1\n1048577"}}), mentions("line 2 of Header", "components, from 0 to 1048576"));
    EXPECT_THAT(plain({{"(2 0\n((-2", "(67108865 0\n((-2"}}), mentions("Level_0/Cell_H", "boxes, from 0 to 67108864"));
    EXPECT_THAT(plain({{"1\nmass", "65537\nmass"}}), mentions("stars/Header", "attributes, from 0 to 65536"));
    for (const std::string& name : {std::string(1025, 'x'), std::string("a\033[2J")})
        EXPECT_THAT(plain({{"density", name}}), mentions("line 3 of Header", "text of at most 1024 bytes"));
    EXPECT_THAT(plain({{"\n1 5", "\n-1 5"}}), mentions("Header has no valid domain for level 0"));
}

TEST(DamagedPlotfile, NamesNoFileOutsideItself) {
    const Damager plain{plotfile_target(runtime(), scratch_folder()), 3};
    for (const char* path : {"../seed1/Level_0/Cell\n", "/Level_0/Cell\n"})
        EXPECT_THAT(plain({{"Level_0/Cell\n", path}}), mentions("of Header", "level within the plotfile"));
    EXPECT_THAT(plain({{": Cell_D", ": ../Level_1/Cell_D"}}), mentions("Level_0/Cell_H", "in its own folder"));
}

TEST(DamagedPlotfile, IsRefusedWithMorePointsThanCanBeCounted) {
    const Damager nodal{plotfile_target(runtime(), scratch_folder()), 6};
    // A thin domain of 2^60 cells, whose ghosts would make it 2^71.
    const std::string low = "((-536870912,-536870912,0) ";
    const std::string box = low + "(536870911,536870911,0) (0,0,0))";
    const std::string header = "HyperCLaw-V1.1 1\nu\n3 0 0 0 0 0 1 1 1 " + box + " 0 1 1 1 0 0 0 0 0 0 Level_0/Cell\n";
    const std::string numbers = "((8, (64 11 52 0 1 12 0 1023)),(8, (8 7 6 5 4 3 2 1)))";
    EXPECT_THAT(nodal({{"HyperCLaw", header},
                       {"2\n1\n2\n0\n(2 0", "2 1 1 1024 (1 0 " + box + ") 1 FabOnDisk: Cell_D_00000 0\n" + numbers}}),
                mentions("Cell_D_00000' is cut short"));
}

TEST(DamagedPlotfile, KeepsItsFieldsWhenItsParticlesAreLost) {
    const std::string path = scratch_folder() + "/plt";
    Files files = files_in(STORED_FILES "/amrex/plain");
    files.erase("stars/Level_1/DATA_00000");
    replace_files(runtime().ranks(), path, files);
    const StoredState state(path);
    EXPECT_EQ(state.read(1, 0, {{3, 4, 0}, {3, 4, 0}})({3, 4, 0}), 3 + 16 * 4 + 256);
    const auto names_the_loss = mentions(path, "stars/Level_1/DATA_00000", "No such file");
    EXPECT_THAT(refusal([&] { static_cast<void>(state.particles("stars")); }), names_the_loss);
    EXPECT_THAT(refusal([&] { state.verify(); }), names_the_loss);
}

#if ASHLAR_HAS_HDF5

TEST(Mutations, OfCheckpointsAndHdf5PlotsAreReadOrRefused) {
    const std::string folder = scratch_folder();
    expect_mutations_survived(checkpoint_target(runtime(), folder), 300, folder);
}

TEST(DamagedCheckpoint, IsRefusedThoughItsChecksumsAreSound) {
    const Damager index{checkpoint_target(runtime(), scratch_folder()), 0};
    // The old line is left as one of no known kind.
    const auto with = [&](const std::string& start, const std::string& values) {
        return index({{start + ' ', start + ' ' + values + "\nnothing "}});
    };
    const std::string blocks = "/level_1/blocks - lo_i:i,lo_j:i,lo_k:i,hi_i:i,hi_j:i,hi_k:i";
    const std::string parts = " - file:i,crc32:u,offset:l,start:l,count:l";
    for (const auto& [start, values, cause] : std::vector<std::array<std::string, 3>>{
             {"format_version i", "0", "'format_version' of '/' is 0"},
             {"format_version i", "3", "use a later release"},
             {"levels i", "32", "is 32, and must be from 1 to 31"},
             {"cell_updates l", "9223372036854775807", "'cell_updates'"},
             {"fields -", "flux flux", "'flux' twice"},
             {"value_kinds -", "int32", "no known kind"},
             {"/level_0 cells i", "0 2", "'/level_0' has no valid domain"},
             {"/level_0 steps l", "-1", "'steps' of '/level_0' is -1"},
             {"/level_0 time d", "nan", "the clock of '/level_0'"},
             {"/level_1 time d", "7", "the clock of '/level_1'"},
             {blocks, "", "no blocks"},
             {blocks, "2147483647 0 0 -2147483648 1 0", "not within its cells"},
             {blocks, "0 0 0 1 1 0 1 0 0 2 1 0", "overlap"},
             {"/field_flux nodal i", "1 0 1", "the centring (1, 0, 1)"},
             {"/field_flux ghosts_filled i", "1", "one value for each level"},
             {"/species_dust next_id l", "0", "'next_id' of '/species_dust' is 0"},
             {"/species_dust present l", "2", "the counts of '/species_dust'"},
             {"/species_dust removed l", "2", "the counts of '/species_dust'"},
             {"/frames" + parts, "0 0 0 0 0", "a part with no items"},
             {"/frames" + parts, "0 0 9223372036854775807 0 1", "than the data files hold"},
             {"id:l,x:d,y:d", "-1 nan 0", "the identifier -1"},
             {"id:l,x:d,y:d", "7 nan 0", "NaN"}})
        EXPECT_THAT(with(start, values), mentions("/chk", cause));
    EXPECT_THAT(index({{"/level_1 cells i 16 4", "/level_1 cells i 16 1024"}, {blocks, blocks + " 6 0 0 7 1023 0"}}),
                mentions("larger than a block may be"));
}

TEST(DamagedHdf5Plot, IsRefusedWithItsCause) {
    const Damager plot{checkpoint_target(runtime(), scratch_folder()), 1};
    for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
             {"num_components i 5", "num_components i 2000000000", "must be from 1 to 1048576"},
             {"num_levels i 2", "num_levels i -1", "must be from 1 to 31"},
             {"component_0 - rho", "component_0 - r\033o", "'component_0' of '/' is not a name"},
             {"dx d 0.5", "dx d 0", "'/level_0' has no valid domain"},
             {"/ashlar cells i 8 2", "/ashlar cells i 3 2", "do not fit those of '/ashlar'"},
             {"boxes - lo_i:i,lo_j:i,hi_i:i,hi_j:i 0", "boxes - lo_i:i,lo_j:i,hi_i:i,hi_j:i -9", "has (-9, 0, 0)"},
             {"species_0 count l 3", "species_0 count l -1", "the count of ashlar/species_0 is -1"},
             {"species_0 columns l", "species_0 columns l 0 0 0", "too few for species 'dust'"}})
        EXPECT_THAT(plot({{from, to}}), mentions("plt.h5", cause));
}

#endif

}  // namespace
}  // namespace ashlar::test
