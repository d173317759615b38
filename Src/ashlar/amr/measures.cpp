#include "ashlar/amr/measures.hpp"

#include <cmath>

#include "ashlar/amr/operators/open_fractions.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/comm/transport/ranking.hpp"
#include "ashlar/mesh/kernel/selection.hpp"

namespace ashlar {

namespace {

using detail::Term;

// Calls `visit(level, selection)` for the uncovered cells of each level, coarsest first.
template <class T, class Visit>
void for_each_uncovered(const char* label, const AmrField<T>& field, int component, const Visit& visit) {
    if (field[0].centring() != Centring::cell())
        detail::fail("'{}' takes a field on all levels only if it is on cells, which '{}' is not; give it one level",
                     label, field.spec().name);
    for (const Level& level : field.hierarchy().levels()) {
        // All cells of the finest level count, unless there is a body.
        std::optional<Field<double>> open;
        if (level + 1 < field.hierarchy().level_count() || level.layout.has_body())
            open = detail::open_fractions(field.hierarchy(), level);
        visit(level, detail::Selection{&field[level], component, open ? &*open : nullptr, true});
    }
}

template <class T>
double integral_of(const char* label, Term term, const AmrField<T>& a, const AmrField<T>& b, int component) {
    double total = 0;
    for_each_uncovered(label, a, component, [&](const Level& level, const detail::Selection& cells) {
        total += level.geometry.mean_cell_volume() * detail::sum_of_terms(label, cells, term, b[level]);
    });
    return total;
}

template <class T>
detail::BinTotals totals_on_levels(const char* label, const AmrField<T>& field, int component,
                                   const detail::Binning& binning) {
    detail::BinTotals totals;
    for_each_uncovered(label, field, component, [&](const Level& level, const detail::Selection& cells) {
        totals.add(label, cells, binning, level.geometry.mean_cell_volume());
    });
    return totals;
}

// So that NaN is the largest.
std::uint64_t rank_of(double value) { return detail::Ranking<false>::mark(value); }

template <class T>
Extreme locate_on_levels(const AmrField<T>& field, int component, int sign) {
    std::optional<Extreme> best;
    for_each_uncovered("locate extreme", field, component, [&](const Level& /*level*/, const detail::Selection& cells) {
        const std::optional<Extreme> found = detail::locate_extreme(cells, sign);
        if (found && (!best || rank_of(sign * found->value) >= rank_of(sign * best->value))) best = found;
    });
    if (!best) detail::fail("field '{}' has no extreme, because the body fills the domain", field.spec().name);
    return *best;
}

}  // namespace

template <FieldValue T>
double dot(const AmrField<T>& a, const AmrField<T>& b, int component) {
    return integral_of("dot", Term::product, a, b, component);
}

template <FieldValue T>
double norm_1(const AmrField<T>& field, int component) {
    return integral_of("norm_1", Term::magnitude, field, field, component);
}

template <FieldValue T>
double norm_2(const AmrField<T>& field, int component) {
    return std::sqrt(dot(field, field, component));
}

template <FieldValue T>
double norm_max(const AmrField<T>& field, int component) {
    double largest = 0;
    for_each_uncovered("norm_max", field, component, [&](const Level& /*level*/, const detail::Selection& cells) {
        const double here = detail::largest_magnitude_of(cells);
        if (rank_of(here) > rank_of(largest)) largest = here;
    });
    return largest;
}

template <FieldValue T>
Extreme locate_maximum(const AmrField<T>& field, int component) {
    return locate_on_levels(field, component, 1);
}

template <FieldValue T>
Extreme locate_minimum(const AmrField<T>& field, int component) {
    return locate_on_levels(field, component, -1);
}

template <FieldValue T>
double minimum(const AmrField<T>& field, int component) {
    return locate_minimum(field, component).value;
}

template <FieldValue T>
double maximum(const AmrField<T>& field, int component) {
    return locate_maximum(field, component).value;
}

template <FieldValue T>
std::vector<double> histogram(const AmrField<T>& field, const Intervals& values, int component) {
    return totals_on_levels("histogram", field, component, {detail::Binning::By::value, values}).weights;
}

template <FieldValue T>
std::vector<double> radial_means(const AmrField<T>& field, Point centre, const Intervals& radii, int component) {
    return totals_on_levels("radial means", field, component, {detail::Binning::By::radius, radii, 0, centre}).means();
}

#define ASHLAR_INSTANTIATE(T)                                                                    \
    template std::vector<double> histogram(const AmrField<T>&, const Intervals&, int);           \
    template std::vector<double> radial_means(const AmrField<T>&, Point, const Intervals&, int); \
    template double minimum(const AmrField<T>&, int);                                            \
    template double maximum(const AmrField<T>&, int);                                            \
    template Extreme locate_maximum(const AmrField<T>&, int);                                    \
    template Extreme locate_minimum(const AmrField<T>&, int);                                    \
    template double dot(const AmrField<T>&, const AmrField<T>&, int);                            \
    template double norm_1(const AmrField<T>&, int);                                             \
    template double norm_2(const AmrField<T>&, int);                                             \
    template double norm_max(const AmrField<T>&, int);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar
