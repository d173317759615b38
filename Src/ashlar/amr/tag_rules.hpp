#pragma once

#include "ashlar/amr/regrid/tag_kernels.hpp"
#include "ashlar/amr/tags.hpp"

namespace ashlar {

/// What a rule compares with its threshold. A cell is tagged where that is exceeded, except by `below`.
enum class TagBy : std::uint8_t {
    above,     ///< the value
    below,     ///< the value; tags where it is below the threshold
    gradient,  ///< the largest difference to a neighbour across a face
    /// The second differences over the first, after Löhner (1987): near 0 where a field is resolved, and near 1 at a
    /// jump or a kink, whatever its size. Ripples of under 1% of the value are ignored.
    curvature,
};

/// Tags the cells in which a component passes the threshold. Differences need a layer of fresh ghosts. Throws unless
/// the field is on cells, on the tags' layout, and has that component.
template <FieldValue T>
void tag_by(Tags& tags, const Field<T>& field, TagBy rule, double threshold, int component = 0) {
    detail::mark_by(tags.marks(), field, rule, threshold, component);
}

}  // namespace ashlar
