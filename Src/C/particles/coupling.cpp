// The usual gathers and deposits, for languages that cannot write a kernel.

#include "ashlar/particles/deposit.hpp"
#include "ashlar/particles/deposits.hpp"
#include "ashlar/particles/gather.hpp"
#include "attributes.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

struct One {
    ASHLAR_INLINE double operator()(ConstParticle /*particle*/) const { return 1; }
};

struct Setting {
    AnyAttribute attribute;
    double factor;
    bool adds;

    ASHLAR_INLINE void apply(const Particle& particle, double found) const {
        attribute.set_real(particle, adds ? attribute.of(particle) + factor * found : factor * found);
    }
};

struct SetFromField {
    Setting setting;
    int component;

    ASHLAR_INLINE void operator()(Particle p, Gather<> field) const {
        setting.apply(p, field(p.position(), component));
    }
};

struct Current {
    AnyAttribute x, y, z;
    AnyAttribute charge;
    bool has_charge;
    double factor;

    ASHLAR_INLINE double charge_of(ConstParticle p) const { return has_charge ? factor * charge.of(p) : factor; }
    /// The largest of its amounts.
    ASHLAR_INLINE double operator()(ConstParticle p) const {
        return std::abs(charge_of(p)) * (std::abs(x.of(p)) + std::abs(y.of(p)) + std::abs(z.of(p)));
    }
};

template <int Order>
struct AddCurrent {
    Current current;
    double dt;

    ASHLAR_INLINE void operator()(ConstParticle p, VectorDeposit j) const {
        const Point step{dt * current.x.of(p), dt * current.y.of(p), dt * current.z.of(p)};
        j.add_current<Order>(p.position(), p.position() + step, current.charge_of(p), dt);
    }
};

DepositOptions options_of(const ashlar_coupling* coupling, const FieldSpec& spec) {
    const ashlar_coupling given = or_defaults(coupling);
    const auto along = [&](int axis) {
        return shape_of(
            {if_given(given.has_shapes, Named{given.shapes[axis], "shapes"}).value_or(given.shape), "shape"});
    };
    return {{along(0), along(1), along(2)},
            component_of({given.component, "component"}, spec),
            GIVEN(given, factor).value_or(1),
            given.adds};
}

void gather_into(Species& species, const AnyAttribute& target, const detail::FieldArgument<const double>& field,
                 const DepositOptions& options, int level) {
    if (target.type == ValueType::int32) refuse("attribute", "holds integers, and a gathered value is real");
    for_each_particle("gather", updates(species, level_or_all(level)),
                      detail::GatherAccess<double>{field, options.shape},
                      SetFromField{{target, options.factor, options.adds}, options.component});
}

std::vector<AnyAttribute> vector_of(const Species& species, Named<const char*> names) {
    std::vector<AnyAttribute> parts = attributes_of(species, names);
    if (parts.size() != 3) refuse(names.name, "names {} attributes; give three, in any dimension", parts.size());
    return parts;
}

}  // namespace

int ashlar_species_deposit(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                           const ashlar_coupling* coupling) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        auto& field = amr_field_of<double>(NAMED(amr_field));
        const DepositOptions options = options_of(coupling, field.spec());
        if (text_of(NAMED(attribute)).empty()) return deposit("count particles", found, field, options, One{});
        const AnyAttribute amount = attribute_of(found, attribute, "attribute");
        detail::deposit_attribute(found, amount.number, amount.tag, field, options);
    });
}

int ashlar_species_gather(ashlar_handle species, ashlar_handle amr_field, const char* attribute,
                          const ashlar_coupling* coupling, int level) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        const auto& field = amr_field_of<double>(NAMED(amr_field));
        const DepositOptions options = options_of(coupling, field.spec());
        gather_into(found, attribute_of(found, text_of(NAMED(attribute)), "attribute"), field, options, level);
    });
}

int ashlar_species_gather_vector(ashlar_handle species, const ashlar_handle fields[3], const char* attributes,
                                 const ashlar_coupling* coupling, const int* between_nodes, int level) {
    return guarded(__func__, [&] {
        auto& found = object_of<Species>(NAMED(species));
        const std::vector<AnyAttribute> targets = vector_of(found, NAMED(attributes));
        for (int axis = 0; axis < 3; ++axis) {
            const auto field = argument_of<const double>({list_of(NAMED(fields), 3)[axis], "fields"});
            const FieldSpec& spec = field.on(0).spec();
            DepositOptions options = options_of(coupling, spec);
            if (between_nodes != nullptr)
                options.shape.widths = spec.centring.nodal * options.shape.widths +
                                       (1 - spec.centring.nodal) * int(shape_of({*between_nodes, "between_nodes"}));
            gather_into(found, targets[axis], field, options, level);
        }
    });
}

int ashlar_species_deposit_current(ashlar_handle species, const ashlar_handle fields[3], const char* velocity,
                                   double dt, const char* charge, double factor, int order, int level) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        if (order < 1 || order > 3) refuse("order", "is {}; choose 1, 2 or 3", order);
        if (!std::isnormal(dt)) refuse("dt", "is {}; give the length of the step", dt);
        const std::vector<AnyAttribute> parts = vector_of(found, NAMED(velocity));
        const bool has_charge = !text_of(NAMED(charge)).empty();
        const Current current{parts[0],   parts[1],
                              parts[2],   has_charge ? attribute_of(found, charge, "charge") : parts[0],
                              has_charge, factor};
        const auto along = [&](int axis) { return argument_of<double>({list_of(NAMED(fields), 3)[axis], "fields"}); };
        const auto particles = reads(found, level_or_all(level));
        const double largest = reduce_max("largest current", particles, current);
        if (std::isnan(largest)) refuse("velocity", "or the charge is NaN for some particle");
        const bool on_faces = along(0).on(0).centring().nodal.x != 0;
        const int reach = on_faces ? 2 + order / 3 : 1 + order / 2;
        // The rounding of positions can make the step of a slow particle twice as long.
        const auto into =
            deposits({along(0), along(1), along(2)}, {.reach = reach, .largest = greater(4 * largest, 1e-250)});
        if (order == 1) for_each_particle("current", particles, into, AddCurrent<1>{current, dt});
        if (order == 2) for_each_particle("current", particles, into, AddCurrent<2>{current, dt});
        if (order == 3) for_each_particle("current", particles, into, AddCurrent<3>{current, dt});
    });
}
