#pragma once

#include "ashlar/comm/communicator.hpp"
#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/io/files/record_writer.hpp"

namespace ashlar::detail::inline io {

/// One rank's share of a dataset of the data files.
struct DatasetShare {
    std::string path;
    Element element;
    std::int64_t count;
    /// Hands the sink that many items, a part to each call.
    std::function<void(const ByteSink&)> produce;
    /// Where the root is to put the parts of all ranks.
    std::vector<StoredPart>* parts;
};

/// Writes at most `files` data files into the new `folder`, durably, and completes the root's `index`. Neighbouring
/// ranks share a file, and the first of them lays it out. All give the same datasets. Collective.
void write_data_files(const Communicator& ranks, const std::filesystem::path& folder, int files,
                      const std::vector<DatasetShare>& shares, CheckpointIndex& index);

}  // namespace ashlar::detail::inline io
