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

template <class T>
void CopyPlan::run(const char* label, const Blend<T>& from, const Views<T>& to) const {
    const Runtime& runtime = local_.sweep.runtime();
    Buffer<T> outgoing(runtime, pack_.buffer, to.components, "outgoing message");
    Buffer<T> incoming(runtime, unpack_.buffer, to.components, "incoming message");
    copy("pack messages", pack_.stage.sweep, pack_.stage.records.data(), from, outgoing.views);
    exchange(runtime, pack_.peers, outgoing.array.data(), unpack_.peers, incoming.array.data(),
             sizeof(T) * to.components, [&] { copy(label, local_.sweep, local_.records.data(), from, to); });
    copy<T>("unpack messages", unpack_.stage.sweep, unpack_.stage.records.data(), {incoming.views.read_only()}, to);
}

#define ASHLAR_INSTANTIATE(T) template void CopyPlan::run(const char*, const Blend<T>&, const Views<T>&) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)

}  // namespace ashlar::detail
