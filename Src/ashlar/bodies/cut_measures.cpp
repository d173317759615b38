#include "ashlar/bodies/cut_measures.hpp"

#include "ashlar/amr/uncovered.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/no_unroll.hpp"
#include "ashlar/bodies/cutting/mark_cut_cells.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/wall_of_cell.hpp"
#include "ashlar/mesh/layout/cut_table.hpp"
#include "ashlar/mesh/layout/metric_tables.hpp"
#include "ashlar/mesh/reduce.hpp"

namespace ashlar {
namespace {

struct TagCutCells {
    CutCells cuts;
    bool only_if_altered;
    detail::Views<int> marks;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, mark = marks[box]](int i, int j, int k) {
            if (cuts.is_cut({i, j, k}) && (!only_if_altered || cuts[{i, j, k}].is_altered)) mark(i, j, k) = 1;
        };
    }
};

enum Total : std::uint8_t { solid, area, moment_x, moment_y, moment_z, cut_count, altered_count, total_count };

struct AddCutTotals {
    CutCells cuts;
    detail::CutPlaces places;
    detail::VolumeShares shares;

    ASHLAR_INLINE void operator()(int i, int j, int k, Bins bins, View<const int> is_open) const {
        const Index cell(i, j, k);
        if (is_open(cell) == 0 || cuts.slot(cell) == CutCells::whole) return;
        const CutCell& cut = cuts[cell];
        const Point moment =
            (1 - cut.fraction) * (places.origin + detail::times(detail::as_point(cell), places.widths)) -
            cut.fraction * detail::times(cut.centroid, places.widths);
        ASHLAR_NO_UNROLL
        for (int total = 0; total < total_count; ++total)
            bins.add(total, total == solid       ? shares(cell) * (1 - cut.fraction)
                            : total == area      ? cut.wall_area
                            : total <= moment_z  ? shares(cell) * moment[total - moment_x]
                            : total == cut_count ? double(cut.fraction > 0)
                                                 : double(cut.is_altered));
    }
};

struct FractionIfCut {
    CutCells cuts;

    ASHLAR_INLINE double operator()(int i, int j, int k, View<const int> is_open) const {
        return is_open(i, j, k) != 0 && cuts.is_cut({i, j, k}) ? cuts.fraction({i, j, k}) : 1;
    }
};

// Until `finished`, the centroid is a moment.
void add_cells(const Field<int>& is_open, CutReport& report) {
    const char* label = "measure cut cells";
    const Layout& layout = is_open.layout();
    if (!layout.has_body()) return;
    const std::vector<double> totals =
        reduce_bins(label, total_count, reads(is_open),
                    AddCutTotals{layout.cut_cells(), detail::CutPlaces::of(layout), detail::VolumeShares::of(layout)});
    const double volume = layout.geometry().mean_cell_volume();
    report.solid_volume += volume * totals[solid];
    report.wall_area += totals[area];
    report.solid_centroid =
        report.solid_centroid + volume * Point{totals[moment_x], totals[moment_y], totals[moment_z]};
    report.cut_cells += std::int64_t(totals[cut_count]);
    report.altered_cells += std::int64_t(totals[altered_count]);
    report.least_fraction =
        lesser(report.least_fraction, reduce_min(label, reads(is_open), FractionIfCut{layout.cut_cells()}));
}

CutReport finished(CutReport report) {
    if (report.solid_volume > 0) report.solid_centroid = (1 / report.solid_volume) * report.solid_centroid;
    return report;
}

}  // namespace

void detail::bodies::mark_cut_cells(Field<int>& marks, bool only_if_altered) {
    if (!marks.layout().has_body()) return;
    launch("tag the wall", points_near_wall(marks.layout(), 0), 1,
           TagCutCells{marks.layout().cut_cells(), only_if_altered, marks.views(0)});
    marks.mark_written();
}

void tag_cut_cells(Tags& tags, bool only_if_altered) { detail::mark_cut_cells(tags.marks(), only_if_altered); }

CutReport report_cuts(const Hierarchy& hierarchy) {
    CutReport report;
    if (hierarchy.cutter() == nullptr) return report;
    for (const Level& level : hierarchy.levels()) add_cells(uncovered_cells(hierarchy, level), report);
    return finished(report);
}

CutReport report_cuts(const Layout& layout) {
    Field<int> all(layout, {.name = "cells"}, Unwritten{});
    fill(all, 1);
    CutReport report;
    add_cells(all, report);
    return finished(report);
}

}  // namespace ashlar
