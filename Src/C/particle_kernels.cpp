// The usual kernels over particles, for languages that cannot write one.

#include "ashlar/device/random.hpp"
#include "ashlar/particles/creation.hpp"
#include "ashlar/particles/deposit.hpp"
#include "ashlar/particles/free_flight.hpp"
#include "ashlar/particles/gather.hpp"
#include "attributes.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

struct Scatter {
    bool at_random;
    std::uint64_t seed;

    ASHLAR_INLINE void operator()(MovingParticle particle, Birth birth) const {
        if (!at_random) return;
        Random random(seed, 0, particle.id());
        particle.move_to(birth.at({random.uniform(), random.uniform(), random.uniform()}));
    }
};

struct ValueOf {
    AnyAttribute attribute;
    ASHLAR_INLINE double operator()(ConstParticle particle) const { return attribute.of(particle); }
};

struct One {
    ASHLAR_INLINE double operator()(ConstParticle /*particle*/) const { return 1; }
};

ASHLAR_INLINE void set_real(const Particle& particle, AnyAttribute attribute, double value) {
    if (attribute.type == ValueType::float64)
        particle[attribute.as<double>()] = value;
    else
        particle[attribute.as<float>()] = float(value);
}

struct SetFromField {
    AnyAttribute attribute;
    int component;
    double factor;
    bool adds;

    ASHLAR_INLINE void operator()(Particle particle, Gather<> field) const {
        const double found = factor * field(particle.position(), component);
        set_real(particle, attribute, adds ? attribute.of(particle) + found : found);
    }
};

struct Drift {
    AnyAttribute x, y, z;  // an inactive axis repeats x, and is ignored
    double dt;

    ASHLAR_INLINE void operator()(MovingParticle p) const { p.move_by({dt * x.of(p), dt * y.of(p), dt * z.of(p)}); }
};

struct CurvedDrift {
    Drift straight;
    int parts;  // of the velocity that the species has
    Geometry geometry;

    ASHLAR_INLINE void operator()(MovingParticle p) const {
        const auto& [x, y, z, dt] = straight;
        const Motion end =
            free_flight(geometry, {p.position(), {x.of(p), parts > 1 ? y.of(p) : 0, parts > 2 ? z.of(p) : 0}}, dt);
        p.move_to(end.position);
        set_real(p, x, end.velocity.x);
        if (parts > 1) set_real(p, y, end.velocity.y);
        if (parts > 2) set_real(p, z, end.velocity.z);
    }
};

struct Coupling {
    AmrField<double>& field;
    DepositOptions options;
};

Coupling coupling_of(ashlar_handle amr_field, const ashlar_coupling* coupling) {
    constexpr Shape shapes[] = {Shape::linear, Shape::nearest, Shape::quadratic};
    const ashlar_coupling given = or_defaults(coupling);
    auto& field = amr_field_of<double>(NAMED(amr_field));
    return {field,
            {shapes[one_of({given.shape, "shape"}, ASHLAR_LINEAR_SHAPE, ASHLAR_QUADRATIC_SHAPE)],
             component_of({given.component, "component"}, field.spec()), GIVEN(given, factor).value_or(1), given.adds}};
}

PerCell counts_of(Handle counts) {
    if (kind_of(counts) == Kind::amr_field) return amr_field_of<int>(counts);
    return field_of<int>(counts, Use::read);
}

}  // namespace

int ashlar_species_create_in_cells(ashlar_handle species, int count, const ashlar_handle* counts, const int64_t* seed) {
    return guarded(__func__, [&] {
        const PerCell per_cell = counts != nullptr ? counts_of({*counts, "counts"}) : count;
        create_particles("create in cells", object_of<Species>(NAMED(species)), per_cell,
                         Scatter{seed != nullptr, seed != nullptr ? std::uint64_t(*seed) : 0});
    });
}

int ashlar_species_reduce(ashlar_handle species, int how, const char* attribute, double* result) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        const ValueOf value{attribute_of(found, text_of(NAMED(attribute)), "attribute")};
        required(NAMED(result)) = one_of(NAMED(how), ASHLAR_SUM, ASHLAR_MAXIMUM) == ASHLAR_SUM
                                      ? reduce_sum("sum of an attribute", reads(found), value)
                                  : how == ASHLAR_MINIMUM ? reduce_min("least of an attribute", reads(found), value)
                                                          : reduce_max("most of an attribute", reads(found), value);
    });
}

int ashlar_species_deposit(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                           const ashlar_coupling* coupling) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        const Coupling to = coupling_of(amr_field, coupling);
        if (text_of(NAMED(attribute)).empty()) return deposit("count particles", found, to.field, to.options, One{});
        const AnyAttribute amount = attribute_of(found, attribute, "attribute");
        detail::deposit_attribute(found, amount.number, amount.tag, to.field, to.options);
    });
}

int ashlar_species_gather(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                          const ashlar_coupling* coupling, int level) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        const Coupling from = coupling_of(amr_field, coupling);
        const AnyAttribute target = attribute_of(found, text_of(NAMED(attribute)), "attribute");
        if (target.type == ValueType::int32) refuse("attribute", "holds integers, and a gathered value is real");
        for_each_particle("gather", updates(found, level_or_all(level)), gathers(from.field, from.options.shape),
                          SetFromField{target, from.options.component, from.options.factor, from.options.adds});
    });
}

int ashlar_species_move(ashlar_handle species, const char* velocity, double dt, int level) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        std::vector<AnyAttribute> parts = attributes_of(found, NAMED(velocity));
        const Geometry& geometry = found.hierarchy().coarsest_geometry();
        const int dimensions = geometry.dimensions();
        if (std::ssize(parts) < dimensions || parts.size() > 3)
            refuse("velocity", "names {} attributes; give one for each of the {} axes", parts.size(), dimensions);
        const int count = int(parts.size());
        parts.resize(3, parts[0]);
        const Drift straight{parts[0], parts[1], parts[2], dt};
        if (geometry.coordinates() == Coordinates::cartesian)
            return for_each_particle("move", moves(found, level_or_all(level)), straight);
        for (const AnyAttribute& part : parts)
            if (part.type == ValueType::int32) refuse("velocity", "holds integers, which cannot turn on a curved mesh");
        for_each_particle("move", moves(found, level_or_all(level)), CurvedDrift{straight, count, geometry});
    });
}
