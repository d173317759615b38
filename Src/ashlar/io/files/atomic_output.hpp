#pragma once

#include "ashlar/io/files/files.hpp"
#include "ashlar/io/files/on_root.hpp"

namespace ashlar::detail::inline io {

/// A file or folder that all ranks put together out of sight, and that then appears whole or not at all.
/// All but the destructor are collective.
class AtomicOutput {
public:
    /// `destination` must not exist.
    AtomicOutput(Communicator ranks, const std::filesystem::path& destination);

    [[nodiscard]] const Communicator& ranks() const { return ranks_; }
    /// Where to create it.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void publish();
    /// For a folder whose files are on the disk: once this returns, it also outlasts a loss of power.
    void publish_durably();

private:
    Communicator ranks_;
    std::filesystem::path destination_;
    std::optional<StagingFolder> staging_;  // on the root
    std::filesystem::path path_;
};

}  // namespace ashlar::detail::inline io
