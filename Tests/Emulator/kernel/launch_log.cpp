#include "kernel/launch_log.hpp"

#include <fstream>
#include <set>
#include <tuple>

#include "settings.hpp"

namespace emulator {
namespace {

struct Logged : std::set<std::tuple<const Kernel*, uint64_t, std::size_t>> {};

}  // namespace

void log_launch(const Launch& launch) {
    const std::string& path = settings().launches;
    const uint64_t threads = product(launch.threads);
    if (path.empty() || !the<Logged>().emplace(launch.kernel, threads, launch.lds_bytes()).second) return;
    // In one piece, because several processes may be appending.
    const std::string line = fmt::format("{} {} {}\n", launch.kernel->name, threads, launch.lds_bytes());
    if (!(std::ofstream(path, std::ios::app) << line << std::flush)) fault("cannot append to {}", path);
}

}  // namespace emulator
