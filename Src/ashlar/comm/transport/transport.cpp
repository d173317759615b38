#include "ashlar/comm/transport/transport.hpp"

#include <algorithm>

namespace ashlar::detail::inline comm {

std::vector<std::byte> Transport::all_gather(std::span<const std::byte> bytes, std::size_t /*item*/) {
    return {bytes.begin(), bytes.end()};
}

std::vector<std::byte> Transport::gather(std::span<const std::byte> bytes, std::size_t /*item*/) {
    return {bytes.begin(), bytes.end()};
}

std::map<int, std::vector<std::byte>> Transport::deliver(const Letters& outgoing) {
    std::map<int, std::vector<std::byte>> incoming;
    for (const auto& [rank, bytes] : outgoing) incoming[rank].assign(bytes.begin(), bytes.end());
    return incoming;
}

std::vector<int> Transport::exchange(Channel /*channel*/, std::span<const Message> sends,
                                     std::span<const Message> receives, const std::function<void()>& meanwhile,
                                     double /*timeout*/) {
    for (std::size_t n = 0; n < sends.size(); ++n) std::ranges::copy(sends[n].bytes, receives[n].bytes.begin());
    meanwhile();
    return {};
}

}  // namespace ashlar::detail::inline comm
