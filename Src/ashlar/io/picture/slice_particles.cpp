#include "ashlar/io/picture/slice_particles.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/particles/for_each_particle.hpp"

namespace ashlar::detail::inline io {
namespace {

// Counts the particles to show, and lists their pixels if it has room for them.
struct FindDots {
    Geometry geometry;
    Index axes;
    double position;
    Index size;
    std::uint64_t one_in = 1;
    int* taken = nullptr;
    Index* pixels = nullptr;

    ASHLAR_INLINE int operator()(ConstParticle particle) const {
        const Point x = particle.position();
        if (geometry.dimensions() == 3 && std::abs(x[axes.z] - position) > geometry.spacing()[axes.z] / 2) return 0;
        if (mix_bits(particle.id()) % one_in != 0) return 0;
        const auto pixel = [&](int axis, int count) {
            return lesser(int((x[axis] - geometry.lo()[axis]) / (geometry.hi()[axis] - geometry.lo()[axis]) * count),
                          count - 1);
        };
        if (pixels != nullptr) pixels[add_atomically(*taken, 1)] = {pixel(axes.x, size.x), pixel(axes.y, size.y), 0};
        return 1;
    }
};

}  // namespace

void add_dots(Slice& slice, const Species& species) {
    const Runtime& runtime = species.hierarchy().runtime();
    FindDots find{
        slice.geometry, {slice.axes[0], slice.axes[1], slice.axes[2]}, slice.position, {slice.width, slice.height, 1}};
    const auto count = [&] { return reduce_sum("find particles to draw", reads(species), find); };
    // More would hide the field.
    const std::int64_t most_dots = slice.height > 1 ? std::ssize(slice.levels) / 40 : slice.width / 2;
    find.one_in = greater<std::int64_t>(1, ceil_divide(count(), most_dots));

    DeviceArray<Index> pixels(runtime, count());
    DeviceArray<int> taken(runtime, 1);
    taken.set_to_zero();
    find.taken = taken.data();
    find.pixels = pixels.data();
    count();
    std::vector<Index> mine(taken.to_host().front());
    if (!mine.empty()) runtime.device().download(mine.data(), pixels.data(), mine.size() * sizeof(Index));
    slice.dots.push_back({species.spec().name, runtime.ranks().all_gather(mine)});
}

}  // namespace ashlar::detail::inline io
