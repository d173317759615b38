#pragma once

#include "ashlar/amr/child.hpp"
#include "ashlar/amr/operators/static_ratio.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail::inline amr {

/// What the kernels that interpolate share. They run over the coarse points under each target, and write those
/// points' children.
template <class T>
struct Refinement {
    const WorkBox* targets;
    Views<const T> patches;
    Views<T> fine;
    Index slope_axes;
};

template <class T, class Target, class Ratio, class Value>
ASHLAR_INLINE void write_children(const View<T>& fine, const Target& target, Index parent, Ratio ratio, int component,
                                  const Value& value_of) {
    const auto write = [&](Index child) {
        const Index point = parent * ratio() + child;
        if (target.contains(point)) fine(point, component) = value_of(child);
    };
    if constexpr (std::is_same_v<Ratio, RatioTwo>) {
        ASHLAR_UNROLL
        for (int n = 0; n < 8; ++n) write({n & 1, n >> 1 & 1, n >> 2});
    } else {
        for (int k = 0; k < ratio().z; ++k)
            for (int j = 0; j < ratio().y; ++j)
                for (int i = 0; i < ratio().x; ++i) write({i, j, k});
    }
}

template <class T, class Kernel>
struct RefineByChild {
    Refinement<T> on;
    Index ratio;
    Kernel kernel;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const WorkBox target = on.targets[item];
        return [this, box = target.box, coarse = on.patches[item].for_component(component), fine = on.fine[target.item],
                component](int i, int j, int k) {
            write_children(fine, box, {i, j, k}, AnyRatio{ratio}, component,
                           [&](Index offset) { return T(kernel(Child{{i, j, k}, offset, ratio, component}, coarse)); });
        };
    }
};

template <class T, class Kernel>
struct RefineByParent {
    Refinement<T> on;
    Index ratio;
    Kernel kernel;

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        const WorkBox target = on.targets[item];
        return [this, box = target.box, coarse = on.patches[item], fine = on.fine[target.item]](int i, int j, int k) {
            const Index parent(i, j, k);
            kernel(Children{parent, ratio, Box{parent, parent}.refined(ratio) & box}, coarse, fine);
        };
    }
};

/// A user's kernel with its type erased. It overrides the call for its own type of value.
class Interpolator {
public:
    explicit Interpolator(int reach);
    virtual ~Interpolator() = default;

    [[nodiscard]] int reach() const { return reach_; }
    /// Each returns false if the kernel is for another type.
    virtual bool run(const WorkList& /*parents*/, const Refinement<double>& /*on*/, Index /*ratio*/) const {
        return false;
    }
    virtual bool run(const WorkList& /*parents*/, const Refinement<float>& /*on*/, Index /*ratio*/) const {
        return false;
    }
    virtual bool run(const WorkList& /*parents*/, const Refinement<int>& /*on*/, Index /*ratio*/) const {
        return false;
    }

private:
    int reach_;
};

template <class T, class Kernel>
class TypedInterpolator final : public Interpolator {
public:
    TypedInterpolator(int reach, const Kernel& kernel) : Interpolator(reach), kernel_(kernel) {}

    using Interpolator::run;
    bool run(const WorkList& parents, const Refinement<T>& on, Index ratio) const override {
        if constexpr (std::is_invocable_v<Kernel, Child, View<const T>>)
            launch("interpolate", parents, on.fine.components, RefineByChild<T, Kernel>{on, ratio, kernel_});
        else
            launch("interpolate", parents, 1, RefineByParent<T, Kernel>{on, ratio, kernel_});
        return true;
    }

private:
    Kernel kernel_;
};

}  // namespace ashlar::detail::inline amr
