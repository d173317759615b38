#pragma once

// Random hierarchies, and their values as every rank's host can see them.

#include <array>
#include <map>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/tags.hpp"
#include "ashlar/base/hash.hpp"
#include "support/fields.hpp"

namespace ashlar::test {

/// Ratios of 1, 2 or 4 per axis, and tiles and boxes of several sizes.
inline AmrSettings random_settings(Dice& dice, int max_level) {
    const auto ratio = [&] { return 1 << dice.roll(0, 2); };
    AmrSettings settings{.max_level = max_level, .ratio = dice.one_in(2) ? 2 : Index{ratio(), ratio(), ratio()}};
    settings.tile = settings.ratio.largest() * dice.roll(1, 3);
    settings.buffer = dice.roll(0, 2);
    settings.max_box = dice.one_in(2) ? Layout::no_limit : settings.ratio.largest() * dice.roll(2, 4);
    return settings;
}

/// From 0 to 1, and the same on every rank.
inline double noise(Index point, int seed) {
    return double(mix_bits(mix_bits(Box{-1024, 1023}.ordinal(point)) + seed) >> 44) * 0x1p-20;
}

using TagRule = std::function<bool(const Level&, Index)>;

inline Hierarchy::Tagger tagger(const TagRule& is_tagged) {
    return [is_tagged](const Level& level, Tags& tags) {
        set_values(tags.marks(), [&](const Stored& at) { return is_tagged(level, at.point) ? 1 : 0; });
    };
}

/// About `count` cells of each level.
inline TagRule random_tags(int seed, double count = 3) {
    return [=](const Level& level, Index cell) {
        return noise(cell, seed * 64 + level) * double(level.layout.cell_count()) < count;
    };
}

/// The valid values of one component, from all ranks. Collective.
class Gathered {
public:
    template <class T>
    explicit Gathered(const Field<T>& field, int component = 0) : geometry_(field.geometry()) {
        std::vector<Index> points;
        std::vector<double> values;
        for (int box = 0; box < field.layout().local_count(); ++box) {
            const HostBox<T> host = field.to_host(box);
            for_each_point(field.valid_points(box), [&](Index point) {
                points.push_back(point);
                values.push_back(host(point, component));
            });
        }
        values = runtime().ranks().all_gather(values);
        for (std::size_t n = 0; const Index point : runtime().ranks().all_gather(points))
            values_[key(point)] = values[n++];
    }

    /// Both wrap around periodic sides.
    [[nodiscard]] bool has(Index point) const { return values_.contains(key(point)); }
    double operator()(Index point) const { return values_.at(key(point)); }

private:
    [[nodiscard]] std::array<int, 3> key(Index point) const {
        point = wrapped(geometry_, point);
        return {point.x, point.y, point.z};
    }

    Geometry geometry_;
    std::map<std::array<int, 3>, double> values_;
};

template <class Visit>
void for_each_cell_of(const Level& level, const Visit& visit) {
    for (const Box& box : level.layout.boxes()) for_each_point(box, visit);
}

}  // namespace ashlar::test
