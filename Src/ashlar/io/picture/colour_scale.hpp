#pragma once

// Which values the colours of a picture span.

#include "ashlar/io/picture/scale.hpp"
#include "ashlar/io/picture/slice.hpp"
#include "ashlar/io/picture/value_range.hpp"

namespace ashlar::detail::inline io {

/// Throws unless the ends that are given can be those of the scale.
void validate_colour_range(const ImageOptions& options);

/// `range`, widened by those values of the slice that the scale has a place for.
ValueRange values_shown(const Slice& slice, const ImageOptions& options, ValueRange range = {});

/// The ends that the options give, or else those of the values.
Scale colour_scale(const ValueRange& shown, const ImageOptions& options);

}  // namespace ashlar::detail::inline io
