#pragma once

#include "ashlar/amr/regrid/tag_kernels.hpp"
#include "ashlar/amr/tags.hpp"
#include "ashlar/mesh/for_each.hpp"

namespace ashlar {

/// Tags the cells for which a kernel returns true. The other arguments are those of `for_each_cell`, and are checked
/// alike.
template <class... ArgumentsThenPredicate>
void tag_where(const char* label, Tags& tags, const ArgumentsThenPredicate&... all) {
    detail::with_kernel_first(
        [&]<class Predicate>(const Predicate& predicate, const auto&... arguments) {
            for_each_cell(label, updates(tags.marks()), arguments..., detail::TagWhere<Predicate>{predicate});
        },
        all...);
}

}  // namespace ashlar
