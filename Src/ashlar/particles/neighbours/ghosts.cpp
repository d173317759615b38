#include "ashlar/particles/neighbours/ghosts.hpp"

#include <algorithm>

#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/particles/cell_of.hpp"
#include "ashlar/particles/redistribute/box_finder.hpp"

namespace ashlar::detail::inline particles {
namespace {

constexpr int own_image = 13;

ASHLAR_INLINE Point image_of(Point position, int image, const Geometry& geometry) {
    const Index periods = Box{-1, 1}.point(image);
    const auto along = [&](int axis) {
        return position[axis] + periods[axis] * (geometry.hi()[axis] - geometry.lo()[axis]);
    };
    return {along(0), along(1), along(2)};
}

// A ghost that some rank wants, as a sort key.
struct Want {
    static constexpr int rank_shift = 38;
    std::uint64_t key;

    ASHLAR_INLINE static Want of(int rank, int image, std::int64_t row) {
        return {std::uint64_t(rank) << rank_shift | std::uint64_t(image) << 33 | std::uint64_t(row)};
    }
    ASHLAR_INLINE int image() const { return int(key >> 33 & 31); }
    ASHLAR_INLINE std::int64_t row() const { return std::int64_t(key << 31 >> 31); }
};

// Counts the wants for each particle into `starts`, or, given `keys`, lists them. Some come more than once.
struct FindWants {
    ConstRecords records;
    const BoxFinder* finders;
    int levels;
    double distance;
    int rank;
    int rank_count;
    std::int64_t* starts;
    std::uint64_t* keys;

    // Those of the domain within the distance, and a little more for round-off.
    ASHLAR_INLINE Box cells_near(const Straightening& mesh, Point position) const {
        const Geometry& geometry = mesh.uniform;
        Box cells = geometry.domain();
        for (int axis = 0; axis < geometry.dimensions(); ++axis) {
            const double reach = distance + 1e-12 * (distance + std::abs(position[axis]));
            const double low = greater(position[axis] - reach, geometry.lo()[axis]);
            const double high = lesser(position[axis] + reach, geometry.hi()[axis]);
            if (low > high) return {};
            const auto cell_at = [&](double x) {
                return mesh.metric ? mesh.metric.index_of(axis, x) : locate(geometry, axis, x);
            };
            cells = cells.with(axis, cell_at(low), cell_at(high));
        }
        return cells;
    }

    ASHLAR_INLINE void operator()(std::int64_t row) const {
        std::int64_t next = keys != nullptr ? starts[row] : 0;
        int first_level = 0;
        ASHLAR_PER_THREAD(first_level);
        const Geometry& coarsest = finders[first_level].mesh.uniform;
        const Box images{-coarsest.periodic(), coarsest.periodic()};
        for (int image = 0; image < 27; ++image) {
            if (!images.contains(Box{-1, 1}.point(image)) || (image == own_image && rank_count == 1)) continue;
            const Point position = image_of(records[row].position(), image, coarsest);
            int latest = -1;
            for (int level = first_level; level < levels; ++level) {
                const BoxFinder& finder = finders[level];
                const Box cells = cells_near(finder.mesh, position);
                if (cells.empty()) break;
                BoxTree::search(finder.nodes, finder.node_count, cells, [&](int box, const Box& /*bounds*/) {
                    const int owner = finder.homes[box].rank;
                    if (owner == latest || (owner == rank && image == own_image)) return;
                    latest = owner;
                    if (keys != nullptr) keys[next] = Want::of(owner == rank ? rank_count : owner, image, row).key;
                    ++next;
                });
            }
        }
        if (keys == nullptr) starts[row] = next;
    }
};

struct FlagFirsts {
    const std::uint64_t* keys;
    std::uint8_t* flags;
    ASHLAR_INLINE void operator()(std::int64_t n) const { flags[n] = n == 0 || keys[n] != keys[n - 1] ? 1 : 0; }
};

struct PickKeys {
    const std::uint64_t* keys;
    const std::int64_t* places;
    std::uint64_t* picked;
    ASHLAR_INLINE void operator()(std::int64_t n) const { picked[n] = keys[places[n]]; }
};

struct MarkOwn {
    Records records;
    ASHLAR_INLINE void operator()(std::int64_t row) const { records[row].place() = own_image; }
};

struct MakeGhosts {
    ConstRecords own;
    const std::uint64_t* wanted;
    Geometry geometry;
    Records ghosts;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const Want want{wanted[n]};
        for (int word = 0; word < own.width; ++word) ghosts[n].words[word] = own[want.row()].words[word];
        ghosts[n].place() = want.image();
        ghosts[n].set_position(image_of(own[want.row()].position(), want.image(), geometry));
    }
};

DeviceArray<std::uint64_t> find_wants(const Population& all, ConstRecords own, std::int64_t count, double distance) {
    const Runtime& runtime = all.runtime();
    const DeviceArray<BoxFinder> finders = BoxFinder::of_levels(all.hierarchy);
    DeviceArray<std::int64_t> starts(runtime, count + 1);
    starts.set_to_zero();
    FindWants find{
        own,           finders.data(), int(finders.size()), distance, runtime.ranks().rank(), runtime.ranks().size(),
        starts.data(), nullptr};
    for_each_index("particles: find ghosts", runtime, count, find);
    DeviceArray<std::uint64_t> keys(runtime, counts_to_starts(runtime, starts));
    find.keys = keys.data();
    for_each_index("particles: find ghosts", runtime, count, find);

    DeviceArray<std::int64_t> unused(runtime, keys.size());
    unused.set_to_zero();
    sort_by_key(runtime, keys.span(), unused.span(),
                Want::rank_shift + int(std::bit_width(unsigned(runtime.ranks().size()))));
    DeviceArray<std::uint8_t> flags(runtime, keys.size());
    for_each_index("particles: find ghosts", runtime, std::ssize(keys), FlagFirsts{keys.data(), flags.data()});
    const DeviceArray<std::int64_t> firsts = select(runtime, flags.span());
    DeviceArray<std::uint64_t> distinct(runtime, firsts.size());
    for_each_index("particles: find ghosts", runtime, std::ssize(firsts),
                   PickKeys{keys.data(), firsts.data(), distinct.data()});
    return distinct;
}

}  // namespace

