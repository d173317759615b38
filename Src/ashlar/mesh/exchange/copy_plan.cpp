#include "ashlar/mesh/exchange/copy_plan.hpp"

#include <utility>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/exchange/copy_kernel.hpp"
#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"

namespace ashlar::detail::inline mesh {
namespace {

template <class T>
struct StoredValues {
    static constexpr bool fills_ghosts = true;
    static constexpr bool in_batches = std::is_floating_point_v<T>;
    static constexpr bool may_be_added = false;

    Views<const T> values;

    ASHLAR_INLINE View<const T> in(int box) const { return values[box]; }
};

template <class T>
struct BlendedValues {
    static constexpr bool fills_ghosts = true;
    static constexpr bool in_batches = std::is_same_v<T, double>;
    static constexpr bool may_be_added = true;

    Blend<T> from;

    ASHLAR_INLINE auto in(int box) const {
        return [early = from.early[box], late = from.late[box], weight = T(from.weight)](Index at, int n) {
            return early(at, n) + weight * (late(at, n) - early(at, n));
        };
    }
};

struct Add {
    [[maybe_unused]] static constexpr LaunchHints hints{.has_short_rows = true};

    const CopyRecord* records;
    Views<const std::int64_t> from;
    Views<std::int64_t> to;

    ASHLAR_INLINE auto bind(int item, int component) const {
        const CopyRecord record = records[item];
        return
            [source = from[record.from], target = to[record.to], shift = record.shift, component](int i, int j, int k) {
                const std::int64_t term = source(Index(i, j, k) + shift, component);
                if (term != 0) add_atomically(target(i, j, k, component), term);
            };
    }
};

template <class T>
void copy(const Blend<T>& from, const CopyLaunch<T>& where) {
    if (from.computed != nullptr) return from.computed->copy(where);
    // Integers are labels rather than amounts, so they keep their early value.
    if constexpr (std::is_floating_point_v<T>) {
        if (from.weight != 0) return copy_from(BlendedValues<T>{from}, where);
        // The usual kernel is faster for not adding.
        if (where.adds) return copy_from(BlendedValues<T>{{from.early, from.early}}, where);
    }
    copy_from(StoredValues<T>{from.early}, where);
}

}  // namespace

CopyPlan::CopyPlan(const Layout& source, const Routes& routes)
    : local_(make_stage(source, routes.local, End::boxes, End::boxes)),
      pack_(make_messages(source, routes.out, End::boxes, End::buffer)),
      unpack_(make_messages(source, routes.in, End::buffer, End::boxes)) {}

// A buffer has one slot per transfer, indexed as the destination is.
CopyPlan::Stage CopyPlan::make_stage(const Layout& source, const std::vector<Transfer>& transfers, End from, End to) {
    std::vector<CopyRecord> records;
    std::vector<WorkBox> work;
    records.reserve(transfers.size());
    work.reserve(transfers.size());
    for (const Transfer& transfer : transfers) {
        const int n = int(records.size());
        const int target = to == End::boxes ? transfer.item : n;
        records.push_back(from == End::boxes ? CopyRecord{transfer.shift, source.local_number(transfer.source), target}
                                             : CopyRecord{0, n, target});
        work.push_back({transfer.points, n});
    }
    return {DeviceArray<CopyRecord>(source.runtime(), records), PackedWorkList(source.runtime(), work)};
}

CopyPlan::Messages CopyPlan::make_messages(const Layout& source, const Routes::Direction& direction, End from, End to) {
    std::vector<Box> boxes;
    boxes.reserve(direction.transfers.size());
    for (const Transfer& transfer : direction.transfers) boxes.push_back(transfer.points);
    return {direction.peers, Storage(source.runtime(), boxes, source.geometry().active()),
            make_stage(source, direction.transfers, from, to)};
}

template <class T, class Deliver>
void CopyPlan::carry(const char* label, Jobs<T> jobs, const Deliver& deliver,
                     const std::function<void()>& meanwhile) const {
    const auto for_each_job = [&](const auto& visit) {
        int first = 0;  // of its components, in a message
        for (const Job<T>& job : jobs) visit(job, std::exchange(first, first + job.to.components));
        return first;
    };
    const auto stay_local = [&] {
        for (const Job<T>& job : jobs)
            if (job.foreseen == nullptr) deliver(label, local_, job, 0);
        if (meanwhile) meanwhile();
        for (const Job<T>& job : jobs)
            if (job.foreseen != nullptr) deliver(label, local_, job, 0);
    };
    if (pack_.peers.empty() && unpack_.peers.empty()) return stay_local();

    const int components = for_each_job([](const Job<T>& /*job*/, int /*first*/) {});
    const Runtime& runtime = local_.work_list.patches().runtime();
    const auto buffer_for = [&](const Storage& storage, const char* name) {
        const Memory kind = packing_memory(runtime, storage.values(components) * sizeof(T));
        return Buffer<T>(runtime, storage, components, name, kind);
    };
    Buffer<T> outgoing = buffer_for(pack_.buffer, "outgoing message");
    Buffer<T> incoming = buffer_for(unpack_.buffer, "incoming message");

    for_each_job([&](const Job<T>& job, int first) {
        copy<T>(job.foreseen != nullptr ? Blend<T>{.computed = job.foreseen} : job.from,
                {"pack messages",
                 pack_.stage.work_list,
                 pack_.stage.records.data(),
                 outgoing.views,
                 {.count = job.to.components, .first_to = first}});
    });
    exchange(label, runtime, pack_.peers, outgoing.array.data(), unpack_.peers, incoming.array.data(),
             sizeof(T) * components, stay_local);
    for_each_job([&](const Job<T>& job, int first) {
        deliver("unpack messages", unpack_.stage, Job<T>{{incoming.views.read_only()}, job.to, job.adds}, first);
    });
}

template <class T>
void CopyPlan::run_together(const char* label, Jobs<T> jobs, const std::function<void()>& meanwhile) const {
    const auto deliver = [](const char* part, const Stage& stage, const Job<T>& job, int first) {
        copy<T>(job.from, {part,
                           stage.work_list,
                           stage.records.data(),
                           job.to,
                           {.count = job.to.components, .first_from = first},
                           job.adds});
    };
    carry(label, jobs, deliver, meanwhile);
}

template <class T>
void CopyPlan::run(const char* label, const Blend<T>& from, const Views<T>& to, bool adds) const {
    const Job<T> job{from, to, adds};
    run_together<T>(label, {&job, 1}, {});
}

void CopyPlan::add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const {
    const auto deliver = [](const char* part, const Stage& stage, const Job<std::int64_t>& job, int /*first*/) {
        launch(part, stage.work_list, job.to.components, Add{stage.records.data(), job.from.early, job.to});
    };
    const Job<std::int64_t> job{{from}, to};
    carry<std::int64_t>(label, {&job, 1}, deliver, {});
}

const CopyPlan& copy_plan_between(const Layout& from, const Layout& to, Centring centring) {
    struct Key : CacheKey<CopyPlan, Centring> {};
    return to.cached<Key>({centring}, from, [&] {
        const HostTimer timer(to.runtime().device(), "plan copies");
        return CopyPlan(from,
                        Sources::of(from, centring, local_points(to, centring), Sources::Gaps::ignored).transfers);
    });
}

template <class T>
void copy_slots(const char* label, const Runtime& runtime, std::span<const SlotCopy> copies, const Views<const T>& from,
                const Views<T>& to) {
    std::vector<CopyRecord> records;
    std::vector<WorkBox> work;
    for (const SlotCopy& one : copies) {
        work.push_back({one.points, int(records.size())});
        records.push_back({0, one.from, one.to});
    }
    copy<T>(
        {from},
        {label, PackedWorkList(runtime, work), DeviceArray<CopyRecord>(runtime, records).data(), to, {to.components}});
}

#define ASHLAR_INSTANTIATE(T)                                                                               \
    template void CopyPlan::run_together(const char*, Jobs<T>, const std::function<void()>&) const;         \
    template void CopyPlan::run(const char*, const Blend<T>&, const Views<T>&, bool) const;                 \
    template void copy_slots(const char*, const Runtime&, std::span<const SlotCopy>, const Views<const T>&, \
                             const Views<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh
