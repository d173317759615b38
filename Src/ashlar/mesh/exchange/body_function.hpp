#pragma once

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/body_wall.hpp"
#include "ashlar/mesh/boundary.hpp"

namespace ashlar::detail::inline mesh {

/// The walls that one choice of a Boundaries is for, and where their conditions go.
struct BodyWalls {
    const BodyWall* walls;  ///< with a negative number for a cell that has none
    std::int64_t count;
    int body;  ///< or -1 for all
    int component;
    double time;
    WallCondition* conditions;
};

template <class Kernel>
struct TabulateOnBody {
    BodyWalls on;
    Kernel kernel;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const BodyWall wall = on.walls[n];
        if (wall.body >= 0 && (on.body < 0 || on.body == wall.body))
            on.conditions[n] = kernel(wall, on.component, on.time);
    }
};

/// A program's kernel with its type erased.
class BodyFunction {
public:
    virtual ~BodyFunction() = default;
    virtual void tabulate(const Runtime& runtime, const BodyWalls& on) const = 0;
};

template <class Kernel>
class TypedBodyFunction final : public BodyFunction {
public:
    explicit TypedBodyFunction(const Kernel& kernel) : kernel_(kernel) {}

    void tabulate(const Runtime& runtime, const BodyWalls& on) const override {
        launch_indices("body condition", runtime, on.count, TabulateOnBody<Kernel>{on, kernel_});
    }

private:
    Kernel kernel_;
};

}  // namespace ashlar::detail::inline mesh
