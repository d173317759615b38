#pragma once

#include "ashlar/io/stored_state.hpp"

namespace ashlar::command {

/// What is compared, and how closely it must agree.
struct Tolerance {
    double absolute;
    double relative;
    std::vector<std::string> names;  ///< of components and species; empty for all

    [[nodiscard]] bool allows(double difference, double largest_value) const {
        return difference <= absolute + relative * largest_value;
    }
};

/// Prints a line for each field on each level, each species and each declared value. Returns how many differ.
int compare_level_by_level(const StoredState& a, const StoredState& b, const Tolerance& tolerance);

}  // namespace ashlar::command
