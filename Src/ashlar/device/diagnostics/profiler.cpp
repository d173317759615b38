#include "ashlar/device/diagnostics/profiler.hpp"

#include <algorithm>

namespace ashlar::detail::inline device {

ProfileEntry& Profiler::count_call(std::string_view label, bool on_host) {
    auto found = entries_.find(label);
    if (found == entries_.end()) found = entries_.emplace(label, ProfileEntry{std::string(label), on_host}).first;
    ++found->second.calls;
    return found->second;
}

void Profiler::begin_kernel() {
    opening_mark_ = backend_.mark();
    is_in_kernel_ = true;
}

void Profiler::end_kernel(std::string_view label) {
    is_in_kernel_ = false;
    pending_.push_back({&count_call(label, false), opening_mark_, backend_.mark()});
    if (pending_.size() == 1024) read_marks();
}

void Profiler::add_host_time(std::string_view label, double seconds) { count_call(label, true).seconds += seconds; }

void Profiler::read_marks() {
    for (const Pending& kernel : pending_)
        kernel.entry->seconds += backend_.seconds_between(kernel.opening_mark, kernel.closing_mark);
    pending_.clear();
    backend_.forget_marks();
}

std::vector<ProfileEntry> Profiler::entries() {
    read_marks();
    std::vector<ProfileEntry> sorted;
    sorted.reserve(entries_.size());
    for (const auto& [label, entry] : entries_) sorted.push_back(entry);
    std::ranges::sort(sorted, std::greater(), &ProfileEntry::seconds);
    return sorted;
}

}  // namespace ashlar::detail::inline device
