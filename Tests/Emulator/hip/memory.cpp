// HIP's calls that allocate, copy and describe memory.

#include <cstring>
#include <vector>

#include "hip/stream.hpp"
#include "memory/address_space.hpp"

using namespace emulator;

namespace {

hipError_t allocate(Region::Kind kind, void** block, std::size_t bytes) {
    return call([&] {
        *block = bytes > 0 ? the<AddressSpace>().allocate(kind, current_gpu(), bytes) : nullptr;
        if (*block == nullptr && bytes > 0) refuse(hipErrorOutOfMemory);
    });
}

hipError_t release(void* block) {
    return call([&] {
        if (block == nullptr) return;
        Stream::finish_all();
        if (!the<AddressSpace>().release(block)) refuse(hipErrorInvalidValue);
    });
}

// Otherwise it is the host's ordinary, pageable memory. Refuses a range that runs past its allocation.
bool is_allocated(const void* start, std::size_t bytes) {
    const Region* region = the<AddressSpace>().find(address_of(start));
    if (region != nullptr && !region->holds(address_of(start), bytes)) refuse(hipErrorInvalidValue);
    return region != nullptr;
}

std::byte* contents_of(const void* start, std::size_t bytes) {
    return the<AddressSpace>().translate(address_of(start), bytes);
}

// Pageable memory is read at once, and a copy into it makes the host wait.
void copy(void* to, const void* from, std::size_t bytes, Stream& stream) {
    if (bytes == 0) return;
    const bool from_pageable = !is_allocated(from, bytes);
    if (!is_allocated(to, bytes)) {
        stream.finish();
        std::memmove(to, from_pageable ? from : contents_of(from, bytes), bytes);
    } else if (from_pageable) {
        const auto* first = static_cast<const std::byte*>(from);
        stream.add([to, staged = std::vector(first, first + bytes)] {
            std::memcpy(contents_of(to, staged.size()), staged.data(), staged.size());
        });
    } else {
        stream.add([=] { std::memmove(contents_of(to, bytes), contents_of(from, bytes), bytes); });
    }
}

}  // namespace

hipError_t hipMalloc(void** block, std::size_t bytes) { return allocate(Region::Kind::device, block, bytes); }

hipError_t hipHostMalloc(void** block, std::size_t bytes, unsigned /*flags*/) {
    return allocate(Region::Kind::pinned, block, bytes);
}

hipError_t hipMallocManaged(void** block, std::size_t bytes, unsigned /*flags*/) {
    return allocate(Region::Kind::managed, block, bytes);
}

hipError_t hipFree(void* block) { return release(block); }
hipError_t hipHostFree(void* block) { return release(block); }

hipError_t hipMemGetInfo(std::size_t* unused, std::size_t* total) {
    return call([&] {
        *unused = the<AddressSpace>().bytes_free(current_gpu());
        *total = AddressSpace::capacity();
    });
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind /*kind*/, hipStream_t stream) {
    return call([&] { copy(to, from, bytes, Stream::of(stream)); });
}

hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes, hipMemcpyKind /*kind*/,
                               hipStream_t stream) {
    return call([&] {
        copy(to, from, bytes, Stream::of(stream));
        Stream::of(stream).finish();
    });
}

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
    return hipMemcpyWithStream(to, from, bytes, kind, nullptr);
}

hipError_t hipMemsetAsync(void* block, int value, std::size_t bytes, hipStream_t stream) {
    return call([&] {
        if (bytes == 0) return;
        if (!is_allocated(block, bytes)) refuse(hipErrorInvalidValue);
        Stream::of(stream).add([=] { std::memset(contents_of(block, bytes), value, bytes); });
    });
}

// In spite of its name, the host need not wait for it.
hipError_t hipMemset(void* block, int value, std::size_t bytes) { return hipMemsetAsync(block, value, bytes, nullptr); }

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address) {
    return call([&] {
        *attributes = {};
        const Region* region = the<AddressSpace>().find(address_of(address));
#if HIP_VERSION_MAJOR >= 6
        if (region == nullptr) return;  // zeros say that it is unregistered
        hipMemoryType& type = attributes->type;
#else
        if (region == nullptr) refuse(hipErrorInvalidValue);
        hipMemoryType& type = attributes->memoryType;
#endif
        type = region->kind == Region::Kind::pinned ? hipMemoryTypeHost : hipMemoryTypeDevice;
        attributes->isManaged = region->kind == Region::Kind::managed ? 1 : 0;
        attributes->device = region->gpu;
        attributes->devicePointer = const_cast<void*>(address);
    });
}
