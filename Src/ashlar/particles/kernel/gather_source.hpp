#pragma once

// How a particle kernel reads fields.

#include "ashlar/particles/deposit/cloud.hpp"
#include "ashlar/particles/kernel/field_argument.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar {
template <FieldValue T>
class Gather;
class VectorGather;
}  // namespace ashlar

namespace ashlar::detail::inline particles {

template <class T>
struct GatheredField {
    Views<const T> views;
    Centring centring;
    Index widths;  ///< 2 along inactive axes
    Index stale_ghosts;
    std::uint64_t* overreach;

    static GatheredField of(ParticleRequest& request, const Field<T>& field, Index widths) {
        widths = (widths - 2) * field.geometry().active() + 2;
        std::uint64_t* overreach = request.admit(field, cloud_reach(widths, field.centring()));
        return {field.views(field.fresh_ghosts()), field.centring(), widths, field.ghosts() - field.fresh_ghosts(),
                overreach};
    }

    /// At a position on the `uniform` mesh, for a particle of `box`.
    ASHLAR_INLINE double at(const Geometry& uniform, Point position, int component, int box,
                            const ParticlePlace& place) const {
        double total = 0;
        if (is_near(uniform, position) &&
            (widths == 2 ? add_up<2, true>(uniform, position, component, box, total)
                         : add_up<widest_shape>(uniform, position, component, box, total)))
            return total;
        place.blame(overreach);
        return 0;
    }

    /// The same for a part of a staggered vector, whose narrow shapes are seldom all linear. The position `is_near`.
    ASHLAR_INLINE double part_at(const Geometry& uniform, Point position, int box, const ParticlePlace& place) const {
        double total = 0;
        if (!(widths.largest() <= 2 ? add_up<2>(uniform, position, 0, box, total)
                                    : add_up<widest_shape>(uniform, position, 0, box, total)))
            place.blame(overreach);
        return total;
    }

private:
    // AMD's compiler would keep all that follows from these in registers, for each field, throughout a loop over
    // particles.
    ASHLAR_INLINE static Index afresh(Index value) {
#ifdef __AMDGCN__
        asm volatile("" : "+v"(value.x), "+v"(value.y), "+v"(value.z));
#endif
        return value;
    }

    template <int Most, bool IsLinear = false>
    ASHLAR_INLINE bool add_up(const Geometry& uniform, Point position, int component, int box, double& total) const {
        const Index wide = IsLinear ? 2 : afresh(widths);
        auto footprint = Footprint::at(uniform, position, wide, {IsLinear ? centring.nodal : afresh(centring.nodal)});
        const Slot& slot = views.slots[box];
        if (lesser(footprint.points.lo - slot.box.lo - stale_ghosts, slot.box.hi - stale_ghosts - footprint.points.hi)
                .smallest() < 0)
            return false;
        Cloud<Most>(footprint.offsets, wide, uniform.active(), IsLinear)
            .spread(1, [&total, component, first = footprint.points.lo, values = views.in(slot)](
                           Index offset, double weight) { total += weight * values(first + offset, component); });
        return true;
    }
};

template <class T>
struct GatherAccess {
    FieldArgument<const T> field;
    Shapes shape;
};

template <class T>
struct GatherSource {
    Straightening mesh;
    GatheredField<T> field;

    ASHLAR_INLINE Gather<T> view(const ParticlePlace& place) const { return {*this, place}; }
};

template <class T>
GatherSource<T> source_of(ParticleRequest& request, const GatherAccess<T>& access) {
    const Field<T>& field = access.field.on(request.level());
    return {Straightening::of(field.layout()), GatheredField<T>::of(request, field, access.shape.widths)};
}

struct VectorGatherAccess {
    std::array<FieldArgument<const double>, 3> parts;
    Shapes shape;
    Shapes between_nodes;
};

struct VectorGatherSource {
    Straightening mesh;
    GatheredField<double> x, y, z;

    ASHLAR_INLINE VectorGather view(const ParticlePlace& place) const;
};

inline VectorGatherSource source_of(ParticleRequest& request, const VectorGatherAccess& access) {
    const auto along = [&](int axis) {
        const Field<double>& field = access.parts[axis].on(request.level());
        request.require_one_value(field);
        const Index nodal = field.centring().nodal;
        return GatheredField<double>::of(request, field,
                                         nodal * access.shape.widths + (1 - nodal) * access.between_nodes.widths);
    };
    return {Straightening::of(request.layout()), along(0), along(1), along(2)};
}

template <class T>
struct LevelsAccess {
    const AmrField<T>* levels;
    Index reach;
};

template <class T>
struct ViewSource {
    Straightening mesh;
    Views<const T> views;
    Index low_margin;  ///< of the cells whose reach is fresh, within a slot
    Index high_margin;
    std::uint64_t* overreach;

    /// A particle that has left its level by too far reads the nearest values instead, so that it does no harm.
    ASHLAR_INLINE View<const T> view(const ParticlePlace& place) const {
        const Slot& slot = views.slots[place.arrays->boxes[place.n]];
        const Index cell = mesh.cell_of(place.arrays->position(place.n));
        const Index excess = cell - lesser(greater(cell, slot.box.lo + low_margin), slot.box.hi - high_margin);
        if (excess != 0) place.blame(overreach);
        View<const T> values = views.in(slot);
        values.lo = values.lo + excess;
        return values;
    }
};

template <class T>
ViewSource<T> view_source_of(ParticleRequest& request, const Field<T>& field, Index reach) {
    reach = reach * field.geometry().active();
    std::uint64_t* overreach = request.admit(field, reach);
    const Index margin = field.ghosts() - field.fresh_ghosts() + reach;
    return {Straightening::of(field.layout()), field.views(field.fresh_ghosts()), margin,
            margin + field.centring().nodal, overreach};
}

template <class T>
ViewSource<T> source_of(ParticleRequest& request, const LevelsAccess<T>& access) {
    return view_source_of(request, (*access.levels)[request.level()], access.reach);
}

template <class T>
ViewSource<T> source_of(ParticleRequest& request, const FieldAccess<const T>& access) {
    if (access.fill) fill_together({*access.fill});
    return view_source_of(request, static_cast<const Field<T>&>(*access.field), access.reach);
}

}  // namespace ashlar::detail::inline particles
