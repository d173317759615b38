#include "ashlar/mesh/copy_plan.hpp"

#include "ashlar/device/launch.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar::detail {
namespace {

template <class T>
struct Copy {
    const CopyPlan::Record* records;
    Views<const T> from;
    Views<T> to;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const CopyPlan::Record record = records[item];
        return [source = from[record.from], target = to[record.to], shift = record.shift, component](
                   int i, int j, int k) { target(i, j, k, component) = source(Index(i, j, k) + shift, component); };
    }
};

template <class T>
struct CopyBlended {
    const CopyPlan::Record* records;
    Blend<T> from;
    Views<T> to;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const CopyPlan::Record record = records[item];
        return [early = from.early[record.from], late = from.late[record.from], weight = T(from.weight),
                target = to[record.to], shift = record.shift, component](int i, int j, int k) {
            const Index at = Index(i, j, k) + shift;
            target(i, j, k, component) = early(at, component) + weight * (late(at, component) - early(at, component));
        };
    }
};

struct Add {
    const CopyPlan::Record* records;
    Views<const std::int64_t> from;
    Views<std::int64_t> to;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const CopyPlan::Record record = records[item];
        return
            [source = from[record.from], target = to[record.to], shift = record.shift, component](int i, int j, int k) {
                const std::int64_t term = source(Index(i, j, k) + shift, component);
                if (term != 0) add_atomically(target(i, j, k, component), term);
            };
    }
};

template <class T>
void copy(const char* label, const Sweep& sweep, const CopyPlan::Record* records, const Blend<T>& from,
          const Views<T>& to) {
    // Integers are labels rather than amounts, so they keep their early value.
    if constexpr (std::is_floating_point_v<T>) {
        if (from.weight != 0) {
            launch(label, sweep, to.components, CopyBlended<T>{records, from, to});
            return;
        }
    }
    launch(label, sweep, to.components, Copy<T>{records, from.early, to});
}

}  // namespace

CopyPlan::CopyPlan(const Layout& source, const Routes& routes)
    : local_(make_stage(source, routes.local, End::boxes, End::boxes)),
      pack_(make_messages(source, routes.out, End::boxes, End::buffer)),
      unpack_(make_messages(source, routes.in, End::buffer, End::boxes)) {}

// A buffer has one slot per transfer, indexed as the destination is.
CopyPlan::Stage CopyPlan::make_stage(const Layout& source, const std::vector<Transfer>& transfers, End from, End to) {
    std::vector<Record> records;
    std::vector<WorkBox> work;
    records.reserve(transfers.size());
    work.reserve(transfers.size());
    for (const Transfer& transfer : transfers) {
        const int n = int(records.size());
        const int target = to == End::boxes ? transfer.item : n;
        records.push_back(from == End::boxes ? Record{transfer.shift, source.local_number(transfer.source), target}
                                             : Record{0, n, target});
        work.push_back({transfer.points, n});
    }
    return {DeviceArray<Record>(source.runtime(), records), Sweep(source.runtime(), work)};
}

CopyPlan::Messages CopyPlan::make_messages(const Layout& source, const Routes::Direction& direction, End from, End to) {
    std::vector<Box> boxes;
    boxes.reserve(direction.transfers.size());
    for (const Transfer& transfer : direction.transfers) boxes.push_back(transfer.points);
    return {direction.peers, Storage(source.runtime(), boxes, source.geometry().active()),
            make_stage(source, direction.transfers, from, to)};
}

template <class T, class Deliver>
void CopyPlan::carry(const char* label, const Blend<T>& from, int components, const Deliver& deliver) const {
    const Runtime& runtime = local_.sweep.runtime();
    Buffer<T> outgoing(runtime, pack_.buffer, components, "outgoing message");
    Buffer<T> incoming(runtime, unpack_.buffer, components, "incoming message");
    copy("pack messages", pack_.stage.sweep, pack_.stage.records.data(), from, outgoing.views);
    exchange(runtime, pack_.peers, outgoing.array.data(), unpack_.peers, incoming.array.data(), sizeof(T) * components,
             [&] { deliver(label, local_, from); });
    deliver("unpack messages", unpack_.stage, Blend<T>{incoming.views.read_only()});
}

template <class T>
void CopyPlan::run(const char* label, const Blend<T>& from, const Views<T>& to) const {
    carry(label, from, to.components, [&](const char* part, const Stage& stage, const Blend<T>& values) {
        copy(part, stage.sweep, stage.records.data(), values, to);
    });
}

void CopyPlan::add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const {
    using Values = Blend<std::int64_t>;
    carry(label, Values{from}, to.components, [&](const char* part, const Stage& stage, const Values& values) {
        launch(part, stage.sweep, to.components, Add{stage.records.data(), values.early, to});
    });
}

template <class T>
void copy_slots(const char* label, const Runtime& runtime, std::span<const SlotCopy> copies, const Views<const T>& from,
                const Views<T>& to) {
    std::vector<CopyPlan::Record> records;
    std::vector<WorkBox> work;
    for (const SlotCopy& one : copies) {
        work.push_back({one.points, int(records.size())});
        records.push_back({0, one.from, one.to});
    }
    copy<T>(label, Sweep(runtime, work), DeviceArray<CopyPlan::Record>(runtime, records).data(), {from}, to);
}

#define ASHLAR_INSTANTIATE(T)                                                                               \
    template void CopyPlan::run(const char*, const Blend<T>&, const Views<T>&) const;                       \
    template void copy_slots(const char*, const Runtime&, std::span<const SlotCopy>, const Views<const T>&, \
                             const Views<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)

}  // namespace ashlar::detail
