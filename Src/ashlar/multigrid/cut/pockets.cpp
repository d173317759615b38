#include "ashlar/multigrid/cut/pockets.hpp"

#include <algorithm>
#include <numeric>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/numerics/disjoint_sets.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/mesh/reduce.hpp"
#include "ashlar/multigrid/cut/labels.hpp"
#include "ashlar/multigrid/setup/from_below.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr int most_pockets = 1 << 17;

struct NumberByLabel {
    const double* labels;  // ascending
    const int* pockets;
    int count;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<int> pocket, View<const double> label) const {
        int below = 0;
        for (int above = count; above - below > 1;) {
            const int middle = below + (above - below) / 2;
            (labels[middle] <= label(i, j, k) ? below : above) = middle;
        }
        pocket(i, j, k) = label(i, j, k) < 0 ? -1 : pockets[below];
    }
};

struct AddToPockets {
    CutCells cuts;
    VolumeShares shares;
    Pockets::Term term;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const int> pocket, View<const double> u) const {
        using Term = Pockets::Term;
        const Index cell(i, j, k);
        if (pocket(cell) < 0) return;
        const double fraction = term >= Term::times_fraction ? cuts.fraction(cell) : 1;
        const double value = term == Term::is_whole   ? double(fraction == 1)
                             : term == Term::fraction ? fraction
                                                      : fraction * u(cell);
        bins.add(pocket(cell), shares(cell) * (term == Term::magnitude ? std::abs(value) : value));
    }
};

struct SubtractByPocket {
    CutCells cuts;  // with no body, if the amounts are for whole cells
    const double* amounts;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> u, View<const int> pocket) const {
        if (pocket(i, j, k) >= 0) u(i, j, k) -= amounts[pocket(i, j, k)] * cuts.fraction({i, j, k});
    }
};

// For each of the ascending labels, the first that it is joined to.
std::vector<int> first_joined(const std::vector<double>& labels, const std::vector<std::array<double, 2>>& pairs) {
    DisjointSets sets(labels.size());
    const auto number_of = [&](double label) { return int(std::ranges::lower_bound(labels, label) - labels.begin()); };
    for (const auto& [one, other] : pairs) sets.join(number_of(one), number_of(other));
    return std::move(sets).lowest_members();
}

}  // namespace

Pockets::Pockets(const CellProblem& problem, int component) {
    const Stack& stack = problem.stack;
    std::vector<double> offsets{0};
    DoubleVector levels;
    std::vector<double> labels;
    std::vector<std::array<double, 2>> pairs;
    for (int level = 0; level < stack.size(); ++level) {
        offsets.push_back(offsets.back() + double(stack.geometry(level).domain().size()));
        if (offsets.back() > 0x1p53) fail("a solve beside a body takes levels of at most 2^53 cells in their domains");
        Labels found(problem, level, component, offsets[level]);
        labels.insert(labels.end(), found.all.begin(), found.all.end());
        Field<double>& own = levels.emplace_back(std::move(found.of_cells));
        set_absent(own, -1);
        if (level > 0) take_from_below(Targets::coarse_fine, levels[level - 1], own, Interpolation::constant);
        exchange_ghosts(own);
        const auto meetings = labels_that_meet(problem, level, component, own);
        pairs.insert(pairs.end(), meetings.begin(), meetings.end());
    }
    labels = stack.runtime().ranks().all_gather(labels);
    std::ranges::sort(labels);

    std::vector<int> pockets = first_joined(labels, stack.runtime().ranks().all_gather(pairs));
    for (int n = 0; n < std::ssize(pockets); ++n) {
        if (pockets[n] < n) {
            pockets[n] = pockets[pockets[n]];
            continue;
        }
        pockets[n] = count();
        const int level = int(std::ranges::upper_bound(offsets, labels[n]) - offsets.begin()) - 1;
        const Geometry& geometry = stack.geometry(level);
        places_.push_back(geometry.host_position(geometry.domain().point(std::int64_t(labels[n] - offsets[level]))));
    }
    if (count() > most_pockets)
        fail("the body parts the fluid of '{}' into {} sealed pockets, and a solve takes at most {}", stack.name(),
             count(), most_pockets);

    const DeviceArray<double> all_labels(stack.runtime(), labels);
    const DeviceArray<int> all_pockets(stack.runtime(), pockets);
    for (int level = 0; level < stack.size(); ++level) {
        Field<int>& own =
            numbers_.emplace_back(stack.layout(level), FieldSpec{.name = "multigrid.pocket"}, Unwritten{});
        for_each_cell("multigrid: find pockets", writes(own), reads(levels[level]),
                      NumberByLabel{all_labels.data(), all_pockets.data(), int(labels.size())});
        if (level + 1 < stack.size()) set_points(covered_cells(own.layout(), stack.layout(level + 1)), own, -1);
    }
}

std::vector<double> Pockets::integrals(const DoubleVector& values, Term term) const {
    std::vector<double> totals(count());
    for (std::size_t level = 0; level < values.size() && count() > 0; ++level) {
        const Layout& layout = values[level].layout();
        const std::vector<double> sums =
            reduce_bins("multigrid: sum over pockets", count(), reads(numbers_[level]), reads(values[level]),
                        AddToPockets{layout.cut_cells(), VolumeShares::of(layout), term});
        for (int pocket = 0; pocket < count(); ++pocket)
            totals[pocket] += layout.geometry().mean_cell_volume() * sums[pocket];
    }
    return totals;
}

void Pockets::subtract(const std::vector<double>& amounts, bool times_fraction, int level,
                       Field<double>& values) const {
    const DeviceArray<double> on_device(values.runtime(), amounts);
    for_each_cell("multigrid: shift pockets", updates(values), reads(numbers_[level]),
                  SubtractByPocket{times_fraction ? values.layout().cut_cells() : CutCells{}, on_device.data()});
}

}  // namespace ashlar::detail::inline multigrid
