#include "ashlar/particles/histogram.hpp"

#include <algorithm>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/accumulators.hpp"
#include "ashlar/particles/storage/population.hpp"

namespace ashlar {
namespace {

struct BinnedColumn {
    int column;
    Intervals intervals;
};

struct AddToHistogram {
    detail::ParticleArrays arrays;
    int count;
    const BinnedColumn* axes;
    int axis_count;
    int weight;  // a column, or negative

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int /*j*/, int k, detail::BinSums* sums) {
            const int n = i + detail::Store::particles_per_row * k;
            if (!detail::Store::is_particle(n, count)) return;
            int bin = 0;
            for (int axis = axis_count - 1; axis >= 0; --axis) {
                const auto [lo, hi, bins] = axes[axis].intervals;
                const double x = arrays.column(axes[axis].column, n);
                if (!detail::is_finite(x) || x < lo || x > hi) return;
                bin = bin * bins + lesser(int((x - lo) * bins / (hi - lo)), bins - 1);
            }
            sums->add(bin, weight >= 0 ? arrays.column(weight, n) : 1);
        };
    }
};

int column_called(const Species& species, const std::string& name) {
    for (int axis = 0; axis < species.hierarchy().coarsest_geometry().dimensions(); ++axis)
        if (name == std::string("position_") + "xyz"[axis]) return axis;
    const std::vector<AttributeSpec>& all = species.attributes();
    const auto found = std::ranges::find(all, name, &AttributeSpec::name);
    if (found == all.end())
        detail::fail("species '{}' has no '{}' for a histogram; name an attribute, or a coordinate such as position_x",
                     species.spec().name, name);
    return 3 + int(found - all.begin());
}

}  // namespace

std::vector<double> histogram(const Species& species, const std::vector<HistogramAxis>& axes,
                              const std::string& weight) {
    const char* label = "histogram";
    if (axes.empty() || axes.size() > 3) detail::fail("a histogram has {} axes; give one to three", axes.size());
    std::vector<BinnedColumn> columns;
    std::int64_t bins = 1;
    for (const auto& [name, intervals] : axes) {
        if (intervals.count < 1 || !std::isfinite(intervals.hi - intervals.lo) || intervals.hi <= intervals.lo)
            detail::fail(
                "a histogram has {} intervals of '{}' from {} to {}; give some, between finite ends in rising order",
                intervals.count, name, intervals.lo, intervals.hi);
        columns.push_back({column_called(species, name), intervals});
        bins = lesser<std::int64_t>(bins * intervals.count, std::numeric_limits<int>::max());
    }
    const int weight_column = weight.empty() ? -1 : column_called(species, weight);
    species.population().require_levels("make a histogram");
    const Runtime& runtime = species.hierarchy().runtime();
    const DeviceArray<BinnedColumn> on_device(runtime, columns);
    const detail::Accumulated sums(runtime, detail::entries_for_bins(label, int(bins)),
                                   detail::BinSums::words_per_entry);
    for (const auto& level : species.population().levels) {
        const detail::Store& store = level->store;
        detail::accumulate_into<detail::BinSums>(
            sums, label, store.work_list(),
            AddToHistogram{store.arrays(), store.count(), on_device.data(), int(axes.size()), weight_column});
    }
    return sums.bin_sums(label);
}

}  // namespace ashlar
