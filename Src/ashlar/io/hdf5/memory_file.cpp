#include "ashlar/io/hdf5/memory_file.hpp"

#include <algorithm>
#include <limits>
#include <new>

#if H5_VERSION_GE(1, 13, 0)
#include <H5FDdevelop.h>
#endif

namespace ashlar::detail::inline io {
namespace {

struct Opened {
    H5FD_t common;  // first, as HDF5 requires
    MemoryFile* file;
    haddr_t end_of_addresses;
};

Opened& opened(H5FD_t* common) { return *reinterpret_cast<Opened*>(common); }
const Opened& opened(const H5FD_t* common) { return *reinterpret_cast<const Opened*>(common); }

H5FD_t* open(const char* /*name*/, unsigned /*flags*/, hid_t access, haddr_t /*largest_address*/) {
    MemoryFile* file = *static_cast<MemoryFile* const*>(H5Pget_driver_info(access));
    return reinterpret_cast<H5FD_t*>(new (std::nothrow) Opened{{}, file, 0});
}

herr_t write(H5FD_t* common, H5FD_mem_t kind, hid_t /*transfer*/, haddr_t address, size_t size, const void* bytes) try {
    MemoryFile& file = *opened(common).file;
    if (kind == H5FD_MEM_DRAW && file.diverted_to != nullptr)
        *file.diverted_to = std::int64_t(address);
    else
        file.write(std::int64_t(address), {static_cast<const std::byte*>(bytes), size});
    return 0;
} catch (const std::bad_alloc&) {
    return -1;
}

H5FD_class_t driver_class() {
    H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
    driver.version = H5FD_CLASS_VERSION;
    driver.value = 461;  // from the range that is left to private drivers
#endif
    driver.name = "ashlar_memory";
    driver.maxaddr = std::numeric_limits<std::int64_t>::max();
    driver.fc_degree = H5F_CLOSE_STRONG;
    driver.fapl_size = sizeof(void*);
    driver.open = open;
    driver.close = [](H5FD_t* common) -> herr_t {
        delete &opened(common);
        return 0;
    };
    driver.get_eoa = [](const H5FD_t* common, H5FD_mem_t) { return opened(common).end_of_addresses; };
    driver.set_eoa = [](H5FD_t* common, H5FD_mem_t, haddr_t address) -> herr_t {
        opened(common).end_of_addresses = address;
        return 0;
    };
    driver.get_eof = [](const H5FD_t* common, H5FD_mem_t) { return haddr_t(opened(common).file->size); };
    driver.truncate = [](H5FD_t* common, hid_t, hbool_t) -> herr_t {
        opened(common).file->size = std::int64_t(opened(common).end_of_addresses);
        return 0;
    };
    driver.read = [](H5FD_t* common, H5FD_mem_t, hid_t, haddr_t address, size_t size, void* bytes) -> herr_t {
        opened(common).file->read(std::int64_t(address), {static_cast<std::byte*>(bytes), size});
        return 0;
    };
    driver.write = write;
    return driver;
}

}  // namespace

MemoryFile::MemoryFile() {
    const H5FD_class_t driver = driver_class();
    driver_ = Handle(H5FDregister(&driver), "the file driver");
    access_ = property_list(H5P_FILE_ACCESS);
    const MemoryFile* const self = this;
    checked(H5Pset_driver(access_, driver_, static_cast<const void*>(&self)), "the file driver");
    // The oldest format with checksummed metadata and with attributes of any size.
    checked(H5Pset_libver_bounds(access_, H5F_LIBVER_V18, H5F_LIBVER_V18), "the file format");
}

void MemoryFile::write(std::int64_t offset, std::span<const std::byte> bytes) {
    size = std::max(size, offset + std::ssize(bytes));
    while (!bytes.empty()) {
        const std::int64_t count = std::min(std::ssize(bytes), page_bytes - offset % page_bytes);
        std::copy_n(bytes.begin(), count, pages_[offset / page_bytes].begin() + offset % page_bytes);
        offset += count;
        bytes = bytes.subspan(count);
    }
}

void MemoryFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const std::int64_t count = std::min(std::ssize(bytes), page_bytes - offset % page_bytes);
        if (const auto page = pages_.find(offset / page_bytes); page != pages_.end())
            std::copy_n(page->second.begin() + offset % page_bytes, count, bytes.begin());
        else
            std::fill_n(bytes.begin(), count, std::byte{});
        offset += count;
        bytes = bytes.subspan(count);
    }
}

}  // namespace ashlar::detail::inline io
