#include "ashlar/mesh/kernel/selection.hpp"

#include <limits>

#include "ashlar/base/numerics/magnitude.hpp"
#include "ashlar/base/numerics/symmetric_sum.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/mesh/kernel/reductions.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline mesh {

namespace {

template <class T>
struct Selected {
    Views<const T> values;
    Views<const double> mask;  // with no slots if all points are selected
    int first;
    int end;
    VolumeShares weight;

    struct InBox {
        View<const T> u;
        View<const double> mask;

        ASHLAR_INLINE bool has(int i, int j, int k) const { return mask.data == nullptr || mask(i, j, k) != 0; }
        ASHLAR_INLINE double share(int i, int j, int k) const { return mask.data == nullptr ? 1 : mask(i, j, k); }
    };
    ASHLAR_INLINE InBox operator[](int box) const {
        return {values[box], mask.slots != nullptr ? mask[box] : View<const double>{}};
    }
};

template <class T>
struct AddTerms {
    Selected<T> selected;
    Views<const T> others;
    Term term;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = selected[box], other = others[box]](int i, int j, int k, BinSums* sums) {
            for (int n = selected.first; n < selected.end && in.has(i, j, k); ++n) {
                const double value = in.u(i, j, k, n);
                sums->add(0, in.share(i, j, k) * selected.weight({i, j, k}) *
                                 (term == Term::product     ? value * other(i, j, k, n)
                                  : term == Term::magnitude ? std::abs(value)
                                                            : value));
            }
        };
    }
};

// Adds each point's value to its bin, or else counts it there.
template <class T>
struct AddToBins {
    Selected<T> selected;
    Binning binning;
    Geometry geometry;
    Centring centring;
    bool counts;

    ASHLAR_INLINE double measure(const Geometry& mesh, const Metric& metric, int i, int j, int k, double value) const {
        if (binning.by == Binning::By::value) return value;
        if (binning.by == Binning::By::plane) return Index(i, j, k)[binning.axis] + 0.5;

        const Point offset =
            (metric ? metric.cartesian_position(i, j, k) : mesh.position(i, j, k, centring)) - binning.centre;
        const Index active = geometry.coordinates() == Coordinates::cartesian ? geometry.active() : 1;
        return std::sqrt(symmetric_sum(square(offset.x), active.y == 1 ? square(offset.y) : 0,
                                       active.z == 1 ? square(offset.z) : 0));
    }

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        int component = selected.first;
        Intervals range = binning.intervals;
        ASHLAR_PER_THREAD(component);
        ASHLAR_PER_THREAD(range.count);
        return [this, in = selected[box], component, range, mesh = per_thread(geometry),
                weight = per_thread(selected.weight)](int i, int j, int k, BinSums* sums) {
            if (!in.has(i, j, k)) return;
            const double value = in.u(i, j, k, component);
            const double x = measure(mesh, weight.metric, i, j, k, value);
            if (!is_finite(x) || x < range.lo || x > range.hi) return;
            sums->add(lesser(int((x - range.lo) * range.count / (range.hi - range.lo)), range.count - 1),
                      in.share(i, j, k) * weight({i, j, k}) * (counts ? 1.0 : value));
        };
    }
};

// Without `wanted`, gives each value's mark. With it, gives the complement of the ordinal of each point of that mark.
template <class T>
struct MarkExtreme {
    Selected<T> selected;
    double sign;
    std::uint64_t wanted;
    Box domain;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, in = selected[box]](int i, int j, int k) -> std::uint64_t {
            if (!in.has(i, j, k)) return 0;
            const std::uint64_t mark = Ranking<false>::mark(sign * in.u(i, j, k, selected.first));
            return wanted == 0 ? mark : mark == wanted ? ~std::uint64_t(domain.ordinal({i, j, k})) : 0;
        };
    }
};

template <class T>
struct MarkMagnitude {
    Selected<T> selected;

    ASHLAR_INLINE auto bind(int box, int layer) const {
        return [in = selected[box], n = selected.first + layer](int i, int j, int k) {
            return in.has(i, j, k) ? magnitude_bits(in.u(i, j, k, n)) : 0;
        };
    }
};

