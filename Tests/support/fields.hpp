#pragma once

// Setting and checking fields from the host, and random meshes to do it on.

#include <functional>
#include <string>

#include "ashlar/mesh/field.hpp"
#include "support/boxes.hpp"
#include "support/testing.hpp"

namespace ashlar::test {

/// One stored value of a field.
struct Stored {
    Index point;
    int component;
    int box;  ///< its number in the layout
    bool is_ghost;
};

using ValueRule = std::function<double(const Stored&)>;

template <class Visit>
void for_each_stored(const FieldBase& field, int local_box, const Visit& visit) {
    const Box valid = field.valid_points(local_box);
    const int box = field.layout().local()[local_box];
    for (int component = 0; component < field.components(); ++component)
        for_each_point(valid.grown(field.ghosts()),
                       [&](Index point) { visit(Stored{point, component, box, !valid.contains(point)}); });
}

/// Ghosts included.
template <class T>
void set_values(Field<T>& field, const ValueRule& value) {
    for (int box = 0; box < field.layout().local_count(); ++box) {
        HostBox<T> host = field.to_host(box);
        for_each_stored(field, box, [&](const Stored& at) { host(at.point, at.component) = T(value(at)); });
        field.from_host(host);
    }
    field.mark_written();
}

/// Whether every value on this rank, ghosts included, equals what is `expected`.
template <class T>
testing::AssertionResult holds(const Field<T>& field, const ValueRule& expected) {
    int wrong = 0;
    testing::Message first;
    for (int box = 0; box < field.layout().local_count(); ++box) {
        const HostBox<T> host = field.to_host(box);
        for_each_stored(field, box, [&](const Stored& at) {
            const T found = host(at.point, at.component);
            if (found == T(expected(at)) || wrong++ > 0) return;
            first << found << " for " << expected(at) << " at " << to_string(at.point) << ", component " << at.component
                  << ", in the box " << to_string(field.valid_points(box));
        });
    }
    if (wrong == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << wrong << " wrong values in '" << field.name() << "', first " << first;
}

/// A whole number, small enough for a float, that tells points and components apart within 16 of the origin.
inline double label_of(Index point, int component = 0) {
    return (point.x + 16) + 32 * ((point.y + 16) + 32 * ((point.z + 16) + 32 * component));
}

/// The periodic image of `point` in the domain, found one period at a time.
inline Index wrapped(const Geometry& geometry, Index point) {
    const Box domain = geometry.domain();
    for (int axis = 0; axis < 3; ++axis) {
        if (geometry.periodic()[axis] == 0) continue;
        const Index period = Index::unit(axis) * domain.extent();
        while (point[axis] < domain.lo[axis]) point = point + period;
        while (point[axis] > domain.hi[axis]) point = point - period;
    }
    return point;
}

/// Cells of unit width, each with its index as the coordinate of its low side.
inline Geometry random_geometry(Dice& dice, int most_cells) {
    DomainSpec spec;
    for (int axes = dice.roll(1, 3); axes > 0; --axes) {
        spec.cells.push_back(dice.roll(1, most_cells));
        spec.first_index.push_back(dice.roll(-5, 3));
        spec.periodic.push_back(dice.one_in(2));
        spec.lo.push_back(spec.first_index.back());
        spec.hi.push_back(spec.first_index.back() + spec.cells.back());
    }
    return Geometry(spec);
}

/// `boxes`, each on any rank.
inline Layout scattered(Dice& dice, const Geometry& geometry, const std::vector<Box>& boxes) {
    std::vector<int> owners(boxes.size());
    for (int& owner : owners) owner = dice.roll(0, runtime().ranks().size() - 1);
    return {runtime(), geometry, boxes, owners};
}

inline Layout random_full_layout(Dice& dice, const Geometry& geometry) {
    return scattered(dice, geometry, random_partition(dice, geometry.domain(), dice.roll(0, 20)));
}

/// Leaves up to half of the boxes out, as a refined level does.
inline Layout random_partial_layout(Dice& dice, const Geometry& geometry) {
    std::vector<Box> boxes = random_partition(dice, geometry.domain(), 20);
    boxes.resize(boxes.size() - dice.roll(0, int(boxes.size()) / 2));
    return scattered(dice, geometry, boxes);
}

}  // namespace ashlar::test
