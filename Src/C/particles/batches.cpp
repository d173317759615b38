// Runs a program's own routine on the host, over batches of particles or over those of each cell.

#include "ashlar/particles/storage/ordering.hpp"
#include "particles/batch.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

detail::SpeciesAccess access_of(const Species& species, int mode, int level) {
    const bool may_move = one_of(NAMED(mode), ASHLAR_READS, ASHLAR_MOVES) == ASHLAR_MOVES;
    return {&species, level_or_all(level), mode != ASHLAR_READS, may_move};
}

// Calls `work(first, end)` on the host's threads, for runs of up to `size` among `count` items.
template <class Work>
void in_runs(const detail::ParticleRequest& request, std::int64_t count, std::int64_t size, const Work& work) {
    detail::Device& device = request.runtime().device();
    device.run_kernel(request.label(), [&] {
        device.share_on_host(int(ceil_divide(count, size)),
                             [&](int run) { work(run * size, lesser((run + 1) * size, count)); });
    });
}

void for_each_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine, void* context,
                    int level, const ashlar_handle* neighbours, std::span<const ashlar_particle_field> fields) {
    const auto& found = object_of<Species>(NAMED(species));
    const detail::SpeciesAccess access = access_of(found, mode, level);
    required(NAMED(routine));
    const Neighbours* lists = neighbours != nullptr ? &object_of<Neighbours>({*neighbours, "neighbours"}) : nullptr;
    detail::ParticleRequest request(&required(NAMED(label)), access);
    if (const auto targets = HostFields::targets_among(fields); !targets.empty()) request.deposit_on(targets);
    while (request.next_level()) {
        const int count = request.store().count();
        // A rank with no particles must refuse stale lists and fields too.
        const detail::NeighbourSource source =
            lists != nullptr ? lists->source_for(request) : detail::NeighbourSource{};
        const HostFields on_host(request, fields);
        if (count == 0) continue;
        std::optional<HostNeighbours> near;
        if (lists != nullptr) near.emplace(request.runtime(), source, count);
        const HostStore store(found, request.store());
        const BatchSource batches{
            label, store, request.level(), mode, on_host, near ? &*near : nullptr, near ? &lists->others() : nullptr};
        in_runs(request, count, 2048, [&](std::int64_t first, std::int64_t end) {
            OpenBatch batch(batches, first, int(end - first));
            const ashlar_batch described = batch.described();
            call_routine(routine, context, &described);
            batch.close();
        });
        if (mode != ASHLAR_READS) store.store(access.may_move);
        on_host.store();
    }
    request.finish();
}

// One species on the request's level, by cell.
struct HostCells {
    HostCells(const detail::ParticleRequest& request, int mode, const HostFields& fields)
        : ordering(detail::Ordering::of(request.species().population(), request.level(), detail::Ordering::By::cell)),
          keys(ordering.keys.to_host()),
          numbers(ordering.numbers.to_host()),
          store(request.species(), request.store()),
          source{request.label(), store, request.level(), mode, fields, nullptr, nullptr, numbers.data()} {}

    void open(std::optional<OpenBatch>& batch, std::uint64_t key) const {
        const auto [first, end] = std::equal_range(keys.begin(), keys.end(), key);
        batch.emplace(source, first - keys.begin(), int(end - first));
    }

    detail::Ordering ordering;
    std::vector<std::uint64_t> keys;
    std::vector<std::int64_t> numbers;
    HostStore store;
    BatchSource source;
};

void run_cell(const HostCells& own, const HostCells* others, std::int64_t start, ashlar_particle_cell_routine routine,
              void* context) {
    std::optional<OpenBatch> first;
    std::optional<OpenBatch> second;
    own.open(first, own.keys[start]);
    if (others != nullptr)
        others->open(second, own.keys[start]);
    else
        second.emplace(own.source, 0, 0);
    const Index index = own.source.fields.cell_of({&own.store.arrays(), own.numbers[start], nullptr});
    const ashlar_particle_cell cell{
        {index.x, index.y, index.z}, own.source.fields.volume_of(index), first->described(), second->described()};
    call_routine(routine, context, &cell);
    first->close();
    second->close();
}

}  // namespace

int ashlar_for_each_host_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine,
                               void* context, int level, const ashlar_handle* neighbours) {
    return guarded(__func__, [&] { for_each_batch(label, species, mode, routine, context, level, neighbours, {}); });
}

int ashlar_for_each_coupled_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine,
                                  void* context, int level, const ashlar_handle* neighbours, int count,
                                  const ashlar_particle_field fields[]) {
    return guarded(__func__, [&] {
        for_each_batch(label, species, mode, routine, context, level, neighbours, list_of(NAMED(fields), count));
    });
}

int ashlar_for_each_host_particle_cell(const char* label, ashlar_handle species, const ashlar_handle* second, int mode,
                                       ashlar_particle_cell_routine routine, void* context, int level) {
    return guarded(__func__, [&] {
        const detail::SpeciesAccess access = access_of(object_of<Species>(NAMED(species)), mode, level);
        detail::SpeciesAccess second_access = access;
        if (second != nullptr) second_access.species = &object_of<Species>({*second, "second"});
        required(NAMED(routine));
        detail::require_cell_mates(&required(NAMED(label)), access, second != nullptr ? &second_access : nullptr);
        detail::ParticleRequest request(label, access);
        std::optional<detail::ParticleRequest> other;
        if (second != nullptr) other.emplace(label, second_access);
        while (request.next_level()) {
            const HostFields mesh(request, {});
            const HostCells own(request, mode, mesh);
            std::optional<const HostCells> others;
            if (other && other->next_level()) others.emplace(*other, mode, mesh);
            const std::vector<std::int64_t> starts = own.ordering.run_starts().to_host();
            in_runs(request, std::ssize(starts), 64, [&](std::int64_t first, std::int64_t end) {
                for (std::int64_t run = first; run < end; ++run)
                    run_cell(own, others ? &*others : nullptr, starts[run], routine, context);
            });
            if (mode == ASHLAR_READS) continue;
            own.store.store(access.may_move);
            if (others) others->store.store(access.may_move);
        }
        detail::ParticleRequest::finish_both(request, other ? &*other : nullptr);
    });
}
