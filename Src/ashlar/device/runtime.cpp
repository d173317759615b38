#include "ashlar/device/runtime.hpp"

namespace ashlar {

Runtime::Runtime(const Communicator& ranks, std::optional<void*> stream)
    : shared_(std::make_shared<Shared>(Shared{ranks, nullptr})) {
    ranks.together([&] {
        shared_->stages_messages = !Communicator::mpi_facts().gpu_aware && gpu_build;
        shared_->device = std::make_unique<detail::Device>(ranks.rank_on_node(), ranks.ranks_on_node(), stream);
    });
}

}  // namespace ashlar
