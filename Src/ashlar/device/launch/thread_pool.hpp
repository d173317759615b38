#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ashlar::detail::inline device {

/// Threads that help the caller through a list of small jobs. A GPU build has these in place of OpenMP's, so that it
/// adds no second OpenMP runtime to that of a program which offloads. The caller never waits for a thread that has not
/// begun a job, so a busy machine delays it little.
class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// Calls `job(0)` to `job(count - 1)`, in any order, and passes on an exception. It starts helpers until, with the
    /// caller, there are so many `threads`.
    void run(int threads, int count, const std::function<void(int)>& job);

private:
    void help();
    void take_jobs();

    std::vector<std::thread> helpers_;
    const std::function<void(int)>* job_ = nullptr;
    int count_ = 0;
    int traps_ = 0;
    std::atomic<int> untaken_ = 0;
    std::atomic<int> unfinished_ = 0;
    std::atomic<int> sleepers_ = 0;
    std::atomic<bool> is_closing_ = false;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::exception_ptr failure_;
};

}  // namespace ashlar::detail::inline device
