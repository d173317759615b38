#pragma once

#include "ashlar/io/stored_state.hpp"

namespace ashlar::command {

/// Where the fluid is, in some cells of one level. It is everywhere, unless the file is a plot of a run with a body.
class StoredFluid {
public:
    StoredFluid(const StoredState& state, int level, const Box& cells);

    /// Of the cell's volume.
    [[nodiscard]] double fraction(Index cell) const { return fractions_ ? fractions_->in_cell(cell).value_or(1) : 1; }
    /// Whether a component's value is no result, because the cell is inside the body. The fractions are always results.
    [[nodiscard]] bool hides(int component, Index cell) const { return component != number_ && fraction(cell) == 0; }

private:
    int number_ = -1;  // of the component that holds the fractions
    std::optional<StoredValues> fractions_;
};

/// Throws for a checkpoint of a run with a body, since it does not say which cells are fluid.
void require_known_fluid(const StoredState& state);

}  // namespace ashlar::command
