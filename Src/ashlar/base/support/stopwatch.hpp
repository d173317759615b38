#pragma once

namespace ashlar::detail::inline base {

/// Wall-clock time since construction.
class Stopwatch {
public:
    Stopwatch();
    [[nodiscard]] double seconds() const;

private:
    double start_;
};

}  // namespace ashlar::detail::inline base
