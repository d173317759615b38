#pragma once

#include <memory>

#include "ashlar/comm/communicator.hpp"
#include "ashlar/device/device.hpp"

namespace ashlar {

/// The ranks and this rank's device. A cheap handle, which every object made with it keeps a copy of, so nothing
/// can outlive what it needs. There is no other start-up or shut-down, and several can exist in turn or at once.
/// Call Ashlar from one thread at a time.
class Runtime {
public:
    /// Collective.
    explicit Runtime(const Communicator& ranks = Communicator::world());

    [[nodiscard]] const Communicator& ranks() const { return shared_->ranks; }
    [[nodiscard]] Device& device() const { return *shared_->device; }

    friend bool operator==(const Runtime&, const Runtime&) = default;

private:
    struct Shared {
        Communicator ranks;
        std::unique_ptr<Device> device;
    };
    std::shared_ptr<Shared> shared_;
};

}  // namespace ashlar
