#pragma once

// The launch of a program's kernel that deposits.

#include "ashlar/particles/kernel/deposit_source.hpp"
#include "ashlar/particles/kernel/launch.hpp"

namespace ashlar::detail::inline particles {

template <class Call, class Test>
struct InBins {
    static constexpr LaunchHints hints{.blocks_at_once = 2};

    Call call;
    BinTable table;
    Straightening mesh;
    std::uint32_t* report;
    Test test;

    ASHLAR_INLINE void run(int n, const Window& window) const {
        const ParticleArrays& arrays = call.particles();
        const Index cell = Footprint::at(mesh.uniform, mesh(arrays.position(n)), 1, Centring::cell()).points.lo;
        const Landing landing{&window, arrays.boxes[n], cell, shift_into(window.points, {cell, cell}, mesh.uniform)};
        std::uint32_t foreign = 0;
        call(n, foreign, &landing);
        report_foreign(foreign, report);
        if constexpr (gpu_build && std::is_same_v<Test, HomeTest>)
            if (test.is_home != nullptr) test.mark(arrays, n, n + 1);
    }

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* scratch) const {
        table.with_window(item, tile, scratch, [&](int first, int end, const Window& window) {
            tile.for_each_index(first, end, [&](int n) { run(n, window); });
            if constexpr (!gpu_build && std::is_same_v<Test, HomeTest>)
                if (test.is_home != nullptr) mark_those_at_home(test, call.particles(), first, end);
        });
    }
};

template <class Call, class Test>
void launch_in_bins(const ParticleRequest& request, int level, const Call& call, const Test& test) {
    const BinLaunch bins = bins_of(request, level);
    launch_tiles(request.label(), bins.work_list, bins.scratch_bytes,
                 InBins<Call, Test>{call, bins.table, Straightening::of(request.species().hierarchy()[level].layout),
                                    request.report(), test});
}

}  // namespace ashlar::detail::inline particles
