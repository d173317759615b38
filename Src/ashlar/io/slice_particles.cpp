#include "ashlar/io/slice_particles.hpp"

#include <algorithm>

#include "ashlar/base/hash.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail {

void add_dots(Slice& slice, const Species& species) {
    const Geometry& geometry = slice.geometry;
    const Communicator& ranks = species.hierarchy().runtime().ranks();
    const ParticleTable table = species.to_host();
    const int normal = slice.axes[2];
    const auto is_shown = [&](std::int64_t row) {
        return geometry.dimensions() < 3 ||
               std::abs(table.position(row)[normal] - slice.position) <= geometry.spacing()[normal] / 2;
    };
    std::int64_t shown = 0;
    for (std::int64_t row = 0; row < table.size(); ++row) shown += is_shown(row) ? 1 : 0;
    // More would hide the field.
    const std::int64_t most_dots = slice.height > 1 ? std::ssize(slice.levels) / 40 : slice.width / 2;
    const std::uint64_t one_in = (std::max<std::int64_t>(ranks.sum(shown), 1) - 1) / most_dots + 1;

    std::vector<Index> pixels;
    for (std::int64_t row = 0; row < table.size(); ++row) {
        if (!is_shown(row) || mix_bits(table.id(row)) % one_in != 0) continue;
        const auto pixel = [&](int axis, int count) {
            const double share =
                (table.position(row)[axis] - geometry.lo()[axis]) / (geometry.hi()[axis] - geometry.lo()[axis]);
            return std::clamp(int(share * count), 0, count - 1);
        };
        pixels.emplace_back(pixel(slice.axes[0], slice.width), pixel(slice.axes[1], slice.height), 0);
    }
    slice.dots.push_back({species.spec().name, ranks.all_gather(pixels)});
}

}  // namespace ashlar::detail
