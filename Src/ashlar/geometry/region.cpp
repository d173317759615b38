#include "ashlar/geometry/region.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

constexpr std::int64_t rows_per_plane = std::int64_t{1} << 32;

std::int64_t row_of(int y, int z) { return z * rows_per_plane + (y + rows_per_plane / 2); }

// Joins `slices`, one point thick along `axis` and sorted by z, y and x, with equal slices in the layer before.
std::vector<Box> stack(const std::vector<Box>& slices, int axis) {
    const auto order = [axis](const Box& box) {
        const Index lo = box.lo.with(axis, 0);
        return std::tuple(lo.z, lo.y, lo.x);
    };
    std::vector<Box> stacks;
    std::vector<std::size_t> below;  // the stacks that reach the previous layer, in order
    std::vector<std::size_t> here;
    std::size_t candidate = 0;
    for (std::size_t n = 0; n < slices.size(); ++n) {
        const Box& slice = slices[n];
        if (n > 0 && (slice.lo[axis] != slices[n - 1].lo[axis] || slice.lo.z != slices[n - 1].lo.z)) {
            below.swap(here);
            here.clear();
            candidate = 0;
        }
        while (candidate < below.size() && order(stacks[below[candidate]]) < order(slice)) ++candidate;
        if (candidate < below.size()) {
            Box& under = stacks[below[candidate]];
            if (under.with(axis, under.hi[axis] + 1, under.hi[axis] + 1) == slice) {
                under.hi = slice.hi;
                here.push_back(below[candidate]);
                continue;
            }
        }
        here.push_back(stacks.size());
        stacks.push_back(slice);
    }
    return stacks;
}

}  // namespace

Region::Region(const Box& box) : Region(std::span(&box, 1)) {}

Region::Region(std::span<const Box> boxes) {
    constexpr std::int64_t most_runs = std::int64_t{1} << 28;
    std::int64_t count = 0;
    for (const Box& box : boxes) count += box.empty() ? 0 : box.extent().with(0, 1).product();
    if (count > most_runs)
        detail::fail("a region of {} rows is past the limit of {} on one rank; use more ranks", count, most_runs);

    runs_.reserve(count);
    for (const Box& box : boxes)
        if (!box.empty())
            for_each_point(box.with(0, 0, 0),
                           [&](Index at) { runs_.push_back({row_of(at.y, at.z), box.lo.x, box.hi.x}); });
    sort_runs();
    join_sorted_runs();
}

// Rows are usually no more than the runs, and then a counting sort by row takes linear time.
void Region::sort_runs() {
    if (std::is_sorted(runs_.begin(), runs_.end())) return;
    const auto place_of = [](const Run& run) {
        const auto z = int(run.row >> 32);
        return Index(0, int(run.row - row_of(0, z)), z);
    };
    Box rows{place_of(runs_.front()), place_of(runs_.front())};
    for (const Run& run : runs_) rows = hull(rows, {place_of(run), place_of(run)});
    if (rows.size() > 4 * std::ssize(runs_)) return std::sort(runs_.begin(), runs_.end());

    std::vector<int> ends(rows.size() + 1);
    for (const Run& run : runs_) ++ends[rows.ordinal(place_of(run)) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Run> sorted(runs_.size());
    for (const Run& run : runs_) sorted[ends[rows.ordinal(place_of(run))]++] = run;
    for (int start = 0; const int end : ends) {
        if (end - start > 1) std::sort(sorted.begin() + start, sorted.begin() + end);
        start = end;
    }
    runs_ = std::move(sorted);
}

void Region::join_sorted_runs() {
    std::size_t kept = 0;
    for (const Run& run : runs_) {
        if (kept > 0 && runs_[kept - 1].row == run.row && run.first - 1 <= runs_[kept - 1].last)
            runs_[kept - 1].last = std::max(runs_[kept - 1].last, run.last);
        else
            runs_[kept++] = run;
    }
    runs_.resize(kept);
}

std::int64_t Region::size() const {
    std::int64_t points = 0;
    for (const Run& run : runs_) points += std::int64_t{run.last} - run.first + 1;
    return points;
}

bool Region::contains(Index point) const {
    const Run probe{row_of(point.y, point.z), point.x, std::numeric_limits<int>::max()};
    const auto after = std::upper_bound(runs_.begin(), runs_.end(), probe);
    return after != runs_.begin() && std::prev(after)->row == probe.row && std::prev(after)->last >= point.x;
}

std::vector<Box> Region::boxes() const {
    std::vector<Box> rows;
    rows.reserve(runs_.size());
    for (const Run& run : runs_) {
        const auto z = int(run.row >> 32);
        const auto y = int(run.row - row_of(0, z));
        rows.push_back({{run.first, y, z}, {run.last, y, z}});
    }
    return stack(stack(rows, 1), 2);
}

Region operator|(const Region& a, const Region& b) {
    Region both;
    both.runs_.resize(a.runs_.size() + b.runs_.size());
    std::merge(a.runs_.begin(), a.runs_.end(), b.runs_.begin(), b.runs_.end(), both.runs_.begin());
    both.join_sorted_runs();
    return both;
}

Region operator-(const Region& a, const Region& b) {
    Region rest;
    auto next = b.runs_.begin();
    for (Region::Run run : a.runs_) {
        while (next != b.runs_.end() && std::tie(next->row, next->last) < std::tie(run.row, run.first)) ++next;
        for (auto hole = next; hole != b.runs_.end() && hole->row == run.row && hole->first <= run.last; ++hole) {
            if (hole->first > run.first) rest.runs_.push_back({run.row, run.first, hole->first - 1});
            run.first = hole->last + 1;
        }
        if (run.first <= run.last) rest.runs_.push_back(run);
    }
    return rest;
}

}  // namespace ashlar
