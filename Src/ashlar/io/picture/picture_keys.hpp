#pragma once

// The keys for the look of pictures, which a run and the `ashlar` command share but for a prefix.

#include "ashlar/base/inputs.hpp"
#include "ashlar/io/image.hpp"

namespace ashlar::detail::inline io {

/// `<prefix>range<suffix>`, and likewise `scale` and `colours`. What `options` holds is the default.
void read_colouring(Inputs& inputs, const std::string& prefix, const std::string& suffix, ImageOptions& options);
/// Whether any of those is set.
bool has_colouring(const Inputs& inputs, const std::string& prefix, const std::string& suffix);

/// `<prefix>window`, and likewise `background` and `pixels`.
void read_framing(Inputs& inputs, const std::string& prefix, ImageOptions& options);

/// Whether a key with two choices is `yes`.
bool read_either(Inputs& inputs, const std::string& key, const std::string& no, const std::string& yes, bool fallback,
                 const char* meaning);

}  // namespace ashlar::detail::inline io
