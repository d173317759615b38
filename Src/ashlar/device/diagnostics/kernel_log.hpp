#pragma once

#include <array>
#include <string_view>

namespace ashlar::detail::inline device {

/// The kernels that are not yet known to have ended well. It never allocates, so a signal handler may read it.
class KernelLog {
public:
    void add(std::string_view label);
    void clear() {
        length_ = 0;
        count_ = 0;
        overflowed_ = false;
    }

    /// The pieces of a clause to append to the report of a fault. Empty if no kernel can be to blame.
    [[nodiscard]] std::array<std::string_view, 3> blame() const;

private:
    [[nodiscard]] std::string_view labels() const { return {labels_.data(), length_}; }

    std::array<char, 1024> labels_{};
    std::array<std::size_t, 128> hashes_{};  // of those labels, since every launch looks for its own
    std::size_t length_ = 0;
    int count_ = 0;
    bool overflowed_ = false;
};

}  // namespace ashlar::detail::inline device
