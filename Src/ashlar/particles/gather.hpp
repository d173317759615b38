#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/kernel/gather_source.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "ashlar/particles/shape.hpp"

namespace ashlar {

/// A field around one particle, as a kernel sees it.
template <FieldValue T = double>
class Gather {
public:
    /// The value at the particle's position, or at another within reach of the field's fresh ghosts. Beyond those it is
    /// zero, and the launch then throws.
    ASHLAR_INLINE double operator()(Point position, int component = 0) const {
        position = source_->mesh(position);
        // The usual shape is worth a copy in which its width is known.
        return source_->shape == Shape::linear ? at(position, component, Shape::linear)
                                               : at(position, component, source_->shape);
    }

    /// @cond LIBRARY
    ASHLAR_INLINE Gather(const detail::GatherSource<T>& source, detail::ParticlePlace place)
        : source_(&source), place_(place) {}
    /// @endcond

private:
    ASHLAR_INLINE double at(Point position, int component, Shape shape) const {
        const detail::GatherSource<T>& source = *source_;
        if (detail::is_near(source.mesh.uniform, position)) {
            auto footprint = detail::Footprint::at(source.mesh.uniform, position, shape, source.centring);
            const detail::Slot& slot = source.views.slots[place_.arrays->boxes[place_.n]];
            if (lesser(footprint.points.lo - slot.box.lo - source.stale_ghosts,
                       slot.box.hi - source.stale_ghosts - footprint.points.hi)
                    .smallest() >= 0) {
                double total = 0;
                detail::Cloud(footprint.offsets, shape, source.mesh.uniform.active())
                    .spread(1,
                            [&total, component, first = footprint.points.lo, values = source.views.in(slot)](
                                Index offset, double weight) { total += weight * values(first + offset, component); });
                return total;
            }
        }
        detail::raise_atomically(*source.overreach, ~std::uint64_t(place_.arrays->ids[place_.n]));
        return 0;
    }

    const detail::GatherSource<T>* source_;
    detail::ParticlePlace place_;
};

/// The kernel gets a `Gather<T>` of the particle's own level. The launch throws unless the field has values and, if the
/// shape reaches beyond a particle's cell, a layer of fresh ghosts.
template <FieldValue T>
detail::GatherAccess<T> gathers(const AmrField<T>& field, Shape shape = Shape::linear) {
    return {nullptr, &field, shape};
}

/// The same for a launch on one level, whose layout the field must have.
template <FieldValue T>
detail::GatherAccess<T> gathers(const Field<T>& field, Shape shape = Shape::linear) {
    return {&field, nullptr, shape};
}

}  // namespace ashlar
