#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/deposit/cloud.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar {
template <FieldValue T>
class Gather;
}

namespace ashlar::detail::inline particles {

template <class T>
struct GatherAccess {
    const Field<T>* field;
    const AmrField<T>* levels;
    Shape shape;
};

template <class T>
struct GatherSource {
    Views<const T> views;
    Straightening mesh;
    Centring centring;
    Shape shape;
    Index stale_ghosts;
    std::uint64_t* overreach;

    ASHLAR_INLINE Gather<T> view(const ParticlePlace& place) const { return {*this, place}; }
};

template <class T>
GatherSource<T> source_of(ParticleRequest& request, const GatherAccess<T>& access) {
    const Field<T>& field = access.levels != nullptr ? (*access.levels)[request.level()] : *access.field;
    std::uint64_t* overreach = request.admit(field, cloud_reach(access.shape, field.centring()));
    return {field.views(field.fresh_ghosts()),
            Straightening::of(field.layout()),
            field.centring(),
            access.shape,
            field.ghosts() - field.fresh_ghosts(),
            overreach};
}

}  // namespace ashlar::detail::inline particles
