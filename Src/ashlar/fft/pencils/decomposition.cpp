#include "ashlar/fft/pencils/decomposition.hpp"

#include <limits>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline fft {
namespace {

// Pencils need a second transpose, and so must be this much smaller than slabs to be worth it.
constexpr double cost_of_pencils = 1.5;

int half_of(const TransformAxis& axis) { return axis.length / 2 + 1; }

Box share_of(const Box& box, int axis, int count, int parts, int part) {
    const auto start = [&](std::int64_t n) { return int(count * n / parts); };
    return box.with(axis, start(part), start(part + 1) - 1);
}

}  // namespace

Decomposition::Decomposition(const TransformAxes& axes, int ranks) : axes_(axes) {
    const auto largest_share = [](int before, int after, int parts) {
        return greater(double(ceil_divide(before, parts)) / before, double(ceil_divide(after, parts)) / after);
    };
    double least = HUGE_VAL;
    for (int rows = 1; rows <= lesser(ranks, lesser(axes[1].points, half_of(axes[0]))); ++rows) {
        const int columns = lesser(ranks / rows, lesser(axes[2].points, half_of(axes[1])));
        const double cost = largest_share(axes[1].points, half_of(axes[0]), rows) *
                            largest_share(axes[2].points, half_of(axes[1]), columns) *
                            (rows > 1 && axes[2].points > 1 ? cost_of_pencils : 1);
        if (cost >= least) continue;
        least = cost;
        rows_ = rows;
        columns_ = columns;
    }
    stages_.push_back({0, 2});
    for (const int axis : {1, 2}) {
        if ((axis == 1 ? rows_ : columns_) == 1) continue;
        stages_.back().last = axis - 1;
        stages_.push_back({axis, 2});
    }
    for (int rank = 0; rank < rows_ * columns_; ++rank)
        for (const Stage stage : stages_) {
            std::int64_t values = 0;
            for (const Box& box : boxes(stage, true, rank)) values += box.size();
            if (values > std::numeric_limits<int>::max())
                fail("a transform of {} by {} by {} points would give a rank over 2^31 values; use more ranks",
                     axes[0].length, axes[1].length, axes[2].length);
        }
}

Index Decomposition::extent(Stage stage, bool is_after) const {
    const auto along = [&](int axis) {
        if (axis >= (is_after ? stage.last + 1 : stage.first)) return axes_[axis].points;
        return axis == 0 ? 2 * half_of(axes_[0]) : axes_[axis].length;
    };
    return {along(0), along(1), along(2)};
}

std::vector<Box> Decomposition::boxes(Stage stage, bool is_after, int rank) const {
    if (rank >= rows_ * columns_) return {};
    const int row = rank % rows_;
    const int column = rank / rows_;
    Box box = Box::of_extent(extent(stage, is_after));
    if (!stage.has(0)) box = share_of(box, 0, half_of(axes_[0]), rows_, row).refined({2, 1, 1});
    if (!stage.has(2)) box = share_of(box, 2, axes_[2].points, columns_, column);
    if (stage.has(1)) return {box};
    if (stage.last == 0) return {share_of(box, 1, axes_[1].points, rows_, row)};

    const int length = axes_[1].length;
    box = share_of(box, 1, half_of(axes_[1]), columns_, column);
    const Box partners = box.with(1, greater(length - box.hi.y, half_of(axes_[1])), length - greater(box.lo.y, 1));
    if (partners.empty()) return {box};
    return {box, partners};
}

}  // namespace ashlar::detail::inline fft
