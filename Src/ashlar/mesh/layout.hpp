#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/device/runtime.hpp"
#include "ashlar/geometry/geometry.hpp"
#include "ashlar/mesh/cut_cells.hpp"
#include "ashlar/mesh/layout/box_tree.hpp"
#include "ashlar/mesh/layout/level_clock.hpp"
#include "ashlar/mesh/layout/plan_cache.hpp"
#include "ashlar/mesh/metric.hpp"

namespace ashlar {

class Region;
class Tiling;
namespace detail::inline mesh {
class CutTable;
class MetricTables;
}  // namespace detail::inline mesh

/// How one level is stored: disjoint boxes of cells, each owned by a rank. It never changes, and no result depends
/// on it. A cheap handle; copies are equal and share the plans built for them.
class Layout {
public:
    static constexpr int no_limit = 0;  ///< as a `max_box`

    /// The whole domain, divided among the ranks, in boxes as large as possible but no longer than `max_box`. Throws if
    /// that is negative. Collective.
    Layout(const Runtime& runtime, const Geometry& geometry, Index max_box = no_limit);
    /// These boxes exactly. All ranks give the same list. Without `owners`, the boxes are assigned by size. Throws if a
    /// box is empty, leaves the domain or overlaps another, or `owners` is not one rank for each. Collective.
    Layout(const Runtime& runtime, const Geometry& geometry, std::vector<Box> boxes, std::vector<int> owners = {});
    /// The tiles of `share` on this rank, merged into boxes. The ranks' shares must be disjoint. Collective.
    Layout(const Runtime& runtime, const Tiling& tiling, const Region& share, Index max_box = no_limit);

    [[nodiscard]] const Runtime& runtime() const;
    [[nodiscard]] const Geometry& geometry() const;
    /// For kernels to capture.
    [[nodiscard]] Metric metric() const;
    /// The same for code on the host.
    [[nodiscard]] Metric host_metric() const;
    /// Whether a body cuts it: see `embed`.
    [[nodiscard]] bool has_body() const { return cut_table() != nullptr; }
    /// For kernels to capture.
    [[nodiscard]] CutCells cut_cells() const;
    /// The number of the level of a hierarchy whose boxes these are; otherwise 0.
    [[nodiscard]] int level() const;
    /// Of all ranks.
    [[nodiscard]] const std::vector<Box>& boxes() const;
    /// The rank of each box.
    [[nodiscard]] const std::vector<int>& owners() const;
    /// Of all ranks.
    [[nodiscard]] std::int64_t cell_count() const;

    /// The numbers, in `boxes()`, of this rank's boxes, ascending. A position in this list is a *local* number.
    [[nodiscard]] const std::vector<int>& local() const;
    [[nodiscard]] int local_count() const { return int(local().size()); }
    /// `local_number` must be below `local_count()`.
    [[nodiscard]] const Box& local_box(int local_number) const { return boxes()[local()[local_number]]; }
    [[nodiscard]] std::int64_t local_cell_count() const;
    /// The inverse of `local`. Throws unless this rank owns the box.
    [[nodiscard]] int local_number(int box_number) const;

    /// The same boxes and owners in coarser cells, kept while this layout lives. Throws unless each box is whole coarse
    /// cells.
    [[nodiscard]] const Layout& coarsened(Index ratio) const;

    /// Calls `visit(box_number, part, shift)` for each `part` of `cells` that, once shifted by whole periods, lies in
    /// a box.
    template <class Visit>
    void for_each_overlap(const Box& cells, Visit&& visit) const {
        const detail::BoxTree& boxes = tree();
        geometry().for_each_image(cells, [&](Index shift) {
            boxes.for_each_overlap(cells.shifted(shift), [&](int number, const Box& box) {
                visit(number, box.shifted(-shift) & cells, shift);
            });
        });
    }

    /// Whether they are copies of one layout.
    friend bool operator==(const Layout&, const Layout&) = default;

    /// @cond LIBRARY
    /// After this, several threads may call `for_each_overlap` at once.
    void prepare_searches() const { static_cast<void>(tree()); }
    /// For the hierarchy that makes it a level.
    void set_level(int number) const;
    /// Before anything has been derived from it.
    void set_cut_table(std::shared_ptr<const detail::CutTable> table) const;
    /// Null unless it has a body.
    [[nodiscard]] const detail::CutTable* cut_table() const;
    /// A new layout that shares nothing else with this one. A geometry must have the same domain.
    [[nodiscard]] Layout with_same_boxes() const { return with_same_boxes(geometry()); }
    [[nodiscard]] Layout with_same_boxes(const Geometry& elsewhere) const;
    /// Throws if it has a body, saying that `user` cannot deal with one.
    void require_no_body(std::string_view user) const;
    /// It stays at zero unless the layout is a level's.
    [[nodiscard]] detail::LevelClock& clock() const;

    /// What `make()` returned the first time that it was asked for. It is kept while this layout lives, and must not
    /// hold a copy of the layout.
    template <class Key, class Make>
    const typename Key::Value& cached(const typename Key::Parameters& parameters, const Make& make) const {
        return cache().get<Key>(parameters, nullptr, make);
    }
    /// The same for something that also depends on a second layout, and is kept while both live.
    template <class Key, class Make>
    const typename Key::Value& cached(const typename Key::Parameters& parameters, const Layout& partner,
                                      const Make& make) const {
        return cache().get<Key>(parameters, partner.state_.owner(), make);
    }
    /// @endcond

private:
    struct State;
    explicit Layout(detail::Shared<State> state) : state_(std::move(state)) {}

    [[nodiscard]] const detail::BoxTree& tree() const;
    [[nodiscard]] detail::PlanCache& cache() const;
    [[nodiscard]] const detail::MetricTables& metric_tables() const;

    detail::Shared<State> state_;
};

/// Calls `use` with a `UniformMetric` if the mesh is uniform, and otherwise with its `Metric`. A kernel that is a
/// template of the two then pays nothing for tables where it needs none.
template <class Use>
auto with_metric(const Layout& layout, const Use& use) {
    return layout.geometry().is_uniform() ? use(UniformMetric{layout.geometry()}) : use(layout.metric());
}

}  // namespace ashlar
