#include "ashlar/io/picture.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

TEST(Picture, IsRefusedWithoutLibpng) {
    EXPECT_THAT(refusal(require_pictures), mentions("libpng", "ASHLAR_PNG"));
    EXPECT_THAT(refusal([] { write_picture("slice.png", {}); }), mentions("libpng"));
}

}  // namespace
}  // namespace ashlar::test
