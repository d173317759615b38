#include "ashlar/particles/kernel/deposit_source.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/particles/deposit/targets.hpp"

namespace ashlar::detail::inline particles {

BinLaunch bins_of(const ParticleRequest& request, int level) {
    Population::OnLevel& here = *request.species().population().levels[level];
    return request.deposits().sums(level).launch_over(here.store, here.bins);
}

DepositedField DepositedField::of(ParticleRequest& request, const DepositTarget& target) {
    const Field<double>& field = target.field.on(request.level());
    const Index reach = target.reach * field.geometry().active();
    const std::string name = fmt::format("field '{}'", field.name());
    std::uint64_t* faults = request.faults({
        fmt::format("gave {} an amount that is NaN or larger than {}; raise .largest", name, target.largest),
        fmt::format("added to {} beyond its reach of {}, or at NaN; raise .reach, or take shorter steps", name,
                    reach.largest()),
        fmt::format("added to a component that {} does not have", name),
        fmt::format("has left its level by too far to add to {}; take shorter steps", name),
        fmt::format("moved by more than a cell for its current in {}; take shorter steps", name),
        fmt::format("gave {} Esirkepov's current, which needs a uniform mesh, and x, y and z on their edges or faces",
                    name),
    });
    return {field.centring(), reach, request.next_deposited(field.components()), field.components(), target.scale(),
            target.largest,   faults};
}

DepositSource source_of(ParticleRequest& request, const DepositAccess& access) {
    return {Straightening::of(request.layout()), DepositedField::of(request, access.targets.front())};
}

VectorDepositSource source_of(ParticleRequest& request, const VectorDepositAccess& access) {
    const auto along = [&](int axis) {
        request.require_one_value(access.targets[axis].field.on(request.level()));
        return DepositedField::of(request, access.targets[axis]);
    };
    VectorDepositSource source{Straightening::of(request.layout()), along(0), along(1), along(2), {}, false};
    const Geometry& geometry = request.layout().geometry();
    const Index active = geometry.active();
    const Index nodal = (1 - source.x.centring.nodal.x) * active;
    const auto suits = [&](const DepositedField& field, int axis) {
        return field.centring.nodal == nodal.with(axis, 1 - nodal[axis]) * active;
    };
    source.of_charge = {nodal};
    source.is_staggered = geometry.is_uniform() && suits(source.x, 0) && suits(source.y, 1) && suits(source.z, 2);
    return source;
}

}  // namespace ashlar::detail::inline particles
