#pragma once

#include "ashlar/amr/amr_field.hpp"

namespace ashlar::detail::inline multigrid {

/// The values of a temporary field, such as a subfield, for as long as they are needed.
Shared<Field<double>> keep_alive(const Field<double>& temporary);

/// Such as `x faces`, for messages.
std::string points_named(Centring centring, Index active);

/// What an Unknown says, other than whether it may be written.
struct UnknownSpec {
    const AmrField<double>* layered = nullptr;
    int first_level = 0;
    std::optional<int> last_level{};
    std::vector<const Field<double>*> levels{};
    const Field<double>* below = nullptr;
    std::optional<Boundaries> walls{};
    std::optional<double> time{};
    int first_component = 0;
    std::optional<int> components{};
    bool is_homogeneous = false;
    Shared<Field<double>> kept{};  ///< the only level, if that was given as a temporary

    /// Throws if it has no fields.
    [[nodiscard]] Device& device() const;
    /// A copy that has a time: the one that was given, or else that of the first level's field as of now.
    [[nodiscard]] UnknownSpec with_time() const;
};

}  // namespace ashlar::detail::inline multigrid
