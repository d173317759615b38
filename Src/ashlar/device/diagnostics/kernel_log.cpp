#include "ashlar/device/diagnostics/kernel_log.hpp"

#include <algorithm>

#include "ashlar/base/config.hpp"

namespace ashlar::detail::inline device {

void KernelLog::add(std::string_view label) {
    constexpr std::size_t longest_label = 100;
    const std::size_t hash = std::hash<std::string_view>()(label);
    if (std::find(hashes_.begin(), hashes_.begin() + count_, hash) != hashes_.begin() + count_) return;
    if (count_ == std::ssize(hashes_) || length_ + longest_label + 4 > labels_.size()) {
        overflowed_ = true;
        return;
    }
    for (const std::string_view piece : {std::string_view(" '"), label.substr(0, longest_label), std::string_view("'")})
        length_ += piece.copy(&labels_[length_], piece.size());
    hashes_[count_++] = hash;
}

std::array<std::string_view, 3> KernelLog::blame() const {
    if (count_ == 0) return {};
    if (!gpu_build) return {" in kernel", labels(), ""};
    if (count_ == 1) return {"; the only kernel launched since the last good wait is", labels(), ""};
    return {"; the kernels launched since the last good wait are", labels(),
            overflowed_ ? " and others; debug.wait=1 tells which it was" : "; debug.wait=1 tells which it was"};
}

}  // namespace ashlar::detail::inline device
