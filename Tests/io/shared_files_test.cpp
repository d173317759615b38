// Files that several ranks write, with each rank acting as a node of its own on NFS.

#include <unistd.h>

#include "ashlar/comm/transport/transport.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/output_folder.hpp"
#include "io/disk.hpp"
#include "io/nfs_client.hpp"
#include "io/sample_run.hpp"
#include "support/dice.hpp"

namespace ashlar::test {
namespace {

namespace fs = std::filesystem;

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSubsetOf;

const Communicator& ranks() { return runtime().ranks(); }

// Without this, the tests below would pass even if the stand-in did nothing.
TEST(NfsClient, LosesBytesWhenTwoNodesWriteOnePage) {
    const std::string path = scratch_folder() + "/file" + std::to_string(ranks().rank());
    detail::create_sized_file(path, 2);
    for (const int node : {0, 1}) {
        const NfsClient client;
        detail::OpenFile file(path);
        file.write_at(node, std::as_bytes(std::span("ab").subspan(node, 1)));
        file.close();
    }
    EXPECT_EQ(contents(path), std::string("\0b", 2));
}

// Records from one byte to several of the writer's buffers, each on any rank and in either of two files.
TEST(SharedFiles, HoldRecordsOfAnyLength) {
    const int page = int(::sysconf(_SC_PAGESIZE));
    struct Record {
        int rank;
        int file;
        std::size_t offset;
        std::size_t length;
    };
    Dice dice(3);
    std::vector<Record> records;
    std::string expected[2];
    for (int number = 0; number < 400; ++number) {
        const int file = dice.roll(0, 1);
        std::string& text = expected[file];
        const int to_boundary = page - int(text.size()) % page;
        const int lengths[] = {dice.roll(1, 20), dice.roll(1, 3 * page), to_boundary, page};
        const std::size_t length = number == 200 ? (9 << 20) + 1 : lengths[dice.roll(0, 3)];
        records.push_back({dice.roll(0, ranks().size() - 1), file, text.size(), length});
        for (std::size_t n = 0; n < length; ++n) text += char(1 + text.size() % 127);
    }

    const std::string folder = scratch_folder();
    const std::string paths[] = {folder + "/a", folder + "/b"};
    for (const int file : {0, 1})
        if (ranks().is_root()) detail::create_sized_file(paths[file], std::ssize(expected[file]));
    ranks().barrier();
    const NfsClient client;
    detail::RecordWriter writer(ranks(), {});
    for (const Record& record : records) {
        if (record.rank != ranks().rank()) continue;
        writer.start(paths[record.file], std::int64_t(record.offset));
        writer.append<char>(std::span(expected[record.file]).subspan(record.offset, record.length));
    }
    writer.close();
    ranks().together([&] { writer.finish(); });
    for (const int file : {0, 1}) EXPECT_TRUE(contents(paths[file]) == expected[file]) << paths[file];
}

void write_every_kind(const std::string& folder, const SampleRun& run) {
    write_plot(folder + "/plt", run.snapshot());
    PendingPlot(folder + "/single", run.snapshot(), {.single_precision = true}).finish();
    if (!ASHLAR_HAS_HDF5) return;
    write_plot(folder + "/plt.h5", run.snapshot(), {PlotFormat::hdf5});
    write_plot(folder + "/compressed.h5", run.snapshot(), {PlotFormat::hdf5, false, 1});
    write_checkpoint(folder + "/chk", run.hierarchy, {.files = 2});
}

TEST(SharedFiles, HaveTheSameBytesOnNfsAsOnALocalDisk) {
    SampleRun run(SampleRun::usual_hierarchy(runtime(), 4));
    run.make();
    run.create_particles();
    const std::string local = scratch_folder();
    const std::string remote = scratch_folder();
    write_every_kind(local, run);
    const NfsClient client;
    write_every_kind(remote, run);

    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(local)) {
        if (entry.is_directory()) continue;
        const fs::path name = entry.path().lexically_relative(local);
        EXPECT_TRUE(contents(remote / name) == contents(entry.path())) << name;
    }
    EXPECT_THAT(client.grown_names, IsSubsetOf({"Header", "Cell_H", "job_info"}));  // which only the root writes
}

TEST(SharedFiles, LeaveACheckpointFileOfOneRankToThatRank) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "checkpoints need HDF5";
    SampleRun run(SampleRun::usual_hierarchy(runtime(), 4));
    run.make();
    NfsClient client;
    write_checkpoint(scratch_folder() + "/chk", run.hierarchy);
    client.written_names.erase("index.h5");
    EXPECT_THAT(client.written_names, ElementsAre(testing::EndsWith('0' + std::to_string(ranks().rank()) + ".h5")));
}

// Giving a file its size takes no space, so a full disk shows only when the writer's thread comes to it.
TEST(SharedFiles, FailOnAllRanksWhenOneFindsTheDiskFull) {
    if (!ASHLAR_HAS_HDF5) GTEST_SKIP() << "a plotfile would fail earlier, at its header";
    SampleRun run(SampleRun::usual_hierarchy(runtime()));
    run.make();
    const std::string folder = scratch_folder();
    NfsClient client;
    client.is_full = ranks().rank() == ranks().size() - 1;
    EXPECT_THAT(refusal([&] { write_checkpoint(folder + "/chk", run.hierarchy); }), mentions("data_", "No space left"));
    client.is_full = ranks().is_root();
    EXPECT_THAT(refusal([&] { write_plot(folder + "/plt.h5", run.snapshot(), {PlotFormat::hdf5}); }),
                mentions("plt.h5", "No space left"));
    EXPECT_THAT(names_in(folder), IsEmpty());
}

// The ranks of the test, as if each pair of them had a node to itself.
class TwoRanksANode final : public detail::Transport {
public:
    [[nodiscard]] detail::RankInfo rank_info() const override {
        return {ranks().rank(), ranks().size(), ranks().rank() % 2, 2};
    }
    void sum(std::span<std::int64_t> values) override { ranks().sum(values); }
    std::int64_t max(std::int64_t value) override { return ranks().max(value); }
    std::int64_t sum_before(std::int64_t value) override { return ranks().sum_before(value); }
    std::string broadcast(std::string text, int from) override { return ranks().broadcast(std::move(text), from); }
};

void open_folder_on_nodes(const std::string& path) {
    const OutputFolder folder(Communicator(std::make_unique<TwoRanksANode>()), path);
}

TEST(OutputFolder, IsProbedOnceANode) {
    const NfsClient client;
    open_folder_on_nodes(scratch_folder());
    EXPECT_EQ(client.written_names.contains("probe"), ranks().rank() % 2 == 0);
    EXPECT_THAT(client.grown_names, IsEmpty());
}

TEST(OutputFolder, IsRefusedOnAllRanksWhenItLosesWhatANodeWrites) {
    const std::string path = scratch_folder();
    const int last_node = (ranks().size() - 1) / 2;
    NfsClient client;
    client.drops_writes = ranks().rank() / 2 == last_node;
    EXPECT_THAT(refusal([&] { open_folder_on_nodes(path); }),
                mentions(path, "lost what node " + std::to_string(last_node), "choose"));
    EXPECT_THAT(names_in(path), IsEmpty());
}

}  // namespace
}  // namespace ashlar::test
