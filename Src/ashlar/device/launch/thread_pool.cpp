#include "ashlar/device/launch/thread_pool.hpp"

#include <cfenv>
#include <chrono>
#include <utility>

#include "ashlar/device/launch/threads.hpp"

namespace ashlar::detail::inline device {

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    wake_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(int threads, int count, const std::function<void(int)>& job) {
    while (std::ssize(helpers_) < threads - 1) helpers_.emplace_back([this] { help(); });
    job_ = &job;
    count_ = count;
    traps_ = fegetexcept();
    unfinished_ = count;
    untaken_ = count;
    if (sleepers_ > 0) {
        const std::scoped_lock lock(mutex_);
        wake_.notify_all();
    }
    take_jobs();
    while (unfinished_ > 0) std::this_thread::yield();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

// The list cannot change while a job that has been taken from it is unfinished.
void ThreadPool::take_jobs() {
    for (int left = untaken_; left > 0;) {
        if (!untaken_.compare_exchange_weak(left, left - 1)) continue;
        adopt_traps(traps_);
        try {
            (*job_)(count_ - left);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
        }
        --unfinished_;
        left = untaken_;
    }
}

// Waking a thread takes as long as a list does, and a regrid has a dozen lists. So a helper stays awake for a while.
void ThreadPool::help() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds time_awake(2);
    const auto is_wanted = [this] { return untaken_ > 0 || is_closing_; };
    while (!is_closing_) {
        take_jobs();
        for (const Clock::time_point end = Clock::now() + time_awake; !is_wanted() && Clock::now() < end;)
            std::this_thread::yield();
        if (is_wanted()) continue;
        std::unique_lock lock(mutex_);
        ++sleepers_;
        if (!is_wanted()) wake_.wait(lock);
        --sleepers_;
    }
}

}  // namespace ashlar::detail::inline device
