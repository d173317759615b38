#pragma once

#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/io/files/files.hpp"

namespace ashlar::detail::inline io {

/// Reads the parts of a checkpoint, and never returns one that fails its checksum.
class DataFiles {
public:
    /// `index` must outlive it.
    DataFiles(std::filesystem::path folder, const CheckpointIndex& index) : folder_(std::move(folder)), index_(index) {}

    /// Throws unless every file has its size, and room for the parts that are claimed in it.
    void require_sizes();
    /// Tests one of `shares` equal shares of all bytes.
    void verify(int share, int shares);
    /// Tests the parts that hold neither a field nor a present particle.
    void verify_the_rest();

    /// `path` says in an error what it holds. The result lasts until the next call.
    std::span<const std::byte> read(const StoredPart& part, std::int64_t item_bytes, const std::string& path);

private:
    std::filesystem::path folder_;
    const CheckpointIndex& index_;
    InputFiles files_;
    const StoredPart* latest_ = nullptr;
    std::vector<std::byte> bytes_;
};

}  // namespace ashlar::detail::inline io
