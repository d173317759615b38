#include "ashlar/io/image.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

TEST(Picture, IsRefusedWithoutLibpng) {
    EXPECT_THAT(refusal(require_png), mentions("libpng", "ASHLAR_PNG"));
    EXPECT_THAT(refusal([] { write_image("slice.png", {}); }), mentions("libpng"));
}

}  // namespace
}  // namespace ashlar::test
