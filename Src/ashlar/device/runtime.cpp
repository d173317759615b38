#include "ashlar/device/runtime.hpp"

namespace ashlar {

Runtime::Runtime(const Communicator& ranks, std::optional<void*> stream)
    : shared_(std::make_shared<Shared>(Shared{ranks, nullptr})) {
    ranks.together([&] {
        const bool gpu_aware = Communicator::mpi_facts().gpu_aware;
        if (gpu_build) shared_->message_memory = gpu_aware ? detail::Memory::messages : detail::Memory::host;
        shared_->device = std::make_unique<detail::Device>(ranks.rank_on_node(), ranks.ranks_on_node(), stream);
    });
}

}  // namespace ashlar
