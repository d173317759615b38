#pragma once

// The text files of a plotfile.

#include "ashlar/io/picture/value_range.hpp"
#include "ashlar/io/plotfile/plan.hpp"

namespace ashlar::detail::inline io {

/// `Header`
std::string plotfile_header(const PlotPlan& plan);

/// `Level_<n>/Cell_H`. `ranges` has an entry per box and component, components fastest.
std::string level_header(const PlotPlan& plan, const PlotLevel& level, const std::vector<ValueRange>& ranges);

/// `job_info`: what the format has no place for.
std::string job_info(const PlotPlan& plan);

}  // namespace ashlar::detail::inline io
