#pragma once

#include <string>
#include <vector>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/geometry/centring.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar {

namespace detail::inline amr {
class Interpolator;
class AveragingRule;
}  // namespace detail::inline amr

/// How finer values are made from coarser ones. Along a nodal axis all are linear between the coarse points.
enum class Interpolation : std::uint8_t {
    limited_linear,  ///< conservative, second order, and with no new extrema; integer fields use `constant`
    constant,        ///< each fine cell takes its parent's value
    quadratic,       ///< conservative, third order and unlimited, for smooth cell data
    quartic,         ///< the same to fifth order, for schemes of fourth order
};

/// Everything about a field, stated once: `{.name = "density", .ghosts = 2, .boundaries = neumann()}`. The members from
/// `interpolation` on matter on a hierarchy only.
struct FieldSpec {
    static constexpr int scalar = -1;  ///< in `along`

    /// For errors and output: letters, digits and `_ . - + * ( ) [ ]`.
    std::string name{};
    /// From 1 to 65535.
    int components = 1;
    /// For output. Without them, several components are called `name_0`, `name_1` and so on.
    std::vector<std::string> component_names{};
    Centring centring{};
    /// Layers around each box, up to 1024.
    Index ghosts = 0;
    Boundaries boundaries{};
    /// For each component, the axis along which it points, or `scalar`; those past the end of the list are scalars.
    /// It sets the component's sign in the ghosts across the axis, the origin and the poles of a curved mesh.
    std::vector<int> along{};

    Interpolation interpolation = Interpolation::limited_linear;
    /// In place of that, a rule of your own: see `interpolator`.
    detail::Shared<const detail::Interpolator> interpolator{};
    /// Whether each step writes new values from old ones. If not, the field has one copy, kept until changed.
    bool evolves = true;
    /// Whether the plots of a Simulation show it unless told otherwise.
    bool plotted = true;
    /// Whether a step begins by filling the ghosts of its old values. If not, a kernel can, with `fills_old`.
    bool prefilled = true;
    /// Whether its first component is the work in each cell, in units of a plain cell's, to add to the load balance.
    bool is_cost = false;
    /// Whether the points under a finer level take its values when the two synchronise.
    bool averaged_down = true;
    /// How they do so, in place of the mean: see `averaging_rule`.
    detail::Shared<const detail::AveragingRule> averaging{};
    /// Whether checkpoints hold it. If not, it restarts as zero or as it is computed, and is not in a Simulation's
    /// digest.
    bool saved = true;
    /// Whether a restart accepts a checkpoint that lacks the field, which then starts as one that is not saved does.
    bool may_be_missing = false;

    /// As output shows it. The component must exist.
    [[nodiscard]] std::string component_name(int component) const;
    /// Throws if the spec makes no sense.
    void validate() const;
    /// @cond LIBRARY
    /// What follows the field's name in a message about one component; nothing if there is only one.
    [[nodiscard]] std::string mention_of(int component) const;
    /// That of a subfield. Throws unless it has those components.
    [[nodiscard]] FieldSpec of_components(int first, int count) const;
    /// @endcond
};

}  // namespace ashlar
