#include "ashlar/device/random.hpp"

#include <cstring>

#include "call.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

static_assert(sizeof(Random) == sizeof(ashlar_random));

template <class Draw>
auto drawn(ashlar_random* random, const Draw& draw) {
    auto source = std::bit_cast<Random>(required(NAMED(random)));
    const auto value = draw(source);
    std::memcpy(random, &source, sizeof source);
    return value;
}

void hand_over(const Random& source, ashlar_random* random) {
    std::memcpy(&required(NAMED(random)), &source, sizeof source);
}

}  // namespace

int ashlar_random_for_particle(int64_t seed, int64_t stamp, int64_t id, ashlar_random* random) {
    return guarded(__func__, [&] { hand_over(Random(seed, stamp, id), random); }, Call::Place::anywhere);
}

int ashlar_random_for_cell(int64_t seed, int64_t stamp, int level, const int cell[3], ashlar_random* random) {
    return guarded(
        __func__, [&] { hand_over(Random(seed, stamp, level, {required(NAMED(cell)), cell[1], cell[2]}), random); },
        Call::Place::anywhere);
}

int ashlar_random_draw(ashlar_random* random, int distribution, double* value) {
    return guarded(
        __func__,
        [&] {
            const bool is_normal = one_of(NAMED(distribution), ASHLAR_UNIFORM, ASHLAR_NORMAL) == ASHLAR_NORMAL;
            required(NAMED(value)) =
                drawn(random, [&](Random& source) { return is_normal ? source.normal() : source.uniform(); });
        },
        Call::Place::anywhere);
}

int ashlar_random_crossing_speed(ashlar_random* random, double drift, double* value) {
    return guarded(
        __func__,
        [&] {
            if (!std::isfinite(drift)) refuse("drift", "is {}", drift);
            required(NAMED(value)) = drawn(random, [&](Random& source) { return source.crossing_speed(drift); });
        },
        Call::Place::anywhere);
}

int ashlar_random_poisson(ashlar_random* random, double mean, int64_t* value) {
    return guarded(
        __func__,
        [&] {
            required(NAMED(value)) = drawn(random, [&](Random& source) { return source.poisson(mean); });
            if (*value < 0) refuse("mean", "is {}; it may be from 0 to 1e12", mean);
        },
        Call::Place::anywhere);
}
