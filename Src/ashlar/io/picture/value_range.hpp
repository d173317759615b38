#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace ashlar::detail::inline io {

/// The least and greatest of some values, leaving out those that are not finite. Both are zero if none is left.
class ValueRange {
public:
    void include(double value) {
        if (!std::isfinite(value)) return;
        least_ = std::min(least_, value);
        greatest_ = std::max(greatest_, value);
    }

    [[nodiscard]] double least() const { return least_ <= greatest_ ? least_ : 0; }
    [[nodiscard]] double greatest() const { return least_ <= greatest_ ? greatest_ : 0; }

private:
    double least_ = std::numeric_limits<double>::max();
    double greatest_ = std::numeric_limits<double>::lowest();
};

}  // namespace ashlar::detail::inline io
