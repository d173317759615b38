#pragma once

#include "ashlar/amr/child.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/layout/storage.hpp"

namespace ashlar::detail::inline amr {

/// A program's rule for averaging down, with the type of its values erased.
class AveragingRule {
public:
    virtual ~AveragingRule() = default;
};

template <class T>
class AveragingRuleOf : public AveragingRule {
public:
    /// Each coarse point has `count` children along each axis.
    virtual void run(const WorkList& parents, const Views<const T>& fine, const Views<T>& coarse, Index ratio,
                     Index count) const = 0;
};

template <class T, class Kernel>
struct AverageByKernel {
    Views<const T> fine;
    Views<T> coarse;
    Index ratio;
    Index count;
    Kernel kernel;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, from = fine[box], to = coarse[box]](int i, int j, int k) {
            const Index parent(i, j, k);
            kernel(Children{parent, ratio, Box::of_extent(count).shifted(parent * ratio)}, from, to);
        };
    }
};

template <class T, class Kernel>
class KernelAveragingRule final : public AveragingRuleOf<T> {
public:
    explicit KernelAveragingRule(const Kernel& kernel) : kernel_(kernel) {}

    void run(const WorkList& parents, const Views<const T>& fine, const Views<T>& coarse, Index ratio,
             Index count) const override {
        launch("average down", parents, 1, AverageByKernel<T, Kernel>{fine, coarse, ratio, count, kernel_});
    }

private:
    Kernel kernel_;
};

}  // namespace ashlar::detail::inline amr
