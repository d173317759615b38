#pragma once

#include <array>
#include <map>
#include <span>

#include "ashlar/io/hdf5/calls.hpp"

namespace ashlar::detail::inline io {

/// A sparse file in memory, with the driver through which HDF5 uses it. HDF5 is never given a disk to write to: it
/// does not recover from a full one, and its serial build could not share a file between ranks.
class MemoryFile {
public:
    MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() = default;

    /// For `H5Fcreate` and `H5Fopen`.
    [[nodiscard]] hid_t access() const { return access_; }

    void write(std::int64_t offset, std::span<const std::byte> bytes);
    /// Zeros where nothing was written.
    void read(std::int64_t offset, std::span<std::byte> bytes) const;

    std::int64_t size = 0;
    /// While set, a dataset's values are not kept, and this is told where they would have gone.
    std::int64_t* diverted_to = nullptr;

private:
    static constexpr std::int64_t page_bytes = 4096;

    std::map<std::int64_t, std::array<std::byte, page_bytes>> pages_;
    Handle driver_;
    Handle access_;
};

}  // namespace ashlar::detail::inline io
