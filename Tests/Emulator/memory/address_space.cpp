#include "memory/address_space.hpp"

#include <cstring>

#include <sys/mman.h>

#include "settings.hpp"

namespace emulator {
namespace {

// Addresses come from one arena, and the contents of device memory lie at the same place in a second one behind it.
constexpr std::size_t arena_bytes = std::size_t{1} << 40;
// At least a page on any host. One such gap follows each allocation.
constexpr std::size_t granule = 64 << 10;

void* map_closed_pages(void* at, std::size_t bytes) {
    return mmap(at, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at != nullptr ? MAP_FIXED : 0), -1,
                0);
}

}  // namespace

AddressSpace::AddressSpace()
    : next_(static_cast<std::byte*>(map_closed_pages(nullptr, 2 * arena_bytes))), end_(next_ + arena_bytes) {
    if (next_ == MAP_FAILED) fault("cannot reserve addresses for the GPU's memory; lift the limit of 'ulimit -v'");
}

uint64_t AddressSpace::capacity() { return uint64_t(settings().memory_mib) << 20; }

uint64_t AddressSpace::bytes_free(int gpu) const {
    uint64_t left = capacity();
    for (const auto& [start, region] : regions_)
        if (region.kind == Region::Kind::device && region.gpu == gpu) left -= region.bytes;
    return left;
}

void* AddressSpace::allocate(Region::Kind kind, int gpu, std::size_t bytes) {
    const bool is_device = kind == Region::Kind::device;
    if (bytes > (is_device ? bytes_free(gpu) : capacity())) return nullptr;
    const std::size_t stride = (bytes / granule + 2) * granule;
    if (stride > std::size_t(end_ - next_)) return nullptr;

    std::byte* const start = next_;
    std::byte* const contents = is_device && !settings().host_access ? start + arena_bytes : start;
    if (mprotect(contents, bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
    std::memset(contents, poison, bytes);
    regions_[address_of(start)] = {address_of(start), bytes, kind, gpu, contents};
    next_ += stride;
    return start;
}

bool AddressSpace::release(const void* start) {
    const auto found = regions_.find(address_of(start));
    if (found == regions_.end() || found->second.kind == Region::Kind::lent) return false;
    map_closed_pages(found->second.contents, found->second.bytes);
    regions_.erase(found);
    return true;
}

void AddressSpace::lend(void* start, std::size_t bytes) {
    regions_[address_of(start)] = {address_of(start), bytes, Region::Kind::lent, 0, static_cast<std::byte*>(start)};
}

void AddressSpace::take_back(const void* start) { regions_.erase(address_of(start)); }

const Region* AddressSpace::find(uint64_t address) const {
    const auto after = regions_.upper_bound(address);
    if (after == regions_.begin()) return nullptr;
    const Region& region = std::prev(after)->second;
    return region.holds(address, 1) ? &region : nullptr;
}

const Region& AddressSpace::region_of(uint64_t address, uint64_t bytes) const {
    const Region* region = find(address);
    if (region != nullptr && region->holds(address, bytes)) return *region;

    if (const auto after = regions_.upper_bound(address); after != regions_.begin()) {
        const Region& before = std::prev(after)->second;
        if (before.kind != Region::Kind::lent && address - before.start < before.bytes + granule)
            fault("memory access fault: {} bytes at offset {} of an allocation of {}", bytes, address - before.start,
                  before.bytes);
    }
    fault("memory access fault: the address {:#x} is in no allocation, so it is the host's, freed or wild", address);
}

}  // namespace emulator
