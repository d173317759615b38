#include "ashlar/io/hdf5/zlib_calls.hpp"

#include <zlib.h>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {

std::uint32_t crc32_of(std::span<const std::byte> bytes) {
    return std::uint32_t(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::vector<std::byte> compress_chunk(std::span<const std::byte> items, std::size_t item_bytes, int level) {
    const std::size_t count = items.size() / item_bytes;
    std::vector<Bytef> shuffled(items.size());
    for (std::size_t byte = 0; byte < item_bytes; ++byte)
        for (std::size_t item = 0; item < count; ++item)
            shuffled[byte * count + item] = Bytef(items[item * item_bytes + byte]);

    uLongf size = compressBound(shuffled.size());
    std::vector<std::byte> room(size);
    const int status = compress2(reinterpret_cast<Bytef*>(room.data()), &size, shuffled.data(), shuffled.size(), level);
    if (status != Z_OK) fail("zlib failed: {}", zError(status));
    return {room.begin(), room.begin() + std::ptrdiff_t(size)};
}

}  // namespace ashlar::detail::inline io
