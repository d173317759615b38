#include "ashlar/multigrid/cycle/anisotropy.hpp"

#include "ashlar/mesh/reduce.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// The entries along y and z are told from those along x by up to so many factors of 2.
constexpr int most_doublings = 24;
constexpr int kinds_per_axis = 2 * most_doublings + 1;

struct CountKinds {
    int dimensions;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const int> packed) const {
        const PackedStencil stencil{packed};
        const Index point(i, j, k);
        // A positive float's bits rise with its logarithm.
        const auto strength = [&](int axis) {
            return std::bit_cast<int>(
                greater(stencil.off_diagonal(axis, point), stencil.off_diagonal(axis, point + Index::unit(axis))));
        };
        const Index found(strength(0), strength(1), strength(2));
        if (found == 0) return;
        const auto or_strongest = [&](int axis) { return found[axis] != 0 ? found[axis] : found.largest(); };
        const auto kind = [&](int axis) {
            const int doublings = (or_strongest(0) - or_strongest(axis) + (1 << 22)) >> 23;
            return most_doublings + lesser(greater(doublings, -most_doublings), most_doublings);
        };
        bins.add(kind(1) + (dimensions == 3 ? kinds_per_axis * kind(2) : 0), 1);
    }
};

}  // namespace

std::vector<Index> find_weaknesses(const Field<int>& stencil, double share) {
    const int dimensions = stencil.geometry().dimensions();
    const std::vector<double> counts =
        reduce_bins("multigrid: find anisotropy", kinds_per_axis * (dimensions == 3 ? kinds_per_axis : 1),
                    reads(stencil, Reach{1}), CountKinds{dimensions});
    std::vector<Index> found;
    for (int bin = 0; bin < std::ssize(counts); ++bin) {
        const Index doublings(0, bin % kinds_per_axis - most_doublings,
                              dimensions == 3 ? bin / kinds_per_axis - most_doublings : 0);
        if (counts[bin] > share * double(stencil.layout().cell_count()))
            found.push_back(2 * (doublings - doublings.smallest()));
    }
    return found;
}

}  // namespace ashlar::detail::inline multigrid
