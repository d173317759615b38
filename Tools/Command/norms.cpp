#include "norms.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/io/files/blocks.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"
#include "finest_cells.hpp"
#include "stored_fluid.hpp"

// Indices here count from the low corner of the domain, since the two states may have different first indices.

namespace ashlar::command {
namespace {

Index cells_in(const Geometry& mesh) { return mesh.domain().extent(); }

/// Of one component, over the fluid of one cell.
struct Mean {
    double sum = 0;
    double weight = 0;
    double volume = 0;

    [[nodiscard]] double value() const { return sum / weight; }
};

/// One component of one state, seen on any mesh that its levels nest in.
class Averager {
public:
    Averager(const StoredState& state, const std::string& name) : cells_(state), component_(state.component(name)) {
        require_known_fluid(state);
    }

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
    [[nodiscard]] std::vector<Mean> means(const Geometry& mesh, const Box& cells) const {
        std::vector<Mean> found(cells.size());
        for (int level = first_level_for(mesh); level < cells_.level_count(); ++level) {
            const Index ratio = floor_divide(cells_in(cells_.mesh(level)), cells_in(mesh));
            const Index first = cells_.mesh(level).domain().lo;
            cells_.for_each(level, cells.refined(ratio).shifted(first), component_,
                            [&](Index fine, double value, double volume) {
                                if (volume == 0) return;
                                // The mean of a single value is to be that value, with no rounding.
                                const double weight = ratio == 1 ? 1 : volume;
                                Mean& mean = found[cells.ordinal(floor_divide(fine - first, ratio))];
                                mean = {mean.sum + value * weight, mean.weight + weight, mean.volume + volume};
                            });
        }
        return found;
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

// Along each axis it has the cells of whichever is coarser there.
Geometry common_mesh(const Geometry& one, const Geometry& other) {
    if (all_at_most(cells_in(one), cells_in(other))) return one;
    if (all_at_most(cells_in(other), cells_in(one))) return other;
    DomainSpec spec = one.spec();
    const DomainSpec of_other = other.spec();
    for (int axis = 0; axis < one.dimensions(); ++axis) {
        if (spec.cells[axis] <= of_other.cells[axis]) continue;
        spec.cells[axis] = of_other.cells[axis];
        spec.nodes[axis] = of_other.nodes[axis];
    }
    return Geometry(spec);
}

// What a level of one state has in common with a level of the other. Each comes once, and after those that it refines.
std::vector<Geometry> common_meshes(const StoredState& a, const StoredState& b) {
    const Geometry& of_a = a.contents().levels[0].geometry;
    const Geometry& of_b = b.contents().levels[0].geometry;
    if (of_a.dimensions() != of_b.dimensions() || detail::axis_of_unequal_extent(of_a, of_b))
        detail::fail("'{}' and '{}' have different domains, so there are no norms: ashlar info shows their extents",
                     a.path(), b.path());
    std::vector<Geometry> meshes;
    for (const StoredLevel& one : a.contents().levels)
        for (const StoredLevel& other : b.contents().levels) {
            const Index first = cells_in(one.geometry);
            const Index second = cells_in(other.geometry);
            for (int axis = 0; axis < 3; ++axis)
                if (first[axis] % second[axis] != 0 && second[axis] % first[axis] != 0)
                    detail::fail(
                        "'{}' and '{}' have levels of {} and {} cells, and along each axis norms need the one to be a "
                        "whole multiple of the other",
                        a.path(), b.path(), detail::per_axis(first, of_a.dimensions(), " x "),
                        detail::per_axis(second, of_a.dimensions(), " x "));
            const Geometry mesh = common_mesh(one.geometry, other.geometry);
            if (std::ranges::count(meshes, cells_in(mesh), cells_in) == 0) meshes.push_back(mesh);
        }
    if (const auto difference = detail::unequal_shape(of_a, of_b))
        detail::fail("'{}' and '{}' have different meshes, so there are no norms: {}", a.path(), b.path(), *difference);
    std::ranges::sort(meshes, {}, [](const Geometry& mesh) {
        const Index cells = mesh.domain().extent();
        return std::tuple(mesh.domain().size(), cells.x, cells.y);
    });
    return meshes;
}

/// Descends from the coarsest mesh into each cell that both states resolve more finely, and adds up the others.
class Descent {
public:
    Descent(const StoredState& a, const StoredState& b, const std::string& name)
        : meshes_(common_meshes(a, b)), a_(a, name), b_(b, name) {}

    Norms run() {
        const Box domain = Box::of_extent(cells_in(meshes_[0]));
        for (const Box& block : detail::blocks_of({&domain, 1}, meshes_[0]))
            take(0, block, std::vector(block.size(), true));
        if (volume_ == 0) detail::fail("the two plots have no fluid in common, so there are no norms");
        return {norms_.l1 / volume_, std::sqrt(norms_.l2 / volume_), norms_.max, norms_.largest_value};
    }

private:
    void take(std::size_t number, const Box& cells, std::vector<bool> is_wanted) {
        const Geometry& mesh = meshes_[number];
        for (std::size_t next = number + 1; next < meshes_.size(); ++next) {
            const Geometry& finer = meshes_[next];
            if (!all_at_most(cells_in(mesh), cells_in(finer))) continue;
            std::vector<bool> descends = a_.resolves(mesh, cells, finer);
            const std::vector<bool> in_b = b_.resolves(mesh, cells, finer);
            for (std::size_t n = 0; n < descends.size(); ++n) {
                descends[n] = descends[n] && in_b[n] && is_wanted[n];
                is_wanted[n] = is_wanted[n] && !descends[n];
            }
            if (std::ranges::count(descends, true) > 0) take_children(number, next, cells, descends);
        }
        if (std::ranges::count(is_wanted, true) > 0) add(mesh, cells, is_wanted);
    }

    void take_children(std::size_t number, std::size_t next, const Box& parents, const std::vector<bool>& descends) {
        const Index ratio = floor_divide(cells_in(meshes_[next]), cells_in(meshes_[number]));
        const Box children = parents.refined(ratio);
        for (const Box& block : detail::blocks_of({&children, 1}, meshes_[number])) {
            std::vector<bool> is_wanted(block.size());
            for_each_point(block, [&](Index cell) {
                is_wanted[block.ordinal(cell)] = descends[parents.ordinal(floor_divide(cell, ratio))];
            });
            if (std::ranges::count(is_wanted, true) > 0) take(next, block, std::move(is_wanted));
        }
    }

    void add(const Geometry& mesh, const Box& cells, const std::vector<bool>& is_wanted) {
        const std::vector<Mean> of_a = a_.means(mesh, cells);
        const std::vector<Mean> of_b = b_.means(mesh, cells);
        for (std::size_t n = 0; n < is_wanted.size(); ++n) {
            // Two resolutions place a body's wall a little differently, and only their common fluid can be compared.
            const double volume = std::min(of_a[n].volume, of_b[n].volume);
            if (!is_wanted[n] || volume == 0) continue;
            const double a = of_a[n].value();
            const double b = of_b[n].value();
            const double gap = gap_between(a, b);
            volume_ += volume;
            norms_.l1 += gap * volume;
            norms_.l2 += gap * gap * volume;
            norms_.max = std::max(norms_.max, gap);
            if (std::isfinite(a) && std::isfinite(b))
                norms_.largest_value = std::max({norms_.largest_value, std::abs(a), std::abs(b)});
        }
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
