#include "ashlar/particles/storage/finite_check.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar::detail::inline particles {
namespace {

// Tests the bits, which cannot raise a floating-point exception.
ASHLAR_INLINE bool is_non_finite(const AttributeArray& array, int n) {
    if (array.type == ValueType::float64) return (~static_cast<const std::uint64_t*>(array.data)[n] << 1 >> 53) == 0;
    return array.type == ValueType::float32 && (~static_cast<const std::uint32_t*>(array.data)[n] << 1 >> 24) == 0;
}

// Each layer is an attribute. The first one with such a value gets the largest mark.
struct MarkAttribute {
    const AttributeArray* attributes;
    int attribute_count;
    int count;

    ASHLAR_INLINE auto bind(int /*item*/, int layer) const {
        return [array = attributes[layer], mark = std::uint64_t(attribute_count - layer), end = count](int i, int /*j*/,
                                                                                                       int k) {
            const int n = i + Store::particles_per_row * k;
            // A mask, because a CPU would not vectorise a branch on the value.
            return Store::is_particle(n, end) ? mark & -std::uint64_t{is_non_finite(array, n)} : 0;
        };
    }
};

// The lowest identifier gets the largest mark.
struct MarkParticle {
    const AttributeArray* attribute;
    const std::int64_t* ids;

    ASHLAR_INLINE std::uint64_t operator()(int n) const {
        return is_non_finite(*attribute, n) ? Species::last_id + 1 - ids[n] : 0;
    }
};

}  // namespace

std::optional<NonFiniteAttribute> first_non_finite_attribute(const Species& species) {
    Population& all = species.population();
    const int attribute_count = int(all.attributes.size());
    if (all.is_known_finite || attribute_count == 0) return {};
    const char* const label = "particles: check for NaN";
    const std::int64_t attribute_mark = all.largest_mark([&](const Store& store, int /*level*/) {
        return fold_over<Largest>(label, store.work_list(),
                                  MarkAttribute{store.arrays().attributes, attribute_count, store.count()},
                                  attribute_count);
    });
    all.is_known_finite = attribute_mark == 0;
    if (all.is_known_finite) return {};

    const std::int64_t number = attribute_count - attribute_mark;
    const std::int64_t particle_mark = all.largest_mark([&](const Store& store, int /*level*/) {
        const MarkParticle mark{store.arrays().attributes + number, store.arrays().ids};
        return fold_over<Largest>(label, store.work_list(), OverParticles<MarkParticle>{mark, store.count()});
    });
    return NonFiniteAttribute{all.attributes[number].name, Species::last_id + 1 - particle_mark};
}

}  // namespace ashlar::detail::inline particles
