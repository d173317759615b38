#include "ashlar/device/lookup_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"

namespace ashlar {

namespace {

std::vector<double> checked_knots(const TableSpec& spec) {
    if (spec.axes.empty() || spec.axes.size() > 3)
        detail::fail("a table has {} axes; it may have 1 to 3", spec.axes.size());
    std::vector<double> all;
    double points = 1;
    for (std::size_t axis = 0; axis < spec.axes.size(); ++axis) {
        const std::vector<double>& knots = spec.axes[axis];
        if (knots.size() < 2)
            detail::fail("axis {} of a table has {} values; give at least two", detail::numbered(std::int64_t(axis)),
                         knots.size());
        for (std::size_t n = 0; n < knots.size(); ++n)
            if (!std::isfinite(knots[n]) || (n > 0 && knots[n] <= knots[n - 1]))
                detail::fail("value {} of axis {} of a table is {}; they must be finite, and each above the one before",
                             detail::numbered(std::int64_t(n)), detail::numbered(std::int64_t(axis)), knots[n]);
        points *= double(knots.size());
        all.insert(all.end(), knots.begin(), knots.end());
    }
    if (spec.components < 1 || points * spec.components != double(spec.values.size()))
        detail::fail("a table has {} values; give one for each of its {} points and {} components", spec.values.size(),
                     points, spec.components);
    const auto bad = std::ranges::find_if(spec.values, [](double value) { return !std::isfinite(value); });
    if (bad != spec.values.end())
        detail::fail("value {} of a table is {}; all must be finite", bad - spec.values.begin(), *bad);
    return all;
}

}  // namespace

LookupTable::LookupTable(const Runtime& runtime, const TableSpec& spec)
    : values_(runtime, spec.values), knots_(runtime, checked_knots(spec)), lookup_(std::as_const(values_).span()) {
    const double* next = knots_.data();
    for (std::size_t axis = 0; const std::vector<double>& knots : spec.axes) {
        const int count = int(knots.size());
        lookup_.axes_[axis++] = {next, count, knots.front(), knots.back(),
                                 (count - 1) / (knots.back() - knots.front())};
        next += count;
    }
}

}  // namespace ashlar
