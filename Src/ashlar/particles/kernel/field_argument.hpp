#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar::detail::inline particles {

/// A field that a particle kernel uses: one level of values, or all. `T` is const unless the kernel adds to it.
template <class T>
struct FieldArgument {
    template <class Values>
    using Like = std::conditional_t<std::is_const_v<T>, const Values, Values>;
    using OneLevel = Like<Field<std::remove_const_t<T>>>;
    using AllLevels = Like<AmrField<std::remove_const_t<T>>>;

    FieldArgument(OneLevel& values) : field(&values) {}
    FieldArgument(AllLevels& values) : levels(&values) {}

    [[nodiscard]] OneLevel& on(int level) const { return levels != nullptr ? (*levels)[level] : *field; }

    OneLevel* field = nullptr;
    AllLevels* levels = nullptr;
};

}  // namespace ashlar::detail::inline particles
