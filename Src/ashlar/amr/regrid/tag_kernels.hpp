#pragma once

#include "ashlar/mesh/field.hpp"

namespace ashlar {
enum class TagBy : std::uint8_t;
}

namespace ashlar::detail::inline amr {

/// `tag_by`, for the marks of the tags.
template <FieldValue T>
void mark_by(Field<int>& marks, const Field<T>& field, TagBy rule, double threshold, int component);

template <class Predicate>
struct TagWhere {
    Predicate predicate;

    template <class... Found>
    ASHLAR_INLINE void operator()(int i, int j, int k, View<int> marks, Found... views) const {
        marks(i, j, k) |= predicate(i, j, k, views...) ? 1 : 0;
    }
};

}  // namespace ashlar::detail::inline amr
