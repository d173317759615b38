#pragma once

#include "ashlar/fft/pencils/transform_axis.hpp"

namespace ashlar::detail::inline fft {

/// How the ranks share a transform. It goes in stages, each of which has some axes whole on every rank and transforms
/// along those. One rank needs one stage, a few take slabs and need two, and many take pencils and need three.
///
/// Indices count from 0. Once x is transformed, it counts doubles, two to a coefficient.
class Decomposition {
public:
    /// The axes from `first` to `last`.
    struct Stage {
        int first;
        int last;

        [[nodiscard]] bool has(int axis) const { return first <= axis && axis <= last; }
    };

    /// Throws if a rank would have 2^31 values or more.
    Decomposition(const TransformAxes& axes, int ranks);

    [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
    /// What all ranks have before or after a stage's transforms.
    [[nodiscard]] Index extent(Stage stage, bool is_after) const;
    /// What one has: nothing, a box, or two. The second box has the partners along y of the first one's coefficients,
    /// since sine and cosine transforms need the two together.
    [[nodiscard]] std::vector<Box> boxes(Stage stage, bool is_after, int rank) const;

private:
    TransformAxes axes_;
    int rows_ = 1;     // how many ways y is shared, and then x
    int columns_ = 1;  // z, and then y
    std::vector<Stage> stages_;
};

}  // namespace ashlar::detail::inline fft
