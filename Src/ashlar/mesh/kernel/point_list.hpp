#pragma once

// Lists of scattered points, such as the cut cells, for kernels that are run often and would mostly idle over boxes.

#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline mesh {

struct alignas(16) ListedPoint {
    Index point;
    int item;
};

template <class Test>
struct AppendPoints {
    Test test;
    int* count;
    ListedPoint* list;  ///< null while they are only counted

    ASHLAR_INLINE auto bind(int item, int /*layer*/) const {
        return [this, item](int i, int j, int k) {
            if (!test(item, Index(i, j, k))) return;
            const int place = add_atomically(*count, 1);
            if (list != nullptr) list[place] = {{i, j, k}, item};
        };
    }
};

/// Those points of `work` for which `test(item, point)` holds, in no certain order.
template <class Test>
DeviceArray<ListedPoint> list_points(const char* label, const WorkList& work, const Test& test) {
    DeviceArray<int> count(work.runtime(), 1);
    count.set_to_zero();
    launch(label, work, 1, AppendPoints<Test>{test, count.data(), nullptr});
    DeviceArray<ListedPoint> list(work.runtime(), count.to_host().front());
    count.set_to_zero();
    if (list.size() > 0) launch(label, work, 1, AppendPoints<Test>{test, count.data(), list.data()});
    return list;
}

}  // namespace ashlar::detail::inline mesh