// Calls `use(Selected<T>, points)`.
template <class Use>
auto with_selected(const char* label, const Selection& selection, const Use& use) {
    return visit_field(*selection.field, [&]<class T>(const Field<T>& field) {
        const bool is_all = selection.component == all_components;
        if (!is_all) field.require_component(selection.component);

        if (selection.is_by_volume && field.centring() != Centring::cell())
            field.geometry().require_uniform(
                fmt::format("'{}' of field '{}', which is not on cells,", label, field.name()));
        const KernelRequest request(label, reads(field));
        const Views<const double> mask = selection.mask != nullptr ? selection.mask->views(0) : Views<const double>{};
        return use(Selected<T>{field.views(0), mask, is_all ? 0 : selection.component,
                               is_all ? field.components() : selection.component + 1,
                               selection.is_by_volume ? VolumeShares::of(field.layout()) : VolumeShares{}},
                   request.distinct_points());
    });
}

}  // namespace

double sum_of_terms(const char* label, const Selection& selection, Term term, const FieldBase& other) {
    const FieldBase& field = *selection.field;
    if (other.layout() != field.layout() || other.centring() != field.centring() ||
        (selection.component == all_components && other.components() != field.components()))
        fail("fields '{}' and '{}' have no dot product: they differ in layout, centring or components", field.name(),
             other.name());
    other.require_values(label);
    if (selection.component != all_components) other.require_component(selection.component);
    return with_selected(label, selection, [&]<class T>(const Selected<T>& selected, const WorkList& points) {
        const AddTerms<T> body{selected, static_cast<const Field<T>&>(other).views(0), term};
        return accumulate_over<BinSums>(label, points, entries_for_bins(label, 1), body).bin_sums(label).front();
    });
}

double largest_magnitude_of(const Selection& selection) {
    const std::uint64_t here =
        with_selected("norm_max", selection, [&]<class T>(const Selected<T>& selected, const WorkList& points) {
            return fold_over<Largest>("norm_max", points, MarkMagnitude<T>{selected}, selected.end - selected.first);
        });
    return std::bit_cast<double>(selection.field->runtime().ranks().max(std::int64_t(here)));
}

void BinTotals::add(const char* label, const Selection& selection, const Binning& binning, double weight) {
    constexpr int most_intervals = 1 << 16;
    const auto [lo, hi, count] = binning.intervals;
    if (count < 1 || count > most_intervals || !std::isfinite(hi - lo) || hi <= lo)
        fail("'{}' was asked for {} intervals from {} to {}; give 1 to {} of them, between finite ends in rising order",
             label, count, lo, hi, most_intervals);
    const FieldBase& field = *selection.field;
    field.require_component(selection.component);
    const auto add_to = [&](std::vector<double>& totals, bool counts) {
        const std::vector<double> found =
            with_selected(label, selection, [&]<class T>(const Selected<T>& selected, const WorkList& points) {
                const AddToBins<T> body{selected, binning, field.geometry(), field.centring(), counts};
                return accumulate_over<BinSums>(label, points, entries_for_bins(label, binning.intervals.count), body)
                    .bin_sums(label);
            });
        totals.resize(found.size());
        for (std::size_t bin = 0; bin < found.size(); ++bin) totals[bin] += weight * found[bin];
    };
    add_to(weights, true);
    if (binning.by != Binning::By::value) add_to(sums, false);
}

std::vector<double> BinTotals::means() const {
    std::vector<double> all(sums.size(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t bin = 0; bin < all.size(); ++bin)
        if (weights[bin] > 0) all[bin] = sums[bin] / weights[bin];
    return all;
}

std::optional<Extreme> locate_extreme(const Selection& selection, int sign) {
    const char* label = "locate extreme";
    const FieldBase& field = *selection.field;
    field.require_component(selection.component);
    const Box domain = field.centring().points(field.geometry().domain());
    const Communicator& ranks = field.runtime().ranks();
    const auto largest_mark = [&](std::uint64_t wanted) {
        const std::uint64_t here =
            with_selected(label, selection, [&]<class T>(const Selected<T>& selected, const WorkList& points) {
                return fold_over<Largest>(label, points, MarkExtreme<T>{selected, double(sign), wanted, domain});
            });
        return std::uint64_t(ranks.max(std::int64_t(here ^ sign_bit))) ^ sign_bit;
    };
    const std::uint64_t mark = largest_mark(0);
    if (mark == 0) return std::nullopt;
    const Index point = domain.point(std::int64_t(~largest_mark(mark)));
    return Extreme{sign * Ranking<false>::over_ranks<false>(ranks, mark), point,
                   field.geometry().host_position(point, field.centring()), field.layout().level()};
}

}  // namespace ashlar::detail::inline mesh
