#pragma once

/// @file
/// The arguments by which a particle kernel reads fields. With an AmrField it reads the particle's own level. A Field
/// serves a launch on one level, whose layout it must have. The launch throws unless the field has values, and fresh
/// ghosts as deep as the shape or the reach needs.

#include "ashlar/particles/kernel/gather_source.hpp"
#include "ashlar/particles/vector_fields.hpp"

namespace ashlar {

/// A field around one particle, as a kernel sees it.
template <FieldValue T = double>
class Gather {
public:
    /// The value at the particle's position, or at another within reach of the field's fresh ghosts. Beyond those it is
    /// zero, and the launch then throws.
    ASHLAR_INLINE double operator()(Point position, int component = 0) const {
        return source_->field.at(source_->mesh.uniform, source_->mesh(position), component, box_, place_);
    }

    /// @cond LIBRARY
    ASHLAR_INLINE Gather(const detail::GatherSource<T>& source, detail::ParticlePlace place)
        : source_(&source), place_(place), box_(place.arrays->boxes[place.n]) {}
    /// @endcond

private:
    const detail::GatherSource<T>* source_;
    detail::ParticlePlace place_;
    int box_;
};

/// The same for the three components of a vector.
class VectorGather {
public:
    ASHLAR_INLINE Point operator()(Point position) const {
        const Geometry& uniform = source_->mesh.uniform;
        position = source_->mesh(position);
        if (!detail::is_near(uniform, position)) {
            place_.blame(source_->x.overreach);
            return {0, 0, 0};
        }
        return {source_->x.part_at(uniform, position, box_, place_),
                source_->y.part_at(uniform, position, box_, place_),
                source_->z.part_at(uniform, position, box_, place_)};
    }

    /// @cond LIBRARY
    ASHLAR_INLINE VectorGather(const detail::VectorGatherSource& source, detail::ParticlePlace place)
        : source_(&source), place_(place), box_(place.arrays->boxes[place.n]) {}
    /// @endcond

private:
    const detail::VectorGatherSource* source_;
    detail::ParticlePlace place_;
    int box_;
};

/// @cond LIBRARY
ASHLAR_INLINE VectorGather detail::VectorGatherSource::view(const ParticlePlace& place) const { return {*this, place}; }
/// @endcond

/// The kernel gets a `Gather<T>`.
template <FieldValue T>
detail::GatherAccess<T> gathers(const AmrField<T>& field, Shapes shape = Shape::linear) {
    return {field, shape};
}

/// The same.
template <FieldValue T>
detail::GatherAccess<T> gathers(const Field<T>& field, Shapes shape = Shape::linear) {
    return {field, shape};
}

/// The kernel gets a VectorGather. Along an axis on which a component is not nodal, `between_nodes` takes the place of
/// `shape`. On a Yee mesh, one order less there conserves energy with Esirkepov's current.
inline detail::VectorGatherAccess gathers(const VectorFields<const double>& vector, Shapes shape,
                                          Shapes between_nodes) {
    return {vector.parts, shape, between_nodes};
}

/// With the same shape along all axes.
inline detail::VectorGatherAccess gathers(const VectorFields<const double>& vector, Shapes shape = Shape::linear) {
    return {vector.parts, shape, shape};
}

/// For a gather of the kernel's own: it gets a `View<const T>`, in which it may read the points of the cells within
/// `reach` of the particle's. `reads` of a Field serves likewise.
template <FieldValue T>
detail::LevelsAccess<T> reads(const AmrField<T>& field, Reach reach = {}) {
    return {&field, reach.layers};
}

}  // namespace ashlar
