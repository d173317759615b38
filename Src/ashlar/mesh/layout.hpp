#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "ashlar/device/runtime.hpp"
#include "ashlar/mesh/box_tree.hpp"
#include "ashlar/mesh/geometry.hpp"

namespace ashlar {

class Layout;
class Region;
class Tiling;

namespace detail {

/// Names something derived from a layout. Each purpose goes with one type.
struct CacheKey {
    std::string_view purpose;
    std::array<Index, 4> parameters{};
    const Layout* partner = nullptr;  ///< a second layout that it depends on
};

}  // namespace detail

/// How one level is stored: disjoint boxes of cells, each owned by a rank. It never changes, and no result depends
/// on it. A cheap handle; copies are equal and share the plans built for them.
class Layout {
public:
    static constexpr int no_limit = 0;  ///< as a `max_box`

    /// The whole domain, dealt to the ranks, in boxes as large as possible but no longer than `max_box`. Throws if that
    /// is negative. Collective.
    Layout(const Runtime& runtime, const Geometry& geometry, Index max_box = no_limit);
    /// These boxes exactly. All ranks give the same list. Without `owners`, the boxes are dealt by size. Throws if a
    /// box is empty, leaves the domain or overlaps another, or `owners` is not one rank for each. Collective.
    Layout(const Runtime& runtime, const Geometry& geometry, std::vector<Box> boxes, std::vector<int> owners = {});
    /// The tiles of `share` on this rank, merged into boxes. The ranks' shares must be disjoint. Collective.
    Layout(const Runtime& runtime, const Tiling& tiling, const Region& share, Index max_box = no_limit);

    [[nodiscard]] const Runtime& runtime() const;
    [[nodiscard]] const Geometry& geometry() const;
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
    /// What `make()` returned, as a shared pointer, the first time that `key` was asked for. It is kept while this
    /// layout and the key's partner live, and must not hold either.
    template <class T, class Make>
    const T& cached(const detail::CacheKey& key, Make&& make) const {
        const void* found = find_cached(key);
        return *static_cast<const T*>(found != nullptr ? found : keep(key, make()));
    }
    /// @endcond

private:
    struct State;
    explicit Layout(std::shared_ptr<State> state) : state_(std::move(state)) {}

    [[nodiscard]] const detail::BoxTree& tree() const;
    [[nodiscard]] const void* find_cached(const detail::CacheKey& key) const;
    [[nodiscard]] const void* keep(const detail::CacheKey& key, std::shared_ptr<const void> value) const;

    std::shared_ptr<State> state_;
};

}  // namespace ashlar
