#pragma once

#include <span>
#include <vector>

#include "ashlar/base/box.hpp"

namespace ashlar {

/// Any set of points, such as the tiles of a level. Equal sets are stored alike, however they were made.
class Region {
public:
    Region() = default;
    /// The union of `boxes`, which may overlap.
    explicit Region(std::span<const Box> boxes);
    explicit Region(const Box& box);

    [[nodiscard]] bool empty() const { return runs_.empty(); }
    /// The number of points.
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] bool contains(Index point) const;

    /// The set as disjoint boxes: as long as possible in x, then joined in y, then in z.
    [[nodiscard]] std::vector<Box> boxes() const;

    /// The union.
    friend Region operator|(const Region& a, const Region& b);
    /// The points of `a` that are not in `b`.
    friend Region operator-(const Region& a, const Region& b);
    /// The intersection.
    friend Region operator&(const Region& a, const Region& b) { return a - (a - b); }
    friend bool operator==(const Region&, const Region&) = default;

private:
    /// Consecutive points along x.
    struct Run {
        std::int64_t row;  // ordered by z, then y
        int first;
        int last;

        friend auto operator<=>(const Run&, const Run&) = default;
    };

    void sort_runs();
    void join_sorted_runs();

    std::vector<Run> runs_;  // sorted, and never touching
};

}  // namespace ashlar
