#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace ashlar::test {

/// While it lives, `pwrite` in this process behaves like Linux's NFS client at its worst. It keeps a copy of each page
/// that it writes to, never learns what other processes wrote there, and sends the whole copy to the file.
class NfsClient {
public:
    NfsClient();
    NfsClient(const NfsClient&) = delete;
    NfsClient& operator=(const NfsClient&) = delete;
    ~NfsClient();

    /// Returns whether it succeeded.
    bool write(int descriptor, std::span<const std::byte> bytes, std::int64_t offset);

    bool is_full = false;                 ///< refuses every write for lack of space
    bool drops_writes = false;            ///< reports success, and sends nothing
    std::set<std::string> written_names;  ///< of files, without their folders
    std::set<std::string> grown_names;    ///< of those that a write made longer

private:
    std::mutex mutex_;
    std::map<std::pair<std::string, std::int64_t>, std::vector<std::byte>> pages_;  // by path and first byte
};

}  // namespace ashlar::test