GhostedCopy::GhostedCopy(const Population& all, double distance) : width_(all.record_width()), starts_{0} {
    const Runtime& runtime = all.runtime();
    const Communicator& ranks = runtime.ranks();
    for (const auto& level : all.levels) starts_.push_back(starts_.back() + level->store.count());
    words_ = DeviceArray<std::int64_t>(runtime, own_count() * width_);
    pack_own(all, words_.data());
    wanted_ = find_wants(all, records(), own_count(), distance);

    std::map<int, std::vector<std::int64_t>> outgoing;
    const std::vector<std::uint64_t> wanted = wanted_.to_host();
    auto first = wanted.begin();
    while (first != wanted.end() && int(*first >> Want::rank_shift) < ranks.size()) {
        const auto rank = int(*first >> Want::rank_shift);
        const auto end = std::lower_bound(first, wanted.end(), Want::of(rank + 1, 0, 0).key);
        to_.push_back({rank, end - first});
        outgoing[rank] = {end - first};
        first = end;
    }
    std::int64_t ghosts = wanted.end() - first;
    for (const auto& [rank, counts] : ranks.deliver(outgoing))
        ghosts += from_.emplace_back(Routes::Peer{rank, counts.front()}).points;
    words_ = {};
    words_ = DeviceArray<std::int64_t>(runtime, (own_count() + ghosts) * width_);
    refresh(all);
}

void GhostedCopy::pack_own(const Population& all, std::int64_t* words) const {
    for (std::size_t level = 0; level < all.levels.size(); ++level)
        all.levels[level]->store.pack_all({words + starts_[level] * width_, width_});
    for_each_index("particles: pack", all.runtime(), own_count(), MarkOwn{{words, width_}});
}

void GhostedCopy::refresh(const Population& all) {
    const Runtime& runtime = all.runtime();
    pack_own(all, words_.data());
    DeviceArray<std::int64_t> ghosts(runtime, wanted_.size() * width_);
    for_each_index("particles: pack ghosts", runtime, std::ssize(wanted_),
                   MakeGhosts{records(), wanted_.data(), all.hierarchy.coarsest_geometry(), {ghosts.data(), width_}});
    const std::int64_t sent = points_of(to_);
    const std::int64_t kept = std::ssize(wanted_) - sent;
    const std::size_t bytes = width_ * sizeof(std::int64_t);
    std::int64_t* const after_own = words_.data() + own_count() * width_;
    if (kept > 0) runtime.device().copy(after_own, ghosts.data() + sent * width_, kept * bytes);
    exchange("particles: ghosts", runtime, to_, ghosts.data(), from_, after_own + kept * width_, bytes, [] {});
}

}  // namespace ashlar::detail::inline particles
