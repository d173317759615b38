#include "ashlar/multigrid/setup/level_values.hpp"

#include "ashlar/amr/average_down.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr std::int64_t infinity_bits = 0x7ff0000000000000;

// Ordered as the values are, with negative ones counted as infinite.
ASHLAR_INLINE std::int64_t rank_of(double value) {
    const auto magnitude = std::int64_t(magnitude_bits(value));
    return choose(std::bit_cast<std::int64_t>(value) < 0 && magnitude != 0, infinity_bits, magnitude);
}

struct Rank {
    int component;
    ASHLAR_INLINE std::int64_t operator()(int i, int j, int k, View<const double> u) const {
        return rank_of(u(i, j, k, component));
    }
};

struct OrdinalIfBad {
    Box domain;
    int component;
    ASHLAR_INLINE std::int64_t operator()(int i, int j, int k, View<const double> u) const {
        return rank_of(u(i, j, k, component)) >= infinity_bits ? domain.ordinal({i, j, k}) : domain.size();
    }
};

struct BitsAt {
    Index point;
    int component;
    ASHLAR_INLINE std::int64_t operator()(int i, int j, int k, View<const double> u) const {
        return Index(i, j, k) == point ? std::bit_cast<std::int64_t>(u(i, j, k, component)) : 0;
    }
};

// About 16 times the binary logarithm of `largest` over the value. Zeros are holes rather than poor conductors.
struct Shortfall {
    std::int64_t largest;
    int component;
    ASHLAR_INLINE std::int64_t operator()(int i, int j, int k, View<const double> u) const {
        const std::int64_t rank = rank_of(u(i, j, k, component));
        return choose<std::int64_t>(rank == 0, 0, (largest - rank) >> 48);
    }
};

struct HarmonicMean {
    Index step;
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const double> cells, View<double> faces) const {
        for (int component = 0; component < faces.components; ++component) {
            const double low = cells(Index(i, j, k) - step, component);
            const double high = cells(i, j, k, component);
            const double mean = low * (2 * high / (low + high + choose(low + high == 0, 1.0, 0.0)));
            // A negative ghost shows, and is refused.
            faces(i, j, k, component) = choose(lesser(low, high) < 0, lesser(low, high), mean);
        }
    }
};

double largest_if_sound(const Field<double>& field, const char* role, const std::string& place) {
    std::int64_t largest = 0;
    for (int component = 0; component < field.components(); ++component) {
        largest = greater(largest, reduce_max("multigrid: check coefficient", reads(field), Rank{component}));
        if (largest < infinity_bits) continue;
        const Box domain = field.centring().points(field.geometry().domain());
        const Index point =
            domain.point(reduce_min("multigrid: check coefficient", reads(field), OrdinalIfBad{domain, component}));
        const auto value =
            std::bit_cast<double>(reduce_sum("multigrid: check coefficient", reads(field), BitsAt{point, component}));
        fail("the coefficient {} is {} at {}{}, in component {} of field '{}'; it must be finite and not negative",
             role, value, to_string(point), place, numbered(component), field.name());
    }
    return std::bit_cast<double>(largest);
}

std::unique_ptr<Field<double>> make_like(const Field<double>& field, Centring centring) {
    return std::make_unique<Field<double>>(
        field.layout(), FieldSpec{.name = field.name(), .components = field.components(), .centring = centring},
        Unwritten{});
}

}  // namespace

LevelValues LevelValues::of(const Stack& stack, const Fields<const double>& fields, const char* role) {
    stack.require(fields, stack.centring(), stack.components(), role);
    LevelValues values;
    for (int level = 0; level < stack.size(); ++level) {
        values.fields_.push_back(&fields.on(stack.layout(level), stack.centring(), role));
        values.views_.push_back(values.fields_.back()->views(0));
    }
    return values;
}

