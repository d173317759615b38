#include "ashlar/multigrid/fields.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar {

std::string detail::multigrid::points_named(Centring centring, Index active) {
    const Index nodal = centring.nodal;
    if (nodal == 0) return "cells";
    if (nodal == active) return "nodes";
    if (centring.nodal_axes() == 2) return fmt::format("{} edges", nodal.x == 0 ? 'x' : nodal.y == 0 ? 'y' : 'z');
    return fmt::format("{} faces", nodal.x == 1 ? 'x' : nodal.y == 1 ? 'y' : 'z');
}

template <class T>
void Fields<T>::add(Single& field) {
    single_.push_back(&field);
}

template <class T>
void Fields<T>::add(Layered& field) {
    layered_.push_back(&field);
}

template <class T>
std::vector<typename Fields<T>::Single*> Fields<T>::all() const {
    std::vector<Single*> fields = single_;
    for (Layered* field : layered_)
        for (const Level& level : field->hierarchy().levels()) fields.push_back(&(*field)[level]);
    return fields;
}

template <class T>
typename Fields<T>::Single* Fields<T>::find(const Layout& layout, Centring centring) const {
    const Centring wanted{centring.nodal * layout.geometry().active()};
    std::vector<Single*> found = all();
    std::erase_if(found, [&](const Single* field) { return field->layout() != layout || field->centring() != wanted; });
    if (found.size() > 1)
        detail::fail(
            "fields '{}' and '{}' were given together, but are both on the {} of one level; a field for each axis must "
            "be on that axis's faces",
            found[0]->name(), found[1]->name(), detail::points_named(wanted, layout.geometry().active()));
    return found.empty() ? nullptr : found.front();
}

template <class T>
typename Fields<T>::Single& Fields<T>::on(const Layout& layout, Centring centring, const char* role) const {
    if (Single* field = find(layout, centring)) return *field;
    std::string names;
    for (const Single* field : single_) names += fmt::format(" '{}'", field->name());
    for (const Layered* field : layered_) names += fmt::format(" '{}'", field->spec().name);
    const Index active = layout.geometry().active();
    detail::fail(
        "{} is needed on the {} of the level whose domain is {}, but no field given for it ({}) has that centring and "
        "layout; it needs that centring, the same Layout or Hierarchy as the unknown, and all of its levels",
        role, detail::points_named({centring.nodal * active}, active), to_string(layout.geometry().domain()),
        names.empty() ? "none" : names.substr(1));
}

template <class T>
Unknown<T>::Unknown(typename Fields<T>::Single& field) : spec_{.levels = {&field}} {}

template <class T>
Unknown<T>::Unknown(typename Fields<T>::Single&& subfield) : spec_{.kept = detail::keep_alive(subfield)} {
    spec_.levels = {spec_.kept.get()};
}

template <class T>
Unknown<T>::Unknown(Levels& levels) {
    for (const Field<double>& level : levels) spec_.levels.push_back(&level);
}

template <class T>
Unknown<T>& Unknown<T>::with(Boundaries walls) {
    spec_.walls = std::move(walls);
    return *this;
}

detail::UnknownSpec detail::UnknownSpec::with_time() const {
    UnknownSpec timed = *this;
    if (time) return timed;
    // Levels that do not exist are for the solver to refuse.
    if (!levels.empty())
        timed.time = levels.front()->time();
    else if (layered != nullptr && first_level >= 0 && first_level < layered->hierarchy().level_count())
        timed.time = (*layered)[first_level].time();
    return timed;
}

detail::Device& detail::UnknownSpec::device() const {
    if (layered == nullptr && levels.empty()) fail("the solver was given an empty vector of fields as its unknown");
    return (layered != nullptr ? layered->hierarchy().runtime() : levels.front()->runtime()).device();
}

template class Fields<double>;
template class Fields<const double>;
template class Unknown<double>;
template class Unknown<const double>;

detail::Shared<Field<double>> detail::multigrid::keep_alive(const Field<double>& temporary) {
    return std::make_shared<Field<double>>(const_cast<Field<double>&>(temporary).subfield(0, temporary.components()));
}

}  // namespace ashlar
