#pragma once

// How a particle kernel adds to fields.

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/particles/deposit/window.hpp"
#include "ashlar/particles/kernel/field_argument.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar {
class Deposit;
class VectorDeposit;
}  // namespace ashlar

namespace ashlar::detail::inline particles {

/// A field that a program's kernel adds to.
struct DepositTarget {
    FieldArgument<double> field;
    Index reach;
    double largest;
    int along = FieldSpec::scalar;  ///< the axis, if it is a part of a vector

    /// The power of two by which amounts become units of a FixedSum.
    [[nodiscard]] double scale() const;
};

/// What a deposit can do wrong. Each has a mark, in this order.
enum class DepositFault : std::uint8_t { amount, point, component, strayed, long_step, unstaggered };
inline constexpr int deposit_fault_count = int(DepositFault::unstaggered) + 1;

struct DepositedField {
    Centring centring;
    Index reach;
    int first;  ///< of its components, among those of the launch
    int components;
    double scale;
    double largest;
    std::uint64_t* faults;

    static DepositedField of(ParticleRequest& request, const DepositTarget& target);

    ASHLAR_INLINE void blame(const ParticlePlace& place, DepositFault fault) const { place.blame(faults + int(fault)); }

    /// Whether the particle may add so much to these points. It is blamed if not.
    ASHLAR_INLINE bool admits(const ParticlePlace& place, const Box& points, double amount, int component) const {
        const bool exists = component >= 0 && component < components;
        if (reaches(place, points, centring) && takes(amount) && exists) return true;
        blame(place, !exists ? DepositFault::component : !takes(amount) ? DepositFault::amount : DepositFault::point);
        return false;
    }
    /// Compared as integers, so that no amount can set off a trap.
    ASHLAR_INLINE bool takes(double amount) const { return magnitude_bits(amount) <= magnitude_bits(largest); }
    ASHLAR_INLINE bool reaches(const ParticlePlace& place, const Box& points, Centring of_points) const {
        const Index cell = place.landing->cell;
        return lesser(points.lo - cell + reach, cell + of_points.nodal + reach - points.hi).smallest() >= 0;
    }

    /// What it `admits`.
    ASHLAR_INLINE void add(const ParticlePlace& place, Index point, double amount, int component) const {
        const Landing& landing = *place.landing;
        if (!landing.window->add_anywhere(landing.box, point, landing.shift, first + component, amount * scale))
            blame(place, DepositFault::strayed);
    }

    /// Calls `use(is_short, add)`, where `add(field, offset, amount)` adds to one of the `points` of a field of the
    /// launch, which `admits` that. As a type, `is_short` says whether that is a few instructions, and so worth
    /// unrolling.
    template <class Use>
    ASHLAR_FLATTEN ASHLAR_INLINE void with_adder(const ParticlePlace& place, const Box& points, int component,
                                                 const Use& use) const {
        const Window& window = *place.landing->window;
        const Box image = points.shifted(place.landing->shift);
        if (__builtin_expect(!window.holds(image), 0)) {
            // A GPU's other threads wait meanwhile, so this asks nothing more about each point.
            const SumsTable& sums = *window.sums;
            if (!sums.first.slots[place.landing->box].box.contains(points)) return blame(place, DepositFault::strayed);
            const View<std::int64_t> own = sums.of(place.landing->box, component);
            return use(std::false_type{}, [&](const DepositedField& field, Index offset, double amount) {
                View<std::int64_t> part = own;
                part.data += field.first * sums.stride;
                FixedSum{part, points.lo + offset}.add_whole(std::int64_t(amount * field.scale));
            });
        }
        const int counter = window.distance(image.lo - window.points.lo, component);
        use(std::true_type{}, [&](const DepositedField& field, Index offset, double amount) {
            window.add(counter + window.distance(offset, field.first), image.lo + offset, field.first + component,
                       amount * field.scale);
        });
    }
};

struct DepositAccess {
    std::array<DepositTarget, 1> targets;
};

struct DepositSource {
    Straightening mesh;
    DepositedField field;

    ASHLAR_INLINE Deposit view(const ParticlePlace& place) const;
};

DepositSource source_of(ParticleRequest& request, const DepositAccess& access);

struct VectorDepositAccess {
    std::array<DepositTarget, 3> targets;
};

struct VectorDepositSource {
    Straightening mesh;
    DepositedField x, y, z;
    Centring of_charge;  ///< whose change the divergence of the components is
    bool is_staggered;   ///< whether there is such, on a uniform mesh

    ASHLAR_INLINE VectorDeposit view(const ParticlePlace& place) const;
};

VectorDepositSource source_of(ParticleRequest& request, const VectorDepositAccess& access);

/// For a launch on that level, once the request knows its targets.
BinLaunch bins_of(const ParticleRequest& request, int level);

}  // namespace ashlar::detail::inline particles
