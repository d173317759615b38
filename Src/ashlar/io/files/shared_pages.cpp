#include "ashlar/io/files/shared_pages.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include <unistd.h>

namespace ashlar::detail::inline io {
namespace {

using PackedFragments = std::map<int, std::vector<std::byte>>;  // by rank

// In a message, this is followed by the file's name and then by the fragment's bytes.
struct FragmentHeader {
    std::int64_t offset;
    std::size_t name_length;
    std::size_t length;
};

struct ReceivedFragment {
    FileExtent fragment;
    int sender;
};

void pack_fragment(const FileExtent& fragment, std::vector<std::byte>& message) {
    const std::string& name = fragment.file.native();
    const FragmentHeader header{fragment.offset, name.size(), fragment.bytes.size()};
    for (const std::span<const std::byte> part : {std::span<const std::byte>(std::as_bytes(std::span(&header, 1))),
                                                  std::as_bytes(std::span(name)), std::span(fragment.bytes)})
        message.insert(message.end(), part.begin(), part.end());
}

// Removes it from the front of `message`.
FileExtent unpack_fragment(std::span<const std::byte>& message) {
    const auto take = [&](void* to, std::size_t length) {
        std::memcpy(to, message.data(), length);
        message = message.subspan(length);
    };
    FragmentHeader header{};
    take(&header, sizeof header);
    std::string name(header.name_length, '\0');
    take(name.data(), name.size());
    FileExtent fragment{name, header.offset, std::vector<std::byte>(header.length)};
    take(fragment.bytes.data(), header.length);
    return fragment;
}

// Returns what arrives, in order of file and offset, and empties `outgoing`.
std::vector<ReceivedFragment> deliver_fragments(const Communicator& ranks, PackedFragments& outgoing) {
    const PackedFragments incoming = ranks.deliver(outgoing);
    outgoing.clear();
    std::vector<ReceivedFragment> all;
    for (const auto& [sender, message] : incoming)
        for (std::span rest(message); !rest.empty();) all.push_back({unpack_fragment(rest), sender});
    std::ranges::sort(
        all, {}, [](const ReceivedFragment& one) { return std::tie(one.fragment.file.native(), one.fragment.offset); });
    return all;
}

}  // namespace

std::int64_t largest_page_bytes(const Communicator& ranks) { return ranks.max(::sysconf(_SC_PAGESIZE)); }

// No rank knows who else has a part of its page, so the fragments meet on a rank that follows from the page alone. That
// rank passes them on rather than write them, so that ranks open only files in which they have bytes of their own.
std::vector<FileExtent> unite_pages(const Communicator& ranks, std::vector<FileExtent> fragments,
                                    std::int64_t page_bytes) {
    PackedFragments outgoing;
    for (const FileExtent& fragment : fragments) {
        // Hashed as text: with boxes of one size, the page numbers are evenly spaced and would pick few ranks.
        const std::string page = fragment.file.native() + ' ' + std::to_string(fragment.offset / page_bytes);
        const std::size_t key = std::hash<std::string>{}(page);
        pack_fragment(fragment, outgoing[int(key % std::size_t(ranks.size()))]);
    }
    fragments.clear();

    const std::vector<ReceivedFragment> met = deliver_fragments(ranks, outgoing);
    for (const ReceivedFragment* first = met.data(); const ReceivedFragment& next : met) {
        if (next.fragment.file != first->fragment.file ||
            next.fragment.offset / page_bytes != first->fragment.offset / page_bytes)
            first = &next;
        pack_fragment(next.fragment, outgoing[first->sender]);
    }

    for (ReceivedFragment& own : deliver_fragments(ranks, outgoing)) fragments.push_back(std::move(own.fragment));
    return fragments;
}

}  // namespace ashlar::detail::inline io
