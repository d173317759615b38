#pragma once

// Looking at what the tests of output wrote, and making writes fail.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <sys/resource.h>

#include "support/testing.hpp"

namespace ashlar::test {

inline std::string contents(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

/// Hidden ones too. Collective, so that no rank looks while another is ahead or behind.
inline std::set<std::string> names_in(const std::string& folder) {
    runtime().ranks().barrier();
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
    runtime().ranks().barrier();
    return names;
}

/// Collective.
inline void put_file(const std::string& path, const std::string& text) {
    if (runtime().ranks().is_root()) std::ofstream(path) << text;
    runtime().ranks().barrier();
}

/// While it lives, one rank cannot write beyond the first `bytes` of a file, as if its disk were full.
class FileSizeLimit {
public:
    FileSizeLimit(int rank, rlim_t bytes) : usual_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        EXPECT_EQ(getrlimit(RLIMIT_FSIZE, &usual_), 0);
        const rlimit lowered{runtime().ranks().rank() == rank ? bytes : usual_.rlim_cur, usual_.rlim_max};
        EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &lowered), 0);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &usual_), 0);
        std::signal(SIGXFSZ, usual_handler_);
    }

private:
    void (*usual_handler_)(int);
    rlimit usual_{};
};

/// The message of the Error that `work` throws under that limit.
template <class Work>
std::string refusal_when_full(int rank, rlim_t bytes, const Work& work) {
    const FileSizeLimit limit(rank, bytes);
    return refusal(work);
}

}  // namespace ashlar::test
