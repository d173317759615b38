#include "ashlar/mesh/exchange/copy_plan.hpp"

#include <utility>

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/field.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"

namespace ashlar::detail::inline mesh {
namespace {

template <class T>
struct Copy {
    const CopyPlan::Record* records;
    Views<const T> from;
    Views<T> to;
    ComponentMap components;

    ASHLAR_INLINE auto bind(int item, int layer) const {
        const CopyPlan::Record record = records[item];
        return [source = from[record.from], target = to[record.to], shift = record.shift,
                m = components.first_from + layer, n = components.first_to + layer](int i, int j, int k) {
            target(i, j, k, n) = source(Index(i, j, k) + shift, m);
        };
    }
};

template <class T>
struct CopyBlended {
    const CopyPlan::Record* records;
    Blend<T> from;
    Views<T> to;
    ComponentMap components;

    ASHLAR_INLINE auto bind(int item, int layer) const {
        const CopyPlan::Record record = records[item];
        return [early = from.early[record.from], late = from.late[record.from], weight = T(from.weight),
                target = to[record.to], shift = record.shift, m = components.first_from + layer,
                n = components.first_to + layer](int i, int j, int k) {
            const Index at = Index(i, j, k) + shift;
            target(i, j, k, n) = early(at, m) + weight * (late(at, m) - early(at, m));
        };
    }
};

struct CopyIncremented {
    const CopyPlan::Record* records;
    Views<const double> from;
    Increment increment;
    Views<double> to;
    ComponentMap components;

    ASHLAR_INLINE auto bind(int item, int layer) const {
        const CopyPlan::Record record = records[item];
        // All rates are stored alike.
        return [this, source = from[record.from], slot = increment.rates[0].slots[record.from], target = to[record.to],
                shift = record.shift, m = components.first_from + layer,
                n = components.first_to + layer](int i, int j, int k) {
            const Index at = Index(i, j, k) + shift;
            double change = 0;
            for (int term = 0; term < increment.count; ++term)
                change += increment.factors[term] * increment.rates[term].in(slot)(at, m);
            target(i, j, k, n) = source(at, m) + change;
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
void copy(const char* label, const WorkList& work_list, const CopyPlan::Record* records, const CopyPlan::Job<T>& job,
          ComponentMap components) {
    if constexpr (std::is_same_v<T, double>) {
        if (const Increment* increment = job.from.increment)
            return launch(label, work_list, components.count,
                          CopyIncremented{records, job.from.early, *increment, job.to, components});
    }
    // Integers are labels rather than amounts, so they keep their early value.
    if constexpr (std::is_floating_point_v<T>) {
        if (job.from.weight != 0) {
            launch(label, work_list, components.count, CopyBlended<T>{records, job.from, job.to, components});
            return;
        }
    }
    launch(label, work_list, components.count, Copy<T>{records, job.from.early, job.to, components});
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
    return {DeviceArray<Record>(source.runtime(), records), WorkList(source.runtime(), work)};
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
    const int components = for_each_job([](const Job<T>& /*job*/, int /*first*/) {});
    const Runtime& runtime = local_.work_list.runtime();
    const auto buffer_for = [&](const Storage& storage, const char* name) {
        const Memory kind = packing_memory(runtime, storage.values(components) * sizeof(T));
        return Buffer<T>(runtime, storage, components, name, kind);
    };
    Buffer<T> outgoing = buffer_for(pack_.buffer, "outgoing message");
    Buffer<T> incoming = buffer_for(unpack_.buffer, "incoming message");

    for_each_job([&](const Job<T>& job, int first) {
        copy<T>("pack messages", pack_.stage.work_list, pack_.stage.records.data(), {job.from, outgoing.views},
                {.count = job.to.components, .first_to = first});
    });
    exchange(label, runtime, pack_.peers, outgoing.array.data(), unpack_.peers, incoming.array.data(),
             sizeof(T) * components, [&] {
                 for (const Job<T>& job : jobs) deliver(label, local_, job, 0);
                 if (meanwhile) meanwhile();
             });
    for_each_job([&](const Job<T>& job, int first) {
        deliver("unpack messages", unpack_.stage, Job<T>{{incoming.views.read_only()}, job.to}, first);
    });
}

template <class T>
void CopyPlan::run_together(const char* label, Jobs<T> jobs, const std::function<void()>& meanwhile) const {
    const auto deliver = [](const char* part, const Stage& stage, const Job<T>& job, int first) {
        copy(part, stage.work_list, stage.records.data(), job, {.count = job.to.components, .first_from = first});
    };
    carry(label, jobs, deliver, meanwhile);
}

template <class T>
void CopyPlan::run(const char* label, const Blend<T>& from, const Views<T>& to) const {
    const Job<T> job{from, to};
    run_together<T>(label, {&job, 1}, {});
}

void CopyPlan::add(const char* label, const Views<const std::int64_t>& from, const Views<std::int64_t>& to) const {
    const auto deliver = [](const char* part, const Stage& stage, const Job<std::int64_t>& job, int /*first*/) {
        launch(part, stage.work_list, job.to.components, Add{stage.records.data(), job.from.early, job.to});
    };
    const Job<std::int64_t> job{{from}, to};
    carry<std::int64_t>(label, {&job, 1}, deliver, {});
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
    copy<T>(label, WorkList(runtime, work), DeviceArray<CopyPlan::Record>(runtime, records).data(), {{from}, to},
            {to.components});
}

#define ASHLAR_INSTANTIATE(T)                                                                               \
    template void CopyPlan::run_together(const char*, Jobs<T>, const std::function<void()>&) const;         \
    template void CopyPlan::run(const char*, const Blend<T>&, const Views<T>&) const;                       \
    template void copy_slots(const char*, const Runtime&, std::span<const SlotCopy>, const Views<const T>&, \
                             const Views<T>&);
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh
