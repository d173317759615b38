#include "ashlar/io/picture/png_encoding.hpp"

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/fail.hpp"

#if ASHLAR_HAS_PNG
#include <png.h>
#endif

namespace ashlar::detail::inline io {

std::string encode_png([[maybe_unused]] const Canvas& canvas) {
#if ASHLAR_HAS_PNG
    static_assert(sizeof(Colour) == 3);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = canvas.width();
    image.height = canvas.height();
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;  // the other ranks are waiting
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, canvas.pixels().data(), 0, nullptr) == 0)
        fail("libpng failed: {}", static_cast<const char*>(image.message));
    bytes.resize(size);
    return bytes;
#else
    fail("this build has no libpng");
#endif
}

}  // namespace ashlar::detail::inline io
