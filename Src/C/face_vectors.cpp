#include "ashlar/amr/face_vector.hpp"
#include "ashlar/mesh/assign.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

// An EdgeVector owns its fields, so the program's are copied, on the device.
EdgeVector edges_of(std::span<const ashlar_handle> handles, const Level& level) {
    if (handles.size() != 3) refuse("edges", "has {} fields; give three, in any dimension", handles.size());
    EdgeVector edges = FaceVector::make_edges(level);
    for (int axis = 0; axis < 3; ++axis) {
        const Field<double>& given = field_of<double>({handles[axis], "edges"}, Use::read);
        if (given.layout() != level.layout || given.centring() != edges[axis].centring() || given.components() != 1)
            refuse("edges", "has field '{}' where one value on the edges along {} belongs, on the layout of level {}",
                   given.name(), "xyz"[axis], level.number);
        copy(given, edges[axis]);
    }
    return edges;
}

}  // namespace

int ashlar_face_vector_create(ashlar_handle x, ashlar_handle y, ashlar_handle z, ashlar_handle* face_vector) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(face_vector));
        result = make_keeping<FaceVector>({keeper_of(NAMED(x)), keeper_of(NAMED(y)), keeper_of(NAMED(z))},
                                          amr_field_of<double>(NAMED(x)), amr_field_of<double>(NAMED(y)),
                                          amr_field_of<double>(NAMED(z)));
    });
}

int ashlar_face_vector_component(ashlar_handle face_vector, int axis, ashlar_handle* amr_field) {
    return guarded(__func__, [&] {
        const auto& vector = object_of<FaceVector>(NAMED(face_vector));
        required(NAMED(amr_field)) = add_part(&vector[index_within(NAMED(axis), 3, "axis", "space")], face_vector);
    });
}

int ashlar_face_vector_apply_curl(ashlar_handle face_vector, int level, int count, const ashlar_handle edges[]) {
    return guarded(__func__, [&] {
        auto& vector = object_of<FaceVector>(NAMED(face_vector));
        const Level& stepping = vector.hierarchy()[level];
        vector.apply_curl(stepping, edges_of(list_of(NAMED(edges), count), stepping));
    });
}

int ashlar_face_vector_apply_stage_curl(ashlar_handle face_vector, ashlar_handle stage, int count,
                                        const ashlar_handle edges[]) {
    return guarded(__func__, [&] {
        const auto& found = object_of<const Stage>(NAMED(stage));
        object_of<FaceVector>(NAMED(face_vector))
            .apply_curl(found, edges_of(list_of(NAMED(edges), count), found.level));
    });
}

int ashlar_face_vector_relative_divergence(ashlar_handle face_vector, double* result) {
    return guarded(__func__,
                   [&] { required(NAMED(result)) = object_of<FaceVector>(NAMED(face_vector)).relative_divergence(); });
}
