#pragma once

namespace ashlar::detail::inline mesh {

/// A run of components in one array, and where it goes in another.
struct ComponentMap {
    int count = 1;
    int first_from = 0;
    int first_to = 0;
};

}  // namespace ashlar::detail::inline mesh
