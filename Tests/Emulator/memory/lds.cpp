#include "memory/lds.hpp"

namespace emulator {

void Lds::reset(std::size_t bytes, bool finds_races) {
    contents_.assign(bytes, std::byte{poison});
    finds_races_ = finds_races;
    pass_barrier();
}

void Lds::pass_barrier() {
    if (!finds_races_) return;
    for (Visitors* visitors : {&readers_, &writers_, &updaters_}) visitors->assign(contents_.size(), 0);
}

void Lds::refuse_address(uint32_t address, uint32_t bytes) const {
    fault("LDS access fault: {} bytes at offset {} of a block's {}", bytes, int32_t(address), contents_.size());
}

void Lds::refuse_race(const char* does, const char* other_did, uint32_t address) {
    fault("race in LDS: a wavefront {} byte {}, which another {} with no barrier between them", does, address,
          other_did);
}

}  // namespace emulator
