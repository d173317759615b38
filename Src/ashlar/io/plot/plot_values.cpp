#include "ashlar/io/plot/plot_values.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

namespace ashlar::detail::inline io {
namespace {

template <class Real>
bool is_too_large(double value) {
    return sizeof(Real) < sizeof(double) && std::isfinite(value) && std::abs(value) > std::numeric_limits<Real>::max();
}

template <class Real, class Values>
ValueRange write_component(const Values& values, const FieldSpec& spec, int component, const Box& cells, Index repeats,
                           const ByteSink& sink) {
    ValueRange range;
    std::vector<double> row(cells.extent().x);
    std::vector<Real> written(row.size() * repeats.x);
    for_each_point(Box::of_extent((cells.extent() * repeats).with(0, 1)), [&](Index place) {
        values.read_row(cells.lo + floor_divide(place, repeats), component, row);
        for (auto next = written.begin(); const double value : row) {
            if (is_too_large<Real>(value))
                fail("'{}' has the value {}, which single precision cannot hold; plot in double precision",
                     spec.component_name(component), value);
            range.include(Real(value));
            next = std::fill_n(next, repeats.x, Real(value));
        }
        sink(std::as_bytes(std::span(written)));
    });
    return range;
}

}  // namespace

std::vector<ValueRange> write_plot_values(const Snapshot::Level& level, int local_box, const ValueForm& form,
                                          const ByteSink& sink) {
    const Box points = form.centring.points(layout_of(level).local_box(local_box));
    std::vector<ValueRange> ranges;
    for (const AnyField& field : level.fields) {
        const auto write = [&](const auto& values) {
            const FieldSpec& spec = base_of(field).spec();
            for (int component = 0; component < spec.components; ++component)
                ranges.push_back(form.single_precision
                                     ? write_component<float>(values, spec, component, points, form.repeats, sink)
                                     : write_component<double>(values, spec, component, points, form.repeats, sink));
        };
        with_cell_values(field, local_box, write, form.centring);
    }
    return ranges;
}

}  // namespace ashlar::detail::inline io
