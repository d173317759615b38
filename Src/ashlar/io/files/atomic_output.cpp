#include "ashlar/io/files/atomic_output.hpp"

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline io {

AtomicOutput::AtomicOutput(Communicator ranks, const std::filesystem::path& destination)
    : ranks_(std::move(ranks)), destination_(destination.has_filename() ? destination : destination.parent_path()) {
    if (destination.empty()) fail("its name is empty");
    on_root(ranks_, [&] {
        require_not_taken(destination_);
        path_ = staging_.emplace(destination_.parent_path()).path() / destination_.filename();
    });
    path_ = ranks_.broadcast(path_);
}

void AtomicOutput::publish() {
    on_root(ranks_, [&] {
        require_not_taken(destination_);
        move_path(path_, destination_);
        staging_.reset();
    });
}

void AtomicOutput::publish_durably() {
    on_root(ranks_, [&] { sync_folder(path_); });
    publish();
    on_root(ranks_, [&] { sync_folder(destination_.parent_path()); });
}

}  // namespace ashlar::detail::inline io
