#pragma once

#include <deque>
#include <memory>

#include "hip/call.hpp"

namespace emulator {

/// Work on a stream is done as late as HIP allows, when something waits for it. A missing wait then always shows.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    enum class Kind : uint8_t {
        null,  ///< a GPU's default stream, which takes turns with its blocking ones
        blocking,
        non_blocking,
    };

    /// All that had been put on a stream at some moment.
    struct Mark {
        std::shared_ptr<Stream> stream;
        uint64_t count = 0;

        [[nodiscard]] bool is_reached() const { return !stream || stream->done_ >= count; }
        void reach() const;
    };

    Stream(int gpu, Kind kind) : gpu_(gpu), kind_(kind) {}

    static hipStream_t create(Kind kind);
    /// Refuses a handle that is not that of a live stream.
    static Stream& of(hipStream_t handle);
    static void destroy(hipStream_t handle);
    /// Those of the current GPU.
    static void finish_all();

    [[nodiscard]] int gpu() const { return gpu_; }
    [[nodiscard]] Kind kind() const { return kind_; }

    void add(std::function<void()> work);
    Mark mark() { return {shared_from_this(), done_ + waiting_.size()}; }
    void finish();

private:
    int gpu_;
    Kind kind_;
    std::deque<std::function<void()>> waiting_;
    uint64_t done_ = 0;
};

}  // namespace emulator
