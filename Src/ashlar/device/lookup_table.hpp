#pragma once

#include "ashlar/base/math.hpp"
#include "ashlar/device/device_array.hpp"

namespace ashlar {

/// A function of one to three variables, by its values on a grid.
struct TableSpec {
    /// For each variable, at least two of its values, in rising order and at any spacing.
    std::vector<std::vector<double>> axes{};
    /// At each point of the grid, with the first variable fastest; then the same for each further component.
    std::vector<double> values{};
    int components = 1;
};

/// A table in device memory that kernels read and interpolate in, such as an equation of state or reaction rates.
class LookupTable {
public:
    /// What a kernel captures.
    class Lookup {
    public:
        /// Linear in each variable between the points of the grid. Beyond its ends a variable counts as the nearest
        /// end. A NaN gives NaN. Variables that the table lacks are ignored.
        ASHLAR_INLINE double operator()(double x, double y = 0, double z = 0) const {
            const Place i = axes_[0].find(x);
            const Place j = axes_[1].find(y);
            const Place k = axes_[2].find(z);
            const auto line = [&](int b, int c) {
                const std::int64_t row = first_ + axes_[0].count * (b + std::int64_t{axes_[1].count} * c);
                return i.blend(values_[row + i.below], values_[row + i.above]);
            };
            const auto plane = [&](int c) {
                return axes_[1].count == 1 ? line(0, c) : j.blend(line(j.below, c), line(j.above, c));
            };
            return axes_[2].count == 1 ? plane(0) : k.blend(plane(k.below), plane(k.above));
        }

        /// Whether no variable lies beyond the grid, or is NaN.
        ASHLAR_INLINE bool covers(double x, double y = 0, double z = 0) const {
            return axes_[0].covers(x) && axes_[1].covers(y) && axes_[2].covers(z);
        }

        /// The lookup of another component than the first. The table must have it.
        ASHLAR_INLINE Lookup component(int number) const {
            Lookup other = *this;
            other.first_ = std::int64_t{number} * axes_[0].count * axes_[1].count * axes_[2].count;
            return other;
        }

    private:
        friend class LookupTable;

        struct Place {
            int below;
            int above;
            double share;

            ASHLAR_INLINE double blend(double low, double high) const { return (1 - share) * low + share * high; }
        };

        struct Axis {
            const double* knots = nullptr;
            int count = 1;
            double lo = 0;
            double hi = 0;
            double intervals_per_unit = 0;

            ASHLAR_INLINE bool covers(double x) const { return count == 1 || (!std::isnan(x) && x >= lo && x <= hi); }

            ASHLAR_INLINE Place find(double x) const {
                if (count == 1) return {0, 0, 0};
                if (std::isnan(x)) return {0, 1, x};
                x = lesser(greater(x, lo), hi);
                // The guess is right for an even spacing, and otherwise narrows the search.
                const int guess = lesser(int((x - lo) * intervals_per_unit), count - 2);
                int below = knots[guess] <= x ? guess : 0;
                int above = knots[guess + 1] >= x ? guess + 1 : count - 1;
                while (above - below > 1) {
                    const int middle = (below + above) / 2;
                    const bool is_below = knots[middle] <= x;
                    below = is_below ? middle : below;
                    above = is_below ? above : middle;
                }
                return {below, above, (x - knots[below]) / (knots[above] - knots[below])};
            }
        };

        explicit Lookup(DeviceSpan<const double> values) : values_(values) {}

        DeviceSpan<const double> values_;
        std::int64_t first_ = 0;
        Axis axes_[3];
    };

    /// Throws unless the spec is as it says, and all its numbers are finite.
    LookupTable(const Runtime& runtime, const TableSpec& spec);

    /// Good while the table lives.
    [[nodiscard]] Lookup lookup() const { return lookup_; }

private:
    DeviceArray<double> values_;
    DeviceArray<double> knots_;
    Lookup lookup_;
};

}  // namespace ashlar
