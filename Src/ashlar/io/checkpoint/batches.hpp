#pragma once

// Moves a field's values to and from blocks on the host, a few at a time.

#include "ashlar/io/files/record_writer.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline io {

/// Hands `sink` each component of each block of each of this rank's boxes, one call apiece.
template <FieldValue T>
void pack_blocks(const Field<T>& field, const ByteSink& sink);
/// How many values that comes to.
std::int64_t packed_values(const FieldBase& field);

/// The reverse, for `blocks` that were cut from any boxes. It asks `source(block, component)` for those that this rank
/// needs.
template <FieldValue T>
void unpack_blocks(Field<T>& field, const std::vector<Box>& blocks,
                   const std::function<std::span<const std::byte>(int, int)>& source);

}  // namespace ashlar::detail::inline io
