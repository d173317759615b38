#include "norms.hpp"

#include <algorithm>
#include <cmath>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "finest_cells.hpp"

// Indices here count from the low corner of the domain, since the two states may have different first indices.

namespace ashlar::command {
namespace {

Index cells_in(const Geometry& mesh) { return mesh.domain().extent(); }

/// One component of one state, seen on any mesh that its levels nest in.
class Averager {
public:
    Averager(const StoredState& state, const std::string& name) : cells_(state), component_(state.component(name)) {}

    /// Whether each of the `cells` of `mesh` is wholly covered by a level that is at least as fine as `finer`.
    [[nodiscard]] std::vector<bool> resolves(const Geometry& mesh, const Box& cells, const Geometry& finer) const {
        std::vector<bool> is_whole(cells.size());
        const int level = first_level_for(finer);
        if (level == cells_.level_count()) return is_whole;
        const Index ratio = floor_divide(cells_in(cells_.mesh(level)), cells_in(mesh));
        const Index first = cells_.mesh(level).domain().lo;
        std::vector<std::int64_t> counts(cells.size());
        cells_.boxes(level).for_each_overlap(
            cells.refined(ratio).shifted(first), [&](int /*number*/, const Box& stored) {
                const Box box = stored.shifted(-first);
                for_each_point(box.coarsened(ratio) & cells, [&](Index cell) {
                    const Box children = Box{cell, cell}.refined(ratio);
                    is_whole[cells.ordinal(cell)] =
                        (counts[cells.ordinal(cell)] += (children & box).size()) == children.size();
                });
            });
        return is_whole;
    }

    /// The mean of the finest values over each cell. It is right for those that the state resolves.
    [[nodiscard]] std::vector<double> means(const Geometry& mesh, const Box& cells, const CellVolumes& volumes) const {
        std::vector<double> sums(cells.size());
        for (int level = first_level_for(mesh); level < cells_.level_count(); ++level) {
            const Index ratio = floor_divide(cells_in(cells_.mesh(level)), cells_in(mesh));
            const Index first = cells_.mesh(level).domain().lo;
            cells_.for_each(level, cells.refined(ratio).shifted(first), component_,
                            [&](Index fine, double value, double volume) {
                                const Index cell = floor_divide(fine - first, ratio);
                                sums[cells.ordinal(cell)] +=
                                    ratio == 1 ? value : value * (volume / volumes(cell + mesh.domain().lo));
                            });
        }
        return sums;
    }

private:
    [[nodiscard]] int first_level_for(const Geometry& mesh) const {
        int level = 0;
        while (level < cells_.level_count() && !all_at_most(cells_in(mesh), cells_in(cells_.mesh(level)))) ++level;
        return level;
    }

    FinestCells cells_;
    int component_;
};

void require_one_domain(const StoredState& a, const StoredState& b) {
    const Geometry& one = a.contents().levels[0].geometry;
    const Geometry& other = b.contents().levels[0].geometry;
    const auto difference = one.dimensions() != other.dimensions() || detail::axis_of_unequal_extent(one, other)
                                ? std::optional<std::string>("ashlar info shows their extents")
                                : detail::unequal_shape(one, other);
    if (difference)
        detail::fail("'{}' and '{}' have different domains, so there are no norms: {}", a.path(), b.path(),
                     *difference);
}

// Those of both states' levels, each once, the coarsest first.
std::vector<Geometry> nested_meshes(const StoredState& a, const StoredState& b) {
    require_one_domain(a, b);
    std::vector<Geometry> meshes;
    for (const StoredState* state : {&a, &b})
        for (const StoredLevel& level : state->contents().levels)
            if (std::ranges::count(meshes, cells_in(level.geometry), cells_in) == 0) meshes.push_back(level.geometry);
    std::ranges::sort(meshes, {}, [](const Geometry& mesh) { return mesh.domain().size(); });
    for (std::size_t n = 1; n < meshes.size(); ++n) {
        const Index coarse = cells_in(meshes[n - 1]);
        const Index fine = cells_in(meshes[n]);
        if (floor_divide(fine, coarse) * coarse != fine)
            detail::fail(
                "'{}' and '{}' have levels of {} and {} cells, and norms need the one to be a whole multiple of the "
                "other",
                a.path(), b.path(), detail::per_axis(coarse, meshes[n].dimensions(), " x "),
                detail::per_axis(fine, meshes[n].dimensions(), " x "));
    }
    return meshes;
}

/// Descends from the coarsest mesh into each cell that both states resolve more finely, and adds up the others.
class Descent {
public:
    Descent(const StoredState& a, const StoredState& b, const std::string& name)
        : meshes_(nested_meshes(a, b)), a_(a, name), b_(b, name) {}

