// The usual kernels over particles, for languages that cannot write one.

#include "ashlar/device/random.hpp"
#include "ashlar/particles/creation.hpp"
#include "ashlar/particles/free_flight.hpp"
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
        x.set_real(p, end.velocity.x);
        if (parts > 1) y.set_real(p, end.velocity.y);
        if (parts > 2) z.set_real(p, end.velocity.z);
    }
};

struct NumberChild {
    bool is_wanted;
    Attribute<int> number;

    ASHLAR_INLINE void operator()(MovingParticle child, ConstParticle /*parent*/, int n) const {
        if (is_wanted) child[number] = n + 1;
    }
};

struct IsNotZero {
    AnyAttribute attribute;
    ASHLAR_INLINE bool operator()(ConstParticle particle) const { return attribute.of(particle) != 0; }
};

Attribute<int> integers_of(const Species& species, Named<const char*> name) {
    const AnyAttribute found = attribute_of(species, text_of(name), name.name);
    if (found.type != ValueType::int32) refuse(name.name, "names '{}', which does not hold integers", name.value);
    return found.as<int>();
}

void create_in(ashlar_handle species, const PerCell& counts, const int64_t* seed) {
    create_particles("create in cells", object_of<Species>(NAMED(species)), counts,
                     Scatter{seed != nullptr, seed != nullptr ? std::uint64_t(*seed) : 0});
}

PerCell counts_of(Handle counts) {
    if (kind_of(counts) == Kind::amr_field) return amr_field_of<int>(counts);
    return field_of<int>(counts, Use::read);
}

}  // namespace

int ashlar_species_create_in_cells(ashlar_handle species, int count, const ashlar_handle* counts, const int64_t* seed) {
    return guarded(__func__,
                   [&] { create_in(species, counts != nullptr ? counts_of({*counts, "counts"}) : count, seed); });
}

int ashlar_species_create_in_box(ashlar_handle species, int count, const ashlar_box* cells, const int64_t* seed) {
    return guarded(__func__, [&] { create_in(species, {count, box_of(required(NAMED(cells)))}, seed); });
}

int ashlar_species_create_on_wall(ashlar_handle species, int side, double per_area, int64_t seed, int level) {
    return guarded(__func__, [&] {
        create_in(
            species,
            Injection{Side::numbered(one_of(NAMED(side), 0, 5)), per_area, level_or_all(level), std::uint64_t(seed)},
            nullptr);
    });
}

int ashlar_species_create_children(ashlar_handle species, ashlar_handle parents, const char* counts,
                                   const char* number) {
    return guarded(__func__, [&] {
        auto& children = object_of<Species>(NAMED(species));
        const auto& source = object_of<Species>(NAMED(parents));
        const bool is_numbered = !text_of(NAMED(number)).empty();
        create_children(
            "create children", children, source, integers_of(source, NAMED(counts)),
            NumberChild{is_numbered, is_numbered ? integers_of(children, NAMED(number)) : Attribute<int>{}});
    });
}

int ashlar_species_transfer(ashlar_handle species, ashlar_handle to, const char* where) {
    return guarded(__func__, [&] {
        auto& from = object_of<Species>(NAMED(species));
        transfer_particles("transfer", from, object_of<Species>(NAMED(to)),
                           IsNotZero{attribute_of(from, text_of(NAMED(where)), "where")});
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
