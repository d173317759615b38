#include "ashlar/io/picture/slice_particles.hpp"

#include "ashlar/base/hash.hpp"
#include "ashlar/io/picture/pixel_map.hpp"
#include "ashlar/particles/for_each_particle.hpp"

namespace ashlar::detail::inline io {
namespace {

// Counts the particles to show, and lists their pixels if it has room for them.
struct FindDots {
    Plane plane;
    double position;
    double reach;  // from the plane
    Index size;
    std::uint64_t one_in = 1;
    int* taken = nullptr;
    Index* pixels = nullptr;

    ASHLAR_INLINE int operator()(ConstParticle particle) const {
        const Point x = particle.position();
        if (std::abs(x[plane.axes.z] - position) > reach) return 0;
        if (mix_bits(particle.id()) % one_in != 0) return 0;
        const Point spot = plane.spot(x[plane.axes.x], x[plane.axes.y]);
        if (!plane.shows(spot)) return 0;
        if (pixels != nullptr) pixels[add_atomically(*taken, 1)] = plane.pixel_at(spot, size);
        return 1;
    }
};

double half_a_cell(const Slice& slice) {
    const Geometry& geometry = slice.geometry;
    if (geometry.dimensions() < 3) return HUGE_VAL;
    const int normal = slice.plane.axes.z;
    const int cell = cell_at(geometry, normal, slice.position);
    return geometry.host_coordinate(normal, cell) - geometry.host_coordinate(normal, cell, Centring::node());
}

}  // namespace

void add_dots(Slice& slice, const Species& species) {
    const Runtime& runtime = species.hierarchy().runtime();
    FindDots find{slice.plane, slice.position, half_a_cell(slice), {slice.width, slice.height, 1}};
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
