#pragma once

namespace ashlar {

/// Wall-clock time since construction.
class Stopwatch {
public:
    Stopwatch();
    [[nodiscard]] double seconds() const;

private:
    double start_;
};

}  // namespace ashlar
