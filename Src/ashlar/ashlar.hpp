#pragma once

// All of Ashlar's C++ interface.

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/fluxes.hpp"
#include "ashlar/amr/ratio.hpp"
#include "ashlar/amr/tag_where.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/base/hash.hpp"
#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/crash_reporter.hpp"
#include "ashlar/io/picture.hpp"
#include "ashlar/io/plotfile.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/axis_table.hpp"
#include "ashlar/mesh/boundary_function.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/ghosts.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"
#include "ashlar/sim/debug_settings.hpp"
#include "ashlar/sim/run.hpp"
#include "ashlar/sim/simulation.hpp"
