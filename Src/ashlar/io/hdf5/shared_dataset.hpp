#pragma once

#include "ashlar/comm/communicator.hpp"
#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/io/hdf5/builder.hpp"

namespace ashlar::detail::inline io {

/// A dataset to which each rank gives the next run of items. Compressed, it is made of chunks of one length, so the
/// start of a run that completes another rank's chunk is sent there. Call the members in order; all are collective.
class SharedDataset {
public:
    /// Gives all of this rank's bytes to the sink. It does not communicate.
    using Source = std::function<void(const ByteSink&)>;

    /// `count` is this rank's. With a `compression` above 0, `source` is called now, and otherwise by `write`.
    SharedDataset(Communicator ranks, std::string path, Element element, std::int64_t count, int compression,
                  Source source);

    /// Only the root needs a `file`.
    void reserve(Hdf5Builder* file);
    void write(RecordWriter& writer, const std::filesystem::path& file);

private:
    void compress(const std::vector<std::int64_t>& starts);

    Communicator ranks_;
    std::string path_;
    Element element_;
    Source source_;
    std::int64_t first_ = 0;
    std::int64_t total_ = 0;
    Hdf5Builder::Compression compression_{};
    std::vector<std::vector<std::byte>> chunks_;
    std::vector<std::int64_t> offsets_;  // of each chunk, or else of the whole run
};

}  // namespace ashlar::detail::inline io
