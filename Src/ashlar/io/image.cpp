#include "ashlar/io/image.hpp"

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"
#include "ashlar/io/picture/colour_scale.hpp"
#include "ashlar/io/picture/figure.hpp"
#include "ashlar/io/picture/png_encoding.hpp"
#include "ashlar/io/picture/slice_particles.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar {
namespace {

void draw(const std::string& path, const detail::Slice& slice, const ImageOptions& options, double time,
          std::int64_t step) {
    detail::require_not_taken(path);
    detail::write_whole_file(path, encode_png(draw_figure(slice, colour_scale(values_shown(slice, options), options),
                                                          detail::Palette(options), time, step)));
}

template <class Work>
void naming_the_picture(const std::string& path, const ImageOptions& options, const Work& work) {
    require_png();
    try {
        if (path.empty()) detail::fail("its name is empty");
        detail::validate_colour_range(options);
        work();
    } catch (const Error& error) {
        detail::fail("the picture '{}' was not written: {}", path, error.what());
    }
}

}  // namespace

void require_png() {
#if !ASHLAR_HAS_PNG
    detail::fail(
        "this build cannot write pictures, because it has no libpng; install it (libpng-dev on Debian and Ubuntu) and "
        "configure with -DASHLAR_PNG=ON, or ask for no pictures");
#endif
}

void require_picturable(const Geometry& geometry, const ImageOptions& options) {
    detail::validate_colour_range(options);
    static_cast<void>(detail::empty_slice(geometry, options));
}

void write_image(const std::string& path, const Snapshot& snapshot, const ImageOptions& options) {
    naming_the_picture(path, options, [&] {
        detail::validate(snapshot);
        detail::Slice slice = detail::take_slice(snapshot, options);
        for (const Species* species : snapshot.species) add_dots(slice, *species);
        detail::on_root(detail::ranks_of(snapshot),
                        [&] { draw(path, slice, options, snapshot.time, snapshot.levels.front().steps); });
    });
}

void write_image(const std::string& path, const StoredState& state, const ImageOptions& options) {
    const StoredLevel& coarsest = state.contents().levels.front();
    naming_the_picture(path, options,
                       [&] { draw(path, detail::take_slice(state, options), options, coarsest.time, coarsest.steps); });
}

}  // namespace ashlar
