#pragma once

#include <algorithm>
#include <vector>

#include "ashlar/device/backend/device.hpp"

namespace ashlar::detail::inline device {

/// Shares a plan among the host's threads. It cuts the numbers below `count` into runs, gives each a `Part`, and calls
/// `add(part, n)` for the numbers of that run in turn. Returns the parts in order. Each number should take about a
/// microsecond or more.
template <class Part, class Add>
std::vector<Part> in_parts(Device& device, int count, const Add& add) {
    constexpr int shortest_run = gpu_build ? 8 : 64;
    // Between plans the helpers spin. Beside a GPU, more than a few slow the caller by more than they save.
    const int threads = std::min(device.facts().host_threads, gpu_build ? 4 : INT_MAX);
    std::vector<Part> parts(std::clamp(count / shortest_run, 1, threads > 1 ? 3 * threads : 1));
    device.share_on_host(
        int(parts.size()),
        [&](int run) {
            const auto start_of = [&](std::int64_t which) { return int(which * count / std::ssize(parts)); };
            Part part{};  // not in place, where threads would share cache lines
            for (int n = start_of(run); n < start_of(run + 1); ++n) add(part, n);
            parts[run] = std::move(part);
        },
        threads);
    return parts;
}

/// All that the parts have in one of their vectors.
template <class Part, class Item>
std::vector<Item> joined(std::vector<Part>& parts, std::vector<Item> Part::* member) {
    if (parts.size() == 1) return std::move(parts.front().*member);
    std::size_t size = 0;
    for (const Part& part : parts) size += (part.*member).size();
    std::vector<Item> all;
    all.reserve(size);
    for (const Part& part : parts) all.insert(all.end(), (part.*member).begin(), (part.*member).end());
    return all;
}

}  // namespace ashlar::detail::inline device
