// HIP's calls on events. Their clock counts a nanosecond for each instruction of a wavefront, and for each event.

#include <map>

#include "hip/stream.hpp"
#include "kernel/dispatch.hpp"

using namespace emulator;

namespace {

struct Event {
    int gpu;
    Stream::Mark mark{};
    std::shared_ptr<uint64_t> time{};  // shared with the work that sets it, which may outlive the event
};

struct LiveEvents : std::map<const void*, std::unique_ptr<Event>> {
    uint64_t reached = 0;
};

Event& event_of(hipEvent_t handle) {
    const auto found = the<LiveEvents>().find(handle);
    if (found == the<LiveEvents>().end()) refuse(hipErrorInvalidHandle);
    return *found->second;
}

uint64_t time_of(const Event& event) {
    if (!event.time) refuse(hipErrorInvalidHandle);
    if (!event.mark.is_reached()) refuse(hipErrorNotReady);
    return *event.time;
}

}  // namespace

hipError_t hipEventCreateWithFlags(hipEvent_t* handle, unsigned /*flags*/) {
    return call([&] {
        auto event = std::make_unique<Event>(Event{current_gpu()});
        *handle = reinterpret_cast<hipEvent_t>(event.get());
        the<LiveEvents>()[*handle] = std::move(event);
    });
}

hipError_t hipEventCreate(hipEvent_t* handle) { return hipEventCreateWithFlags(handle, hipEventDefault); }

hipError_t hipEventDestroy(hipEvent_t handle) {
    return call([&] {
        if (the<LiveEvents>().erase(handle) == 0) refuse(hipErrorInvalidHandle);
    });
}

hipError_t hipEventRecord(hipEvent_t handle, hipStream_t stream_handle) {
    return call([&] {
        Event& event = event_of(handle);
        Stream& stream = Stream::of(stream_handle);
        if (event.gpu != stream.gpu()) refuse(hipErrorInvalidHandle);
        event.time = std::make_shared<uint64_t>();
        stream.add([time = event.time] { *time = instructions_executed() + ++the<LiveEvents>().reached; });
        event.mark = stream.mark();
    });
}

hipError_t hipEventSynchronize(hipEvent_t handle) {
    return call([&] { event_of(handle).mark.reach(); });
}

// A program that polls would otherwise never see the work end.
hipError_t hipEventQuery(hipEvent_t handle) { return hipEventSynchronize(handle); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t handle, unsigned /*flags*/) {
    return call([&] { Stream::of(stream).add([mark = event_of(handle).mark] { mark.reach(); }); });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    return call([&] { *milliseconds = 1e-6F * float(int64_t(time_of(event_of(stop)) - time_of(event_of(start)))); });
}
