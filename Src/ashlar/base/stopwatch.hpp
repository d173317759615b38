#pragma once

namespace ashlar::detail {

/// Wall-clock time since construction.
class Stopwatch {
public:
    Stopwatch();
    [[nodiscard]] double seconds() const;

private:
    double start_;
};

}  // namespace ashlar::detail