LevelValues LevelValues::of(const Stack& stack, double number) {
    LevelValues values;
    values.number_ = number;
    values.largest_ = number;
    int longest = 0;
    for (int level = 0; level < stack.size(); ++level)
        for (const int box : stack.layout(level).local())
            longest = greater(longest, stack.layout(level).boxes()[box].extent().x);
    values.row_ = DeviceArray<double>(stack.runtime(), std::vector<double>(longest + 1, number));
    for (int level = 0; level < stack.size(); ++level) {
        const Layout& layout = stack.layout(level);
        struct Key : CacheKey<DeviceArray<Slot>> {};
        const auto& slots = layout.cached<Key>({}, [&] {
            std::vector<Slot> rows;
            for (const int box : layout.local())
                rows.push_back({0, 0, 0, 0, Centring::node().points(layout.boxes()[box])});
            return DeviceArray<Slot>(layout.runtime(), rows);
        });
        values.views_.push_back(Views<const double>::of(values.row_.data(), slots.data(), 1, 1,
                                                        AccessRights::of(layout.runtime().device(), "number")));
    }
    return values;
}

LevelValues LevelValues::of_coefficient(const Stack& stack, const Coefficient& given, Centring centring,
                                        const char* role) {
    if (given.fields.empty()) {
        if (rank_of(given.number) >= infinity_bits)
            fail("the coefficient {} is {}; it must be finite and not negative", role, given.number);
        return of(stack, given.number);
    }
    LevelValues values;
    values.fields_.resize(stack.size());
    values.views_.resize(stack.size());
    for (int level = stack.size() - 1; level >= 0; --level) {
        const Layout& layout = stack.layout(level);
        const bool from_cells =
            given.fields.find(layout, centring) == nullptr && given.fields.find(layout, Centring::cell()) != nullptr;
        const Field<double>* field = &given.fields.on(layout, from_cells ? Centring::cell() : centring, role);
        field->require_values("the solver");
        values.is_by_axis_ = values.is_by_axis_ || field->centring() != Centring::cell();
        if (field->components() != 1 && field->components() != stack.components())
            fail("the coefficient {} ('{}') has {} components; it needs one, or one for each of the unknown's {}", role,
                 field->name(), field->components(), stack.components());
        const bool is_covered = level + 1 < stack.size();
        // A copy takes each face from its owner, so that boxes and periodic sides agree on those that they share.
        const bool is_shared =
            centring != Centring::cell() && (layout.boxes().size() > 1 || layout.geometry().periodic() != 0);
        if (from_cells || is_covered || is_shared) {
            Field<double>& own = *values.owned_.emplace_back(make_like(*field, centring));
            if (from_cells) {
                if (!all_at_most(layout.geometry().active(), field->fresh_ghosts()))
                    fail(
                        "the coefficient {} ('{}') is on cells, so it needs a layer of filled ghosts; give it ghosts "
                        "and boundaries, and call fill_ghosts",
                        role, field->name());
                largest_if_sound(*field, role, stack.place_of(level));
                for_each_cell("harmonic means for the solver", reads(*field, Reach{1}), writes(own),
                              HarmonicMean{centring.nodal});
            } else {
                copy(*field, own);
            }
            if (is_covered) average_down(*values.fields_[level + 1], own);
            field = &own;
        }
        const std::string place = stack.place_of(level) + (from_cells ? ", a face beside a ghost" : "");
        values.largest_ = greater(values.largest_, largest_if_sound(*field, role, place));
        values.fields_[level] = field;
        values.views_[level] = field->views(0);
    }
    return values;
}

LevelValues LevelValues::in_place_of(const LevelValues& given, std::vector<Field<double>> levels) {
    LevelValues values;
    values.is_by_axis_ = given.is_by_axis_;
    for (Field<double>& level : levels) {
        values.fields_.push_back(values.owned_.emplace_back(std::make_unique<Field<double>>(std::move(level))).get());
        values.views_.push_back(values.fields_.back()->views(0));
        values.largest_ = greater(values.largest_, norm_max(*values.fields_.back()));
    }
    return values;
}

Source LevelValues::on(int level, int component) const {
    return {views_[level], views_[level].components > 1 ? component : 0};
}

double LevelValues::least(int level, int component) const {
    return number_ ? *number_ : minimum(*fields_[level], on(level, component).component);
}

double LevelValues::typical(int level, int component) const {
    if (number_) return *number_;
    const Field<double>& field = *fields_[level];
    const std::int64_t shortfall = reduce_sum("multigrid: weigh coefficient", over(field.layout()), reads(field),
                                              Shortfall{rank_of(largest_), on(level, component).component});
    return largest_ * std::exp2(-double(shortfall) / double(field.layout().cell_count()) / 16);
}

}  // namespace ashlar::detail::inline multigrid
