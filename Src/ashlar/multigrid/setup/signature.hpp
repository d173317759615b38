#pragma once

#include "ashlar/multigrid/equations.hpp"
#include "ashlar/multigrid/setup/stack.hpp"

namespace ashlar::detail::inline multigrid {

/// All that the set-up of a solve depends on: everything but the right-hand side, the guess and the level below.
class Signature {
public:
    Signature(const Equation& equation, const Stack& stack);

    /// Whether one set-up serves both, on every rank. Never with a wall that varies, whose kernel may give anything,
    /// nor with an open one, whose values follow from the right-hand side.
    /// Collective.
    [[nodiscard]] bool matches(const Signature& other) const;

private:
    void add(const Fields<const double>& coefficient);

    std::vector<Layout> layouts_;
    std::vector<std::uint64_t> words_;
    bool has_varying_wall_ = false;
};

}  // namespace ashlar::detail::inline multigrid