    Norms run() {
        const Box domain = Box::of_extent(cells_in(meshes_[0]));
        for (const Box& block : detail::blocks_of({&domain, 1}, meshes_[0]))
            take(0, block, std::vector(block.size(), true));
        return {norms_.l1 / volume_, std::sqrt(norms_.l2 / volume_), norms_.max, norms_.largest_value};
    }

private:
    void take(std::size_t number, const Box& cells, std::vector<bool> is_wanted) {
        const Geometry& mesh = meshes_[number];
        if (number + 1 < meshes_.size()) {
            const Geometry& finer = meshes_[number + 1];
            std::vector<bool> descends = a_.resolves(mesh, cells, finer);
            const std::vector<bool> in_b = b_.resolves(mesh, cells, finer);
            for (std::size_t n = 0; n < descends.size(); ++n) {
                descends[n] = descends[n] && in_b[n] && is_wanted[n];
                is_wanted[n] = is_wanted[n] && !descends[n];
            }
            if (std::ranges::count(descends, true) > 0) take_children(number, cells, descends);
        }
        if (std::ranges::count(is_wanted, true) > 0) add(mesh, cells, is_wanted);
    }

    void take_children(std::size_t number, const Box& parents, const std::vector<bool>& descends) {
        const Index ratio = floor_divide(cells_in(meshes_[number + 1]), cells_in(meshes_[number]));
        const Box children = parents.refined(ratio);
        for (const Box& block : detail::blocks_of({&children, 1}, meshes_[number])) {
            std::vector<bool> is_wanted(block.size());
            for_each_point(block, [&](Index cell) {
                is_wanted[block.ordinal(cell)] = descends[parents.ordinal(floor_divide(cell, ratio))];
            });
            if (std::ranges::count(is_wanted, true) > 0) take(number + 1, block, std::move(is_wanted));
        }
    }

    void add(const Geometry& mesh, const Box& cells, const std::vector<bool>& is_wanted) {
        const CellVolumes volumes(mesh, cells.shifted(mesh.domain().lo));
        const std::vector<double> of_a = a_.means(mesh, cells, volumes);
        const std::vector<double> of_b = b_.means(mesh, cells, volumes);
        for_each_point(cells, [&](Index cell) {
            if (!is_wanted[cells.ordinal(cell)]) return;
            const double a = of_a[cells.ordinal(cell)];
            const double b = of_b[cells.ordinal(cell)];
            const double gap = gap_between(a, b);
            const double volume = volumes(cell + mesh.domain().lo);
            volume_ += volume;
            norms_.l1 += gap * volume;
            norms_.l2 += gap * gap * volume;
            norms_.max = std::max(norms_.max, gap);
            if (std::isfinite(a) && std::isfinite(b))
                norms_.largest_value = std::max({norms_.largest_value, std::abs(a), std::abs(b)});
        });
    }

    std::vector<Geometry> meshes_;
    Averager a_;
    Averager b_;
    Norms norms_;  // as sums, until the end
    double volume_ = 0;
};

}  // namespace

double gap_between(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}

Norms difference_between(const StoredState& a, const StoredState& b, const std::string& component) {
    return Descent(a, b, component).run();
}

}  // namespace ashlar::command
