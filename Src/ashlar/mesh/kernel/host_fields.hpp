#pragma once

#include "ashlar/device/memory/host_mirror.hpp"
#include "ashlar/mesh/kernel/host_routine.hpp"
#include "ashlar/mesh/kernel/stale_ghosts.hpp"

namespace ashlar::detail::inline mesh {

/// The fields of one host routine, while it runs. The copying may be done on several threads.
class HostFields {
public:
    HostFields(const char* label, HostArguments arguments);

    [[nodiscard]] const Over& space() const { return request_.space(); }
    /// Of each field, what a routine for these points of a local box may touch.
    [[nodiscard]] std::vector<HostCopy> copy_out(int box, const Box& points) const;
    void copy_back(int box, std::span<const HostCopy> copies) const;
    /// Gives what was written to the device. Throws if the routine was seen to read beyond its Reach.
    void finish();

private:
    std::vector<HostArgument> fields_;
    KernelRequest request_;
    StaleGhostProbe probe_;
    std::vector<HostMirror> mirrors_;
};

}  // namespace ashlar::detail::inline mesh
