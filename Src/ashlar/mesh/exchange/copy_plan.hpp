#pragma once

#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/layout/component_map.hpp"
#include "ashlar/mesh/layout/storage.hpp"

namespace ashlar::detail::inline mesh {

struct CopyRecord {
    Index shift;
    int from;
    int to;
};

/// One launch of a CopyPlan.
template <class T>
struct CopyLaunch {
    const char* label;
    const PackedWorkList& points;
    const CopyRecord* records;
    Views<T> to;
    ComponentMap components;
    bool adds = false;  ///< to what the destination holds
};

/// Values that are worked out only where they are copied. See `ComputedSource`.
template <class T>
class CopySource {
public:
    virtual ~CopySource() = default;
    virtual void copy(const CopyLaunch<T>& launch) const = 0;
};

/// The values to copy: `early + weight * (late - early)`, or just `early` when the weight is zero.
template <class T>
struct Blend {
    Views<const T> early{};
    Views<const T> late{};
    double weight = 0;
    const CopySource<T>* computed = nullptr;  ///< if set, it gives the values
};

/// The one way in which values move between boxes: ghost fills, gathers from a coarser level, averaging down and
/// regrids all run one. It holds no pointers to values, so it serves any field with the same boxes and centring.
class CopyPlan {
public:
    /// Each transfer's item is a slot of the destination. Collective.
    CopyPlan(const Layout& source, std::vector<Transfer> wanted)
        : CopyPlan(source, Routes(source, std::move(wanted))) {}

    template <class T>
    struct Job {
        Blend<T> from;
        Views<T> to;
        bool adds = false;  ///< to what the destination holds
        /// If set, the messages are packed from this, and `from` need not hold its values until `meanwhile` is over.
        const CopySource<T>* foreseen = nullptr;
    };
    template <class T>
    using Jobs = std::span<const Job<T>>;

    /// For each job one launch to pack, one for local copies and one to unpack; for all of them one message per
    /// neighbouring rank. The local copies and then `meanwhile` run while those travel. Collective.
    template <class T>
    void run_together(const char* label, Jobs<T> jobs, const std::function<void()>& meanwhile) const;
    template <class T>
    void run(const char* label, const Blend<T>& from, const Views<T>& to, bool adds = false) const;

    /// The same, but adds to the destination, so transfers may overlap there. Integers add up alike in any order.
    void add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const;

    /// The copies that it makes on this rank: local, into messages and out of them.
    [[nodiscard]] std::int64_t record_count() const {
        return std::int64_t(local_.records.size() + pack_.stage.records.size() + unpack_.stage.records.size());
    }

    /// The messages that come to this rank.
    [[nodiscard]] const std::vector<Routes::Peer>& incoming() const { return unpack_.peers; }

private:
    /// One launch.
    struct Stage {
        DeviceArray<CopyRecord> records;
        PackedWorkList work_list;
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

/// For the valid points that both layouts have. Kept with `to`. Collective.
const CopyPlan& copy_plan_between(const Layout& from, const Layout& to, Centring centring);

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
