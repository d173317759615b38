#include "ashlar/io/picture/colour_scale.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {

void validate_colour_range(const ImageOptions& options) {
    for (const std::optional<double>& end : {options.lowest, options.highest}) {
        if (end && !std::isfinite(*end)) fail("the colour range cannot end at {}; give a finite number", *end);
        if (end && options.logarithmic && *end <= 0)
            fail("a logarithmic colour range cannot end at {}; give a positive number", *end);
    }
    if (options.lowest && options.highest && *options.lowest >= *options.highest)
        fail("the colour range runs from {} to {}; put the highest value above the lowest", *options.lowest,
             *options.highest);
}

ValueRange values_shown(const Slice& slice, const ImageOptions& options, ValueRange range) {
    const Scale any{.is_logarithmic = options.logarithmic};
    for (std::size_t pixel = 0; pixel < slice.values.size(); ++pixel)
        if (slice.levels[pixel] != Slice::no_level && slice.fraction_at(pixel) != 0 &&
            any.has_place_for(slice.values[pixel]))
            range.include(slice.values[pixel]);
    return range;
}

Scale colour_scale(const ValueRange& shown, const ImageOptions& options) {
    double least = shown.least();
    double greatest = shown.greatest();
    if (options.logarithmic && greatest == 0) least = greatest = 1;  // no value has a place
    if (options.colours == ColourMap::diverging && !options.logarithmic) {
        greatest = std::max(-least, greatest);
        least = -greatest;
    }
    // An end that is given holds even when all values are beyond it.
    const double low = options.lowest.value_or(std::min(least, options.highest.value_or(least)));
    return {low, options.highest.value_or(std::max(greatest, low)), options.logarithmic};
}

}  // namespace ashlar::detail::inline io
