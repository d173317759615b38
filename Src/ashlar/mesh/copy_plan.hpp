#pragma once

#include "ashlar/mesh/storage.hpp"
#include "ashlar/mesh/transfers.hpp"

namespace ashlar::detail {

/// The values to copy: `early + weight * (late - early)`, or just `early` when the weight is zero.
template <class T>
struct Blend {
    Views<const T> early;
    Views<const T> late{};
    double weight = 0;
};

/// The one way in which values move between boxes: ghost fills, gathers from a coarser level, averaging down and
/// regrids all run one. It holds no pointers to values, so it serves any field with the same boxes and centring.
class CopyPlan {
public:
    /// Each transfer's item is a slot of the destination. Collective.
    CopyPlan(const Layout& source, const std::vector<Transfer>& wanted) : CopyPlan(source, Routes(source, wanted)) {}

    /// One launch to pack, a message per neighbouring rank, one launch for local copies while those travel, and one
    /// to unpack. Collective.
    template <class T>
    void run(const char* label, const Blend<T>& from, const Views<T>& to) const;

    /// The same, but adds to the destination, so transfers may overlap there. Integers add up alike in any order.
    void add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const;

    struct Record {
        Index shift;
        int from;
        int to;
    };

private:
    /// One launch.
    struct Stage {
        DeviceArray<Record> records;
        Sweep sweep;
    };
    /// The copies into or out of a message buffer.
    struct Messages {
        std::vector<Routes::Peer> peers;
        Storage buffer;
        Stage stage;
    };

    CopyPlan(const Layout& source, const Routes& routes);

    template <class T, class Deliver>
    void carry(const char* label, const Blend<T>& from, int components, const Deliver& deliver) const;

    enum class End : std::uint8_t { boxes, buffer };
    static Stage make_stage(const Layout& source, const std::vector<Transfer>& transfers, End from, End to);
    static Messages make_messages(const Layout& source, const Routes::Direction& direction, End from, End to);

    Stage local_;
    Messages pack_;
    Messages unpack_;
};

/// Points that two slots have in common.
struct SlotCopy {
    Box points;
    int from;
    int to;
};

/// A plan's local launch alone, for copies that are made once and involve no other rank.
template <class T>
void copy_slots(const char* label, const Runtime& runtime, std::span<const SlotCopy> copies, const Views<const T>& from,
                const Views<T>& to);

}  // namespace ashlar::detail
