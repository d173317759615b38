#pragma once

// A network file system caches files by the page, and a node may send a whole page to the server after writing only a
// part of it. So if two nodes write into one page, each can erase the other's bytes, with no error. Locks would prevent
// that, but not every file system has them. Instead, each page gets one writer.

#include <filesystem>

#include "ashlar/comm/communicator.hpp"

namespace ashlar::detail::inline io {

/// Bytes, and where in which file they belong.
struct FileExtent {
    std::filesystem::path file;
    std::int64_t offset = 0;
    std::vector<std::byte> bytes;
};

/// The largest size of a page on any rank's machine. Collective.
std::int64_t largest_page_bytes(const Communicator& ranks);

/// Takes fragments that each lie within one page, and moves all those of a page to the rank that has its first. Returns
/// the fragments that this rank must write, in order of file and offset. Collective.
std::vector<FileExtent> unite_pages(const Communicator& ranks, std::vector<FileExtent> fragments,
                                    std::int64_t page_bytes);

}  // namespace ashlar::detail::inline io
