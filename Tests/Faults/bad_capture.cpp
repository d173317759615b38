// Must not compile: on a GPU this kernel would follow a pointer into host memory. CAPTURE says how it is taken.

#include "ashlar/device/for_each_index.hpp"

void bad_capture(const ashlar::Runtime& runtime, const std::vector<int>& values, int* total) {
    ashlar::for_each_index("bad", runtime, 1, [CAPTURE] ASHLAR_KERNEL(std::int64_t n) { *total = values[n]; });
}
