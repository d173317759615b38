#pragma once

// Fields as functions of position, set and measured on the host.

#include "support/hierarchies.hpp"

namespace ashlar::test {

using ValueAt = std::function<double(Point, int component)>;

inline void set_by_position(Field<double>& field, const ValueAt& value) {
    set_values(field, [&](const Stored& at) {
        if (at.is_ghost) return 0.0;
        return value(field.geometry().host_position(wrapped(field.geometry(), at.point), field.centring()),
                     at.component);
    });
}

inline void set_by_position(AmrField<double>& field, const ValueAt& value) {
    for (const Level& level : field.hierarchy().levels()) set_by_position(field[level], value);
}

/// The largest distance of a valid value from what is `expected`; infinite if one is NaN. Collective.
inline double largest_error(const Field<double>& field, const ValueRule& expected) {
    double largest = 0;
    for (int box = 0; box < field.layout().local_count(); ++box) {
        const HostBox<double> host = field.to_host(box);
        for_each_stored(field, box, [&](const Stored& at) {
            if (at.is_ghost) return;
            const double error = std::abs(host(at.point, at.component) - expected(at));
            largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
        });
    }
    return runtime().ranks().max(largest);
}

inline double error_by_position(const Field<double>& field, const ValueAt& expected) {
    return largest_error(field, [&](const Stored& at) {
        return expected(field.geometry().host_position(at.point, field.centring()), at.component);
    });
}

inline double error_by_position(const AmrField<double>& field, const ValueAt& expected) {
    double largest = 0;
    for (const Level& level : field.hierarchy().levels())
        largest = std::max(largest, error_by_position(field[level], expected));
    return largest;
}

/// From -0.5 to 0.5, and the same at periodic images.
inline void set_to_noise(Field<double>& field, int seed = 0) {
    set_values(field, [&](const Stored& at) {
        return noise(wrapped(field.geometry(), at.point), 64 * seed + at.component) - 0.5;
    });
}

/// The same cells in other boxes, on any ranks. The boxes stay whole cells of a level that is coarser by `ratio`.
inline Layout reshuffled(Dice& dice, const Layout& layout, Index ratio = 1) {
    std::vector<Box> boxes;
    for (const Box& box : layout.boxes())
        for (const Box& part : random_partition(dice, box.coarsened(ratio), 3)) boxes.push_back(part.refined(ratio));
    return scattered(dice, layout.geometry(), boxes);
}

}  // namespace ashlar::test
