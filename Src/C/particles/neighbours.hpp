#pragma once

#include "ashlar/device/memory/host_mirror.hpp"
#include "ashlar/particles/neighbours.hpp"

namespace ashlar::c {

/// The neighbours of one level's particles, where the host can reach them.
class HostNeighbours {
public:
    HostNeighbours(const Runtime& runtime, const detail::NeighbourSource& source, int particles);

    /// Those of particle n are the entries from `start_of(n)` up to `start_of(n + 1)`.
    [[nodiscard]] int start_of(int particle) const {
        return int(starts_.data<std::int64_t>()[particle] - *starts_.data<std::int64_t>());
    }
    [[nodiscard]] detail::ConstRecord operator[](int entry) const {
        return detail::ConstRecords{words_.data<std::int64_t>(), width_}[rows_.data<int>()[entry]];
    }

private:
    [[nodiscard]] std::size_t records_in_use(int particles) const;

    int width_;
    detail::HostMirror starts_;
    detail::HostMirror rows_;
    detail::HostMirror words_;
};

}  // namespace ashlar::c
