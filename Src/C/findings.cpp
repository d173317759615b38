// Routines for tiles whose sums and failures all ranks learn of.

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>

#include "ashlar/base/numerics/exact_sum.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/device/launch/accumulated.hpp"
#include "tiles.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

/// What the routine has reported on one thread.
struct Findings {
    const char* label;
    Box all_points;
    std::vector<detail::ExactSum> bins;
    /// The ordinal of the first point that has failed, and why; or else the number of points.
    std::pair<std::int64_t, std::string> failure{all_points.size(), ""};
};

Findings& findings_of(const ashlar_tile* tile) {
    if (required(NAMED(tile)).state == nullptr)
        refuse("tile", "cannot report to other ranks; run its routine with try_each_host_tile or reduce_host_bins");
    return *static_cast<Findings*>(tile->state);
}

void require_no_failure(const Findings& found, const Over& space, int* failed_at) {
    const Communicator& ranks = space.layout->runtime().ranks();
    const std::int64_t first = ranks.min(found.failure.first);
    if (first == found.all_points.size()) return;
    const Index point = found.all_points.point(first);
    if (failed_at != nullptr) store(point, failed_at);
    const Geometry& geometry = space.layout->geometry();
    const Point position = geometry.host_position(point, space.centring);
    // Only a rank that has the point knows the reason.
    ranks.together([&] {
        if (found.failure.first != first) return;
        detail::fail("routine '{}' failed on level {} in cell ({}), at ({}): {}", found.label, space.layout->level(),
                     detail::per_axis(point, geometry.dimensions(), ", "),
                     detail::per_axis(position, geometry.dimensions(), ", "), found.failure.second);
    });
}

// Returns this rank's sums.
std::vector<detail::ExactSum> run_and_collect(const char* label, const std::vector<detail::HostArgument>& fields,
                                              ashlar_tile_routine routine, void* context, int bin_count,
                                              int* failed_at) {
    const Over space = space_of(fields, 0);
    const Geometry& geometry = space.layout->geometry();
    const TileRoutine call(NAMED(routine), context, geometry, fields);
    Findings total{label, space.centring.points(geometry.domain()), std::vector<detail::ExactSum>(bin_count)};
    std::map<std::thread::id, Findings> by_thread;
    std::mutex mutex;
    const auto own_findings = [&] {
        const std::scoped_lock lock(mutex);
        return &by_thread.try_emplace(std::this_thread::get_id(), total).first->second;
    };
    detail::run_on_host(label, {fields, space}, detail::HostPieces::tiles,
                        [&](const Box& points, std::span<const detail::HostCopy> copies) {
                            call(points, copies, 0, nullptr, own_findings());
                        });
    for (auto& [thread, found] : by_thread) {
        total.failure = std::min(total.failure, found.failure);
        for (int bin = 0; bin < bin_count; ++bin) total.bins[bin].merge(found.bins[bin].words());
    }
    require_no_failure(total, space, failed_at);
    return std::move(total.bins);
}

void sum_over_ranks(const Communicator& ranks, std::span<detail::ExactSum> bins, std::span<double> sums) {
    constexpr std::size_t width = detail::ExactSum::word_count;
    std::vector<std::int64_t> words(bins.size() * width);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) std::ranges::copy(bins[bin].words(), &words[bin * width]);
    ranks.sum(words);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        detail::ExactSum total;
        total.merge(std::span(words).subspan(bin * width).first<width>());
        sums[bin] = total.value();
    }
}

}  // namespace

int ashlar_try_each_host_tile(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                              void* context, int failed_at[3]) {
    return guarded(__func__, [&] {
        run_and_collect(&required(NAMED(label)), arguments_of(NAMED(accesses), count), routine, context, 0, failed_at);
    });
}

int ashlar_reduce_host_bins(const char* label, int count, const ashlar_access accesses[], ashlar_tile_routine routine,
                            void* context, int bin_count, double sums[]) {
    return guarded(__func__, [&] {
        static_cast<void>(detail::entries_for_bins(&required(NAMED(label)), bin_count));  // for its check
        const std::span results = list_of(NAMED(sums), bin_count);
        const std::vector<detail::HostArgument> fields = arguments_of(NAMED(accesses), count);
        const Over space = space_of(fields, 0);
        if (space.centring != Centring::cell())
            refuse("accesses",
                   "has tiles of faces, edges or nodes, which boxes share and would count twice; put a field on cells "
                   "first");
        std::vector<detail::ExactSum> bins = run_and_collect(label, fields, routine, context, bin_count, nullptr);
        sum_over_ranks(space.layout->runtime().ranks(), bins, results);
    });
}

int ashlar_tile_fail(const ashlar_tile* tile, const int point[3], const char* reason) {
    return guarded(
        __func__,
        [&] {
            Findings& found = findings_of(tile);
            const std::span given = list_of(NAMED(point), 3);
            const Index at(given[0], given[1], given[2]);
            if (!box_of(tile->points).contains(at)) refuse("point", "is {}, which is not in the tile", to_string(at));
            const std::int64_t ordinal = found.all_points.ordinal(at);
            if (ordinal < found.failure.first) found.failure = {ordinal, text_of(NAMED(reason))};
        },
        Call::Place::anywhere);
}

int ashlar_tile_add(const ashlar_tile* tile, int bin, double term) {
    return guarded(
        __func__,
        [&] {
            std::vector<detail::ExactSum>& bins = findings_of(tile).bins;
            bins[index_within(NAMED(bin), int(bins.size()), "bin", "the routine")].add(term);
        },
        Call::Place::anywhere);
}
