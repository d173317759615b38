#include "ashlar/device/runtime.hpp"

namespace ashlar {

Runtime::Runtime(const Communicator& ranks, void* const* stream) : state_(std::make_shared<State>(State{ranks, {}})) {
    ranks.together([&] {
        state_->mpi_is_gpu_aware = Communicator::mpi_facts().gpu_aware;
        state_->device = std::make_shared<detail::Device>(ranks.rank_on_node(), ranks.ranks_on_node(), stream);
    });
}

detail::Memory Runtime::message_memory(std::size_t bytes) const {
    if (!gpu_build) return detail::Memory::device;
    // The pool for messages never shrinks, so a regrid that moves whole levels must not decide its size.
    const bool is_modest = bytes <= device_facts().memory_bytes / 128;
    return state_->mpi_is_gpu_aware && is_modest ? detail::Memory::messages : detail::Memory::host;
}

}  // namespace ashlar
