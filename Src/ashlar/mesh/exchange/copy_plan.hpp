#pragma once

#include <array>

#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/layout/storage.hpp"

namespace ashlar::detail::inline mesh {

/// A weighted sum of the first `count` rates.
struct Increment {
    std::array<Views<const double>, 4> rates{};
    std::array<double, 4> factors{};
    int count = 0;
};

/// The values to copy: `early + weight * (late - early)`, or just `early` when the weight is zero.
template <class T>
struct Blend {
    Views<const T> early;
    Views<const T> late{};
    double weight = 0;
    /// For doubles: if set, the values are `early` plus that, which is worked out only where it is copied.
    const Increment* increment = nullptr;
};

/// The one way in which values move between boxes: ghost fills, gathers from a coarser level, averaging down and
/// regrids all run one. It holds no pointers to values, so it serves any field with the same boxes and centring.
class CopyPlan {
public:
    /// Each transfer's item is a slot of the destination. Collective.
    CopyPlan(const Layout& source, const std::vector<Transfer>& wanted) : CopyPlan(source, Routes(source, wanted)) {}

    template <class T>
    struct Job {
        Blend<T> from;
        Views<T> to;
    };

    template <class T>
    using Jobs = std::span<const Job<T>>;

    /// For each job one launch to pack, one for local copies and one to unpack; for all of them one message per
    /// neighbouring rank. The local copies and then `meanwhile` run while those travel. Collective.
    template <class T>
    void run_together(const char* label, Jobs<T> jobs, const std::function<void()>& meanwhile) const;
    template <class T>
    void run(const char* label, const Blend<T>& from, const Views<T>& to) const;

    /// The same, but adds to the destination, so transfers may overlap there. Integers add up alike in any order.
    void add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const;

    /// The copies that it makes on this rank: local, into messages and out of them.
    [[nodiscard]] std::int64_t record_count() const {
        return std::int64_t(local_.records.size() + pack_.stage.records.size() + unpack_.stage.records.size());
    }

    /// The messages that come to this rank.
    [[nodiscard]] const std::vector<Routes::Peer>& incoming() const { return unpack_.peers; }

    struct Record {
        Index shift;
        int from;
        int to;
    };

private:
    /// One launch.
    struct Stage {
        DeviceArray<Record> records;
        WorkList work_list;
    };
    /// The copies into or out of a message buffer.
    struct Messages {
        std::vector<Routes::Peer> peers;
        Storage buffer;
        Stage stage;
    };

    CopyPlan(const Layout& source, const Routes& routes);

    template <class T, class Deliver>
    void carry(const char* label, Jobs<T> jobs, const Deliver& deliver, const std::function<void()>& meanwhile) const;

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

}  // namespace ashlar::detail::inline mesh
