#include "ashlar/particles/redistribute/box_finder.hpp"

namespace ashlar::detail::inline particles {
namespace {

std::vector<BoxFinder::Home> homes_of(const Layout& layout) {
    std::vector<int> counts(layout.runtime().ranks().size());
    std::vector<BoxFinder::Home> homes;
    homes.reserve(layout.owners().size());
    for (const int owner : layout.owners()) homes.push_back({owner, counts[owner]++});
    return homes;
}

std::vector<Box> local_boxes_of(const Layout& layout) {
    std::vector<Box> boxes;
    boxes.reserve(layout.local().size());
    for (const int box : layout.local()) boxes.push_back(layout.boxes()[box]);
    return boxes;
}

struct OwnedFinder {
    DeviceArray<BoxTree::Node> nodes;
    DeviceArray<BoxFinder::Home> homes;
    DeviceArray<Box> local_boxes;
    BoxFinder finder;

    explicit OwnedFinder(const Layout& layout)
        : nodes(layout.runtime(), BoxTree(layout.boxes()).nodes()),
          homes(layout.runtime(), homes_of(layout)),
          local_boxes(layout.runtime(), local_boxes_of(layout)),
          finder{Straightening::of(layout), nodes.data(), int(nodes.size()), homes.data(), local_boxes.data()} {}
};

}  // namespace

const BoxFinder& BoxFinder::of(const Layout& layout) {
    struct Key : CacheKey<OwnedFinder> {};
    return layout.cached<Key>({}, [&] { return OwnedFinder(layout); }).finder;
}

DeviceArray<BoxFinder> BoxFinder::of_levels(const Hierarchy& hierarchy) {
    std::vector<BoxFinder> finders;
    finders.reserve(hierarchy.levels().size());
    for (const Level& level : hierarchy.levels()) finders.push_back(of(level.layout));
    return {hierarchy.runtime(), finders};
}

}  // namespace ashlar::detail::inline particles
