#include "ashlar/device/runtime.hpp"

namespace ashlar {

Runtime::Runtime(const Communicator& ranks, std::optional<void*> stream)
    : shared_(std::make_shared<Shared>(Shared{ranks, nullptr})) {
    ranks.together([&] {
        shared_->mpi_is_gpu_aware = Communicator::mpi_facts().gpu_aware;
        shared_->device = std::make_shared<detail::Device>(ranks.rank_on_node(), ranks.ranks_on_node(), stream);
    });
}

detail::Memory Runtime::message_memory(std::size_t bytes) const {
    if (!gpu_build) return detail::Memory::device;
    // The pool for messages never shrinks, so a regrid that moves whole levels must not decide its size.
    const bool is_modest = bytes <= device_facts().memory_bytes / 128;
    return shared_->mpi_is_gpu_aware && is_modest ? detail::Memory::messages : detail::Memory::host;
}

}  // namespace ashlar
