#pragma once

#include <type_traits>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/copy_plan.hpp"

namespace ashlar::detail::inline mesh {

/// The kernel of a CopyPlan. `source.in(box)` is the function `(Index, component)` that gives the values of a local
/// box. A thread takes a `Batch` of components: a GPU then looks up a record once for them all, and has their loads in
/// flight together.
template <class T, class Source, int Batch>
struct CopyFrom {
    static constexpr LaunchHints hints{.has_short_rows = Source::fills_ghosts};

    const CopyRecord* records;
    Source source;
    Views<T> to;
    ComponentMap components;
    bool adds;

    ASHLAR_INLINE auto bind(int item, int layer) const {
        const CopyRecord record = records[item];
        const int first = Batch * layer;
        return [value_at = source.in(record.from), target = to[record.to], shift = record.shift, is_sum = adds,
                count = Batch == 1 ? 1 : lesser(Batch, components.count - first), m = components.first_from + first,
                n = components.first_to + first](int i, int j, int k) {
            T values[Batch]{};
            ASHLAR_UNROLL
            for (int c = 0; c < Batch; ++c)
                if (c < count) values[c] = value_at(Index(i, j, k) + shift, m + c);
            ASHLAR_UNROLL
            for (int c = 0; c < Batch; ++c)
                if (Source::may_be_added && is_sum && c < count) values[c] += target(i, j, k, n + c);
            ASHLAR_UNROLL
            for (int c = 0; c < Batch; ++c)
                if (c < count) target(i, j, k, n + c) = values[c];
        };
    }
};

/// A Source also says whether it `fills_ghosts`, whether its values `may_be_added`, and whether they are worth taking
/// `in_batches`.
template <class T, class Source>
void copy_from(const Source& source, const CopyLaunch<T>& where) {
    const auto launch_with = [&]<int Batch>(std::integral_constant<int, Batch> /*size*/) {
        launch(where.label, where.points, ceil_divide(where.components.count, Batch),
               CopyFrom<T, Source, Batch>{where.records, source, where.to, where.components, where.adds});
    };
    if constexpr (gpu_build && Source::in_batches) {
        // A very large copy is bound by memory, and one component at a time lets the cache join its short rows into
        // whole sectors.
        constexpr std::int64_t many_points = 4 << 20;
        if (where.components.count > 1 && where.points.room() < many_points)
            return launch_with(std::integral_constant<int, 5>{});
    }
    launch_with(std::integral_constant<int, 1>{});
}

template <class T, class Source>
class ComputedSource final : public CopySource<T> {
public:
    explicit ComputedSource(const Source& source) : source_(source) {}

    void copy(const CopyLaunch<T>& launch) const override { copy_from(source_, launch); }

private:
    Source source_;
};

}  // namespace ashlar::detail::inline mesh
