#include "ashlar/mesh/box_table.hpp"

namespace ashlar {

namespace {

template <class T>
std::vector<BoxData<T>> table_of(const FieldBase& field, const detail::Views<T>& views) {
    std::vector<BoxData<T>> table;
    table.reserve(field.layout().local_count());
    for (const detail::Slot& slot : field.storage().slots())
        table.push_back({views.array + slot.start * views.start_scale, slot.box, slot.box.grown(-field.ghosts()),
                         slot.stride_y, slot.stride_z, slot.size, field.components()});
    return table;
}

}  // namespace

template <FieldValue T>
std::vector<BoxData<T>> box_table(Field<T>& field) {
    field.expose();
    return table_of(field, field.views(0));
}

template <FieldValue T>
std::vector<BoxData<const T>> box_table(const Field<T>& field) {
    field.require_values("box_table");
    return table_of(field, field.views(0));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define ASHLAR_INSTANTIATE(T)                              \
    template std::vector<BoxData<T>> box_table(Field<T>&); \
    template std::vector<BoxData<const T>> box_table(const Field<T>&);
// NOLINTEND(bugprone-macro-parentheses)
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
