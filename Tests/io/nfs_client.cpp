#include "io/nfs_client.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>

#include <sys/uio.h>
#include <unistd.h>

namespace ashlar::test {
namespace {

std::atomic<NfsClient*> active_client = nullptr;

// By another call than `pwrite`, which this file replaces.
ssize_t write_to_disk(int descriptor, std::span<const std::byte> bytes, std::int64_t offset) {
    const iovec whole{const_cast<std::byte*>(bytes.data()), bytes.size()};
    return ::pwritev(descriptor, &whole, 1, offset);
}

}  // namespace

NfsClient::NfsClient() { active_client = this; }
NfsClient::~NfsClient() { active_client = nullptr; }

bool NfsClient::write(int descriptor, std::span<const std::byte> bytes, std::int64_t offset) {
    if (is_full) {
        errno = ENOSPC;
        return false;
    }
    const std::scoped_lock lock(mutex_);
    const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
    const auto old_size = std::int64_t(std::filesystem::file_size(path));
    const std::int64_t size = std::max(old_size, offset + std::ssize(bytes));
    written_names.insert(path.filename());
    if (size > old_size) grown_names.insert(path.filename());

    const std::int64_t page_bytes = ::sysconf(_SC_PAGESIZE);
    while (!bytes.empty() && !drops_writes) {
        const std::int64_t start = offset - offset % page_bytes;
        const std::int64_t count = std::min(std::ssize(bytes), start + page_bytes - offset);
        std::vector<std::byte>& page = pages_[{path, start}];
        page.resize(std::min(page_bytes, size - start));
        std::copy_n(bytes.begin(), count, page.begin() + (offset - start));
        if (write_to_disk(descriptor, page, start) != std::ssize(page)) return false;
        offset += count;
        bytes = bytes.subspan(count);
    }
    return true;
}

}  // namespace ashlar::test

// The linker prefers this to the C library's, whose declaration names the parameters otherwise.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t pwrite(int descriptor, const void* data, size_t count, off_t offset) {
    const std::span bytes(static_cast<const std::byte*>(data), count);
    ashlar::test::NfsClient* const client = ashlar::test::active_client;
    if (client == nullptr) return ashlar::test::write_to_disk(descriptor, bytes, offset);
    return client->write(descriptor, bytes, offset) ? ssize_t(count) : -1;
}
