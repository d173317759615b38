#include "ashlar/device/launch/tile_shapes.hpp"

#include "support/testing.hpp"

namespace ashlar::test {
namespace {

constexpr const char* variable = "ASHLAR_TILE_SCRATCH_KIB";

std::size_t budget_with(const char* setting) {
    const WithVariable set(variable, setting);
    return Runtime(runtime().ranks()).device_facts().tile_scratch_bytes;
}

TEST(TileBudget, IsTheVendorsUnlessTheUserSetsIt) {
    EXPECT_EQ(budget_with(""), (!gpu_build ? 448U : ASHLAR_NVCC ? 48U : 32U) << 10);
    EXPECT_EQ(budget_with("16"), 16384U);
    for (const char* nonsense : {"0", "-1", "16K", "1.5", "100000"})
        EXPECT_THAT(refusal([&] { budget_with(nonsense); }), mentions(variable, nonsense, "from 1 to"));
}

TEST(TileBudget, IsKeptAndAQuarterOfItUsed) {
    for (const Index active : {Index(1, 0, 0), Index(1, 1, 0), Index(1, 1, 1)}) {
        // The fluxes of five components, as the Euler equations have.
        const auto bytes_for = [&](Index extent) { return 5 * sizeof(double) * (extent + active).product(); };
        for (std::size_t budget = 1 << 10; budget <= 40 << 10; budget += 1 << 10) {
            const DeviceFacts device{.name = "", .tile_scratch_bytes = budget};
            EXPECT_THAT(bytes_for(detail::choose_tile_extent(device, active, bytes_for)),
                        testing::AllOf(testing::Le(budget), testing::Gt(budget / 4)));
        }
    }
}

}  // namespace
}  // namespace ashlar::test
