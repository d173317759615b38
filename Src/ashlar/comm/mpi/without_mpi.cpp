#include "ashlar/base/error.hpp"
#include "ashlar/comm/mpi/end_mpi.hpp"
#include "ashlar/comm/transport/transport.hpp"

namespace ashlar {

void detail::end_mpi() {}

Communicator Communicator::world() { return Communicator(std::make_unique<detail::Transport>()); }

Communicator Communicator::from_mpi(int /*handle*/) {
    throw Error("an MPI communicator was given to an Ashlar built without MPI; configure with -DASHLAR_MPI=ON");
}

MpiFacts Communicator::mpi_facts() { return {}; }

}  // namespace ashlar
