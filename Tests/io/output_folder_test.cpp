#include "ashlar/io/output_folder.hpp"

#include "io/disk.hpp"

namespace ashlar::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

OutputFolder open_folder(const std::string& path) { return {runtime().ranks(), path}; }

TEST(OutputFolder, IsCreatedWithItsParentsAndLeftEmpty) {
    const std::string path = scratch_folder() + "/my runs/first";
    const OutputFolder folder = open_folder(path);
    EXPECT_EQ(folder.path(), path);
    EXPECT_EQ(folder.earlier_output(), "");
    EXPECT_THAT(names_in(path), IsEmpty());
}

TEST(OutputFolder, NamesFilesAfterTheStep) {
    const std::string path = scratch_folder();
    const OutputFolder folder = open_folder(path + "/");
    EXPECT_EQ(folder.plot_path(40), path + "/plt000040");
    EXPECT_EQ(folder.plot_path(12345678901), path + "/plt12345678901");
    EXPECT_EQ(folder.image_path(40), path + "/slice000040.png");
}

TEST(OutputFolder, WritesTextWholeOrNotAtAll) {
    const OutputFolder folder = open_folder(scratch_folder());
    folder.write_settings("a = 1\n");
    folder.write_profile("");
    folder.write_summary("first");
    folder.write_summary("second");
    EXPECT_THAT(refusal_when_full(0, 4, [&] { folder.write_summary("too long"); }),
                mentions("summary.json", "File too large"));
    EXPECT_EQ(contents(folder.path() + "/settings.inputs"), "a = 1\n");
    EXPECT_EQ(contents(folder.path() + "/summary.json"), "second");
    EXPECT_THAT(names_in(folder.path()), ElementsAre("profile.txt", "settings.inputs", "summary.json"));
}

TEST(OutputFolder, MovesEarlierOutputAsideAndNothingElse) {
    const std::string path = scratch_folder();
    open_folder(path + "/plt000040").write_summary("within a plot");
    for (const char* name : {"slice1234567.png", "summary.json", "settings.inputs", "profile.txt", "earlier-2", "notes",
                             "plt", "plt40", "plt000040.tar", "slice.png", "slice_best.png"})
        put_file(path + "/" + name, name);

    const OutputFolder second = open_folder(path);
    EXPECT_EQ(second.earlier_output(), path + "/earlier-1");
    EXPECT_THAT(names_in(path + "/earlier-1"),
                ElementsAre("plt000040", "profile.txt", "settings.inputs", "slice1234567.png", "summary.json"));
    EXPECT_EQ(contents(path + "/earlier-1/plt000040/summary.json"), "within a plot");
    EXPECT_THAT(names_in(path), ElementsAre("earlier-1", "earlier-2", "notes", "plt", "plt000040.tar", "plt40",
                                            "slice.png", "slice_best.png"));

    second.write_summary("second");
    EXPECT_EQ(open_folder(path).earlier_output(), path + "/earlier-3");
    EXPECT_EQ(contents(path + "/earlier-3/summary.json"), "second");
    EXPECT_EQ(open_folder(path).earlier_output(), "");
}

TEST(OutputFolder, KeepsTheHistoryBesideTheCheckpointThatIsContinued) {
    const std::string path = scratch_folder();
    for (const char* name : {"chk000002", "chk000004", "best", "history.csv", "summary.json"})
        put_file(path + "/" + name, name);
    const OutputFolder back(runtime().ranks(), path, path + "/chk000002");
    EXPECT_THAT(names_in(path), ElementsAre("best", "chk000002", "earlier-1", "history.csv"));
    EXPECT_THAT(names_in(back.earlier_output()), ElementsAre("chk000004", "history.csv", "summary.json"));
    const OutputFolder renamed(runtime().ranks(), path, path + "/best");
    EXPECT_THAT(names_in(path), ElementsAre("best", "earlier-1", "earlier-2", "history.csv"));
    EXPECT_EQ(contents(renamed.earlier_output() + "/history.csv"), "history.csv");
}

TEST(OutputFolder, KeepsTheLatestCheckpointsThatExist) {
    const std::string path = scratch_folder();
    for (const char* name : {"chk000001", "chk000002", "plt000001"}) put_file(path + "/" + name, name);
    const OutputFolder folder(runtime().ranks(), path, path + "/chk000002");
    put_file(folder.checkpoint_path(3), "");
    EXPECT_EQ(folder.checkpoint_path(4), path + "/chk000004");  // and is never written
    folder.keep_latest_checkpoints(2);
    EXPECT_THAT(names_in(path), ElementsAre("chk000002", "chk000003", "plt000001"));
}

TEST(OutputFolder, RefusesAPathThatCannotBeAFolder) {
    const std::string file = scratch_folder() + "/file";
    put_file(file, "mine");
    EXPECT_THAT(refusal([&] { open_folder(file + "/run"); }), mentions(file + "/run", "Not a directory", "choose"));
    EXPECT_THAT(refusal([&] { open_folder(file); }), mentions(file, "Not a directory", "choose"));
    EXPECT_THAT(refusal([&] { open_folder(""); }), mentions("empty name"));
    EXPECT_EQ(contents(file), "mine");
}

TEST(OutputFolder, IsRefusedOnAllRanksWhenOneCannotWrite) {
    const std::string path = scratch_folder();
    put_file(path + "/summary.json", "earlier");
    EXPECT_THAT(refusal_when_full(0, 0, [&] { open_folder(path); }), mentions(path, "File too large", "every rank"));
    EXPECT_THAT(names_in(path), ElementsAre("summary.json"));
}

}  // namespace
}  // namespace ashlar::test
