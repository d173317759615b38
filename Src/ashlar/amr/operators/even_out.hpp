#pragma once

// Takes the divergence out of faces that have been interpolated component by component.

#include <array>

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// Gives all fine cells in a coarse one the same divergence. The coarse cell's own faces keep their values.
class EvenOutPlan {
public:
    /// `cells` are whole coarse cells, and their items are local boxes.
    EvenOutPlan(const Runtime& runtime, const std::vector<WorkBox>& cells, Index ratio);

    void run(const Layout& layout, const std::array<Views<double>, 3>& faces) const;

private:
    struct Halving {
        PackedWorkList blocks;
        Index halves;
        Index part;
    };
    std::vector<Halving> halvings_;
};

/// For the ghosts that lie over the level below, as far as they are whole coarse cells.
void even_out_ghosts(const std::array<const Field<double>*, 3>& faces, Index ratio);

}  // namespace ashlar::detail::inline amr
