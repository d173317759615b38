#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "ashlar/device/backend/backend.hpp"

namespace ashlar::detail::inline device {

/// Time per label. Kernels are timed by marks on the stream, read in batches, so that the host keeps running ahead.
class Profiler {
public:
    explicit Profiler(Backend& backend) : backend_(backend) {}

    void begin_kernel();
    void end_kernel(std::string_view label);
    void add_host_time(std::string_view label, double seconds);
    /// For a copy or the like, which a GPU does in turn with its kernels. Within a kernel it counts as part of that.
    template <class Operation>
    void time_on_stream(std::string_view label, const Operation& operation) {
        if (is_in_kernel_) return operation();
        begin_kernel();
        operation();
        end_kernel(label);
    }
    void abandon_kernel() { is_in_kernel_ = false; }
    std::vector<ProfileEntry> entries();

private:
    struct Pending {
        ProfileEntry* entry;
        int opening_mark;
        int closing_mark;
    };

    ProfileEntry& count_call(std::string_view label, bool on_host);
    void read_marks();

    Backend& backend_;
    std::map<std::string, ProfileEntry, std::less<>> entries_;
    std::vector<Pending> pending_;
    int opening_mark_ = 0;
    bool is_in_kernel_ = false;
};

}  // namespace ashlar::detail::inline device
