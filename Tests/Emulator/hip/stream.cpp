#include "hip/stream.hpp"

#include <map>

namespace emulator {
namespace {

struct LiveStreams : std::map<const void*, std::shared_ptr<Stream>> {};
struct NullStreams : std::map<int, hipStream_t> {};

}  // namespace

void Stream::Mark::reach() const {
    while (!is_reached()) {
        const std::function<void()> work = std::move(stream->waiting_.front());
        stream->waiting_.pop_front();
        ++stream->done_;
        work();
    }
}

hipStream_t Stream::create(Kind kind) {
    const auto stream = std::make_shared<Stream>(current_gpu(), kind);
    the<LiveStreams>()[stream.get()] = stream;
    return reinterpret_cast<hipStream_t>(stream.get());
}

Stream& Stream::of(hipStream_t handle) {
    // The handles 0 to 2 name default streams.
    if (reinterpret_cast<std::uintptr_t>(handle) <= 2) {
        hipStream_t& null = the<NullStreams>()[current_gpu()];
        if (null == nullptr) null = create(Kind::null);
        handle = null;
    }
    const auto found = the<LiveStreams>().find(handle);
    if (found == the<LiveStreams>().end()) refuse(hipErrorInvalidHandle);
    return *found->second;
}

void Stream::destroy(hipStream_t handle) {
    if (of(handle).kind() == Kind::null) refuse(hipErrorInvalidHandle);
    of(handle).finish();
    the<LiveStreams>().erase(handle);
}

void Stream::finish_all() {
    for (const auto& [handle, stream] : the<LiveStreams>())
        if (stream->gpu() == current_gpu()) stream->mark().reach();
}

void Stream::add(std::function<void()> work) {
    for (const auto& [handle, other] : the<LiveStreams>()) {
        const bool takes_turns = other->kind_ != kind_ && other->kind_ != Kind::non_blocking &&
                                 kind_ != Kind::non_blocking && other->gpu_ == gpu_;
        if (takes_turns && !other->waiting_.empty()) waiting_.emplace_back([mark = other->mark()] { mark.reach(); });
    }
    waiting_.push_back(std::move(work));
}

void Stream::finish() {
    add([] {});  // which also waits for the streams that this one takes turns with
    mark().reach();
}

}  // namespace emulator
