#include "ashlar/amr/state/named_values.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::detail::inline amr {
namespace {

std::uint64_t hash_of_value(const NamedValue& value) {
    const std::span<const std::byte> bytes = std::visit(
        []<class T>(const T& held) -> std::span<const std::byte> {
            if constexpr (std::is_arithmetic_v<T>)
                return std::as_bytes(std::span(&held, 1));
            else
                return std::as_bytes(std::span(held));
        },
        value);
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// A line for each value, with its name and hash.
std::string listing_of(const std::map<std::string, NamedValue>& values) {
    std::string text;
    for (const auto& [name, value] : values) text += fmt::format("{} {:x}\n", name, hash_of_value(value));
    return text;
}

// That of the line in which character `at` lies. It is empty at the end of the listing.
std::string name_at(const std::string& listing, std::size_t at) {
    const std::size_t start = at == 0 ? 0 : listing.rfind('\n', at - 1) + 1;
    return listing.substr(start, listing.find(' ', start) - start);
}

}  // namespace

std::uint64_t hash_of(const std::map<std::string, NamedValue>& values) {
    return std::hash<std::string>()(listing_of(values));
}

void require_same_on_all_ranks(const Communicator& ranks, const std::map<std::string, NamedValue>& values) {
    const std::string here = listing_of(values);
    const std::string on_root = ranks.broadcast(here);
    ranks.together([&] {
        if (here == on_root) return;
        const auto at = std::size_t(std::ranges::mismatch(here, on_root).in1 - here.begin());
        // Names are in order, so if one rank lacks a value, it is the earlier of the two.
        const std::string ours = name_at(here, at);
        const std::string theirs = name_at(on_root, at);
        fail(
            "the declared value '{}' differs between ranks 0 and {}, and a checkpoint keeps only one; compute it with "
            "a reduction, such as ranks().sum",
            ours.empty() || theirs.empty() ? ours + theirs : std::min(ours, theirs), ranks.rank());
    });
}

}  // namespace ashlar::detail::inline amr
