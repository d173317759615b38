#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ashlar::detail::inline io {

std::uint32_t crc32_of(std::span<const std::byte> bytes);

/// What HDF5's filters `shuffle` and `deflate` make of a chunk.
std::vector<std::byte> compress_chunk(std::span<const std::byte> items, std::size_t item_bytes, int level);

}  // namespace ashlar::detail::inline io
