#include "placement.hpp"

#include <array>
#include <iomanip>
#include <set>
#include <sstream>

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include "ashlar/base/support/units.hpp"
#include "ashlar/io/files/on_root.hpp"

namespace ashlar::command {
namespace {

std::vector<int> own_cores() {
    cpu_set_t allowed{};
    std::vector<int> cores;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cores;
    for (int core = 0; core < CPU_SETSIZE; ++core)
        if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    return cores;
}

Placement own_placement(const DeviceFacts& device) {
    std::array<char, 256> node{};
    gethostname(node.data(), node.size() - 1);
    Placement own{node.data(), own_cores(), gpu_build ? 1 : device.workers, device.bus_address, device.gpus_on_node};
    own.description = fmt::format("node {}, cores {}, {}, {} of memory", own.node, ranges_text(own.cores),
                                  gpu_build ? fmt::format("{} (architecture {}, wavefronts of {}) at {}", device.name,
                                                          device.architecture, device.wavefront_width, own.gpu)
                                            : fmt::format("{} thread{}", own.threads, own.threads == 1 ? "" : "s"),
                                  detail::bytes_text(double(device.memory_bytes)));
    return own;
}

struct Node {
    std::set<int> cores;
    int threads = 0;
    std::map<std::string, std::vector<int>> ranks_by_gpu;
    int gpus = 0;
};

}  // namespace

std::string ranges_text(const std::vector<int>& ascending) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
        while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
        text += fmt::format("{}{}", first > 0 ? "," : "", ascending[first]);
        if (last > first) text += fmt::format("-{}", ascending[last]);
    }
    return text;
}

std::vector<Placement> gather_placements(const Runtime& runtime) {
    const Placement own = own_placement(runtime.device_facts());
    std::ostringstream out;
    out << std::quoted(own.node) << std::quoted(own.gpu) << std::quoted(own.description) << own.threads << ' '
        << own.gpus_on_node;
    for (const int core : own.cores) out << ' ' << core;
    const std::string letter = out.str();

    std::vector<Placement> all;
    for (const std::vector<char>& text :
         detail::gather_on_root<char>(runtime.ranks(), {letter.begin(), letter.end()})) {
        std::istringstream in(std::string(text.begin(), text.end()));
        Placement& other = all.emplace_back();
        in >> std::quoted(other.node) >> std::quoted(other.gpu) >> std::quoted(other.description) >> other.threads >>
            other.gpus_on_node;
        for (int core = 0; in >> core;) other.cores.push_back(core);
    }
    return all;
}

std::vector<std::string> placement_warnings(const std::vector<Placement>& placements) {
    std::map<std::string, Node> nodes;
    for (int rank = 0; const Placement& placement : placements) {
        Node& node = nodes[placement.node];
        node.cores.insert(placement.cores.begin(), placement.cores.end());
        node.threads += placement.threads;
        node.ranks_by_gpu[placement.gpu].push_back(rank++);
        node.gpus = std::max(node.gpus, placement.gpus_on_node);
    }

    std::vector<std::string> warnings;
    for (const auto& [name, node] : nodes) {
        const auto idle = node.gpus - std::ssize(node.ranks_by_gpu);
        for (const auto& [gpu, ranks] : node.ranks_by_gpu)
            if (ranks.size() > 1 && idle > 0)
                warnings.push_back(
                    fmt::format("on {}, ranks {} share the GPU at {} while {} of its {} GPUs idle; let each rank see "
                                "its own GPU, or all",
                                name, ranges_text(ranks), gpu, idle, node.gpus));
        if (!node.cores.empty() && node.threads > std::ssize(node.cores))
            warnings.push_back(
                fmt::format("on {}, {} threads share the cores {}; use fewer ranks or threads, or bind "
                            "them to more cores",
                            name, node.threads, ranges_text({node.cores.begin(), node.cores.end()})));
    }
    return warnings;
}

}  // namespace ashlar::command
