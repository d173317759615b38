// HIP's calls on streams.

#include "hip/stream.hpp"

using namespace emulator;

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
    using Kind = Stream::Kind;
    return call([&] { *stream = Stream::create(flags == hipStreamNonBlocking ? Kind::non_blocking : Kind::blocking); });
}

hipError_t hipStreamCreate(hipStream_t* stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }

hipError_t hipStreamDestroy(hipStream_t stream) {
    return call([&] { Stream::destroy(stream); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    return call([&] { Stream::of(stream).finish(); });
}

// A program that polls would otherwise never see the work end.
hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
    return call([&] {
        *flags = Stream::of(stream).kind() == Stream::Kind::non_blocking ? hipStreamNonBlocking : hipStreamDefault;
    });
}

int hipGetStreamDeviceId(hipStream_t stream) {
    int gpu = -1;
    return call([&] { gpu = Stream::of(stream).gpu(); }) == hipSuccess ? gpu : -1;
}

hipError_t hipStreamIsCapturing(hipStream_t /*stream*/, hipStreamCaptureStatus* status) {
    return call([&] { *status = hipStreamCaptureStatusNone; });
}
