#include "ashlar/io/picture/picture_keys.hpp"

#include "ashlar/base/error.hpp"
#include "ashlar/io/picture/colour_scale.hpp"

namespace ashlar::detail::inline io {

bool read_either(Inputs& inputs, const std::string& key, const std::string& no, const std::string& yes, bool fallback,
                 const char* meaning) {
    return inputs.choose(key, {fallback ? yes : no, fallback ? no : yes}, meaning) == yes;
}

void read_colouring(Inputs& inputs, const std::string& prefix, const std::string& suffix, ImageOptions& options) {
    const std::string range_key = prefix + "range" + suffix;
    // Without its default, a key can be set to `none`.
    const bool has_default = options.lowest && options.highest && !inputs.is_set(range_key);
    const auto range = inputs.get_list<double>(
        range_key, has_default ? std::vector{*options.lowest, *options.highest} : std::vector<double>{},
        "ends of the colour bar, if not those of the data", {2, 2});
    if (!range.empty() && range[0] >= range[1]) inputs.refuse(range_key, "give the lower end first, then a higher one");
    if (!range.empty() || inputs.is_set(range_key)) {
        options.lowest = range.empty() ? std::nullopt : std::optional(range[0]);
        options.highest = range.empty() ? std::nullopt : std::optional(range[1]);
    }
    options.logarithmic = read_either(inputs, prefix + "scale" + suffix, "linear", "log", options.logarithmic,
                                      "of the values in pictures");
    options.colours = read_either(inputs, prefix + "colours" + suffix, "viridis", "diverging",
                                  options.colours == ColourMap::diverging, "the colour map")
                          ? ColourMap::diverging
                          : ColourMap::viridis;
    try {
        validate_colour_range(options);
    } catch (const Error& error) {
        inputs.refuse(range_key, error.what());
    }
}

bool has_colouring(const Inputs& inputs, const std::string& prefix, const std::string& suffix) {
    return inputs.is_set(prefix + "range" + suffix) || inputs.is_set(prefix + "scale" + suffix) ||
           inputs.is_set(prefix + "colours" + suffix);
}

void read_framing(Inputs& inputs, const std::string& prefix, ImageOptions& options) {
    options.window = inputs.get_list(prefix + "window", options.window,
                                     "a zoom: the low and then the high corner of what is shown", {2, 4});
    options.light_background =
        read_either(inputs, prefix + "background", "dark", "light", options.light_background, "of pictures");
    options.pixels =
        inputs.get(prefix + "pixels", options.pixels, "along the longer side of a picture, without its margins",
                   between(Slice::fewest_pixels, Slice::most_pixels));
}

}  // namespace ashlar::detail::inline io
