// Particles for a program's own routine on the host.

#include <algorithm>
#include <list>

#include "ashlar/device/memory/host_mirror.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/particles/kernel/request.hpp"
#include "attributes.hpp"
#include "neighbours.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

constexpr int batch_size = 2048;

/// One level's particles where the host can reach them.
class HostStore {
public:
    HostStore(const Species& species, const detail::Store& store) : species_(species), arrays_(store.arrays()) {
        const auto mirror = [&]<class T>(T*& array, std::size_t width) {
            array = mirrors_.emplace_back(store.runtime(), array, width * store.count()).template data<T>();
        };
        for (const AttributeSpec& attribute : species.attributes()) {
            void* values = const_cast<void*>(store.values_of(int(mirrors_.size())));
            mirror(values, detail::bytes_of(attribute.type));
        }
        mirror(arrays_.ids, sizeof(std::int64_t));
        mirror(arrays_.boxes, sizeof(int));
        const std::array positions{&arrays_.x, &arrays_.y, &arrays_.z};
        for (int axis = 0; axis < arrays_.dimensions; ++axis)
            mirror(*positions[axis], arrays_.is_single ? sizeof(float) : sizeof(double));
    }

    [[nodiscard]] const Species& species() const { return species_; }
    [[nodiscard]] const detail::ParticleArrays& arrays() const { return arrays_; }
    [[nodiscard]] std::byte* values_of(int attribute) const { return mirrors_[attribute].data(); }

    void store(bool has_moved) const {
        for (const detail::HostMirror& mirror :
             std::span(mirrors_).first(has_moved ? mirrors_.size() : species_.attributes().size()))
            mirror.store();
    }

private:
    const Species& species_;
    detail::ParticleArrays arrays_;
    std::vector<detail::HostMirror> mirrors_;  // the attributes first
};

struct BatchState {
    const HostStore* store;
    const HostNeighbours* neighbours;  ///< or null
    int first;
    int count;
    int mode;
    const char* label;
    /// Of what the routine must not change, so that it cannot on any backend.
    mutable std::list<std::vector<std::byte>> copies{};

    /// Room for values, until the routine returns.
    template <class T>
    T* make_room(std::size_t values) const {
        // Never null, which Fortran would take for no array.
        return reinterpret_cast<T*>(copies.emplace_back(sizeof(T) * std::max<std::size_t>(values, 1)).data());
    }

    /// What `of(record)` gives for each neighbour of each particle.
    template <class Of>
    auto* for_neighbours(const Of& of) const {
        const int begin = start_of(0);
        const int end = start_of(count);
        auto* values = make_room<decltype(of(detail::ConstRecord{}))>(end - begin);
        for (int entry = begin; entry < end; ++entry) values[entry - begin] = of((*neighbours)[entry]);
        return values;
    }

    [[nodiscard]] int start_of(int particle) const {
        if (neighbours == nullptr) refuse("batch", "has no neighbours; give them where routine '{}' is run", label);
        return neighbours->start_of(first + particle);
    }

    [[nodiscard]] AnyAttribute attribute_of_type(const char* attribute, int type) const {
        const AnyAttribute found = attribute_of(store->species(), text_of(NAMED(attribute)), "attribute");
        require_type("values", type, int(found.type), fmt::format("'{}'", attribute));
        return found;
    }
};

const BatchState& state_of(const ashlar_batch* batch) {
    return required(Named{static_cast<const BatchState*>(required(NAMED(batch)).state), "batch"});
}

void run_batch(const BatchState& state, int level, ashlar_batch_routine routine, void* context) {
    const detail::ParticleArrays& arrays = state.store->arrays();
    const std::vector<std::int64_t> ids(arrays.ids + state.first, arrays.ids + state.first + state.count);
    std::vector<Point> positions(state.count);
    std::array<bool, batch_size> removed{};
    for (int n = 0; n < state.count; ++n) positions[n] = arrays.position(state.first + n);
    const ashlar_batch batch{state.count, level, ids.data(), &positions.front().x, removed.data(), &state};
    call_routine(routine, context, &batch);
    for (int n = 0; n < state.count; ++n) {
        if (state.mode == ASHLAR_MOVES) {
            arrays.set_position(state.first + n, positions[n]);
            if (removed[n]) arrays.boxes[state.first + n] = detail::removed;
            continue;
        }
        const Point before = arrays.position(state.first + n);
        if (removed[n] || before.x != positions[n].x || before.y != positions[n].y || before.z != positions[n].z)
            detail::fail("routine '{}' moves or removes particles, which only the mode for moving allows", state.label);
    }
}

}  // namespace

int ashlar_for_each_host_batch(const char* label, ashlar_handle species, int mode, ashlar_batch_routine routine,
                               void* context, int level, const ashlar_handle* neighbours) {
    return guarded(__func__, [&] {
        const auto& found = object_of<Species>(NAMED(species));
        const bool may_move = one_of(NAMED(mode), ASHLAR_READS, ASHLAR_MOVES) == ASHLAR_MOVES;
        required(NAMED(routine));
        const Neighbours* lists = neighbours != nullptr ? &object_of<Neighbours>({*neighbours, "neighbours"}) : nullptr;
        detail::ParticleRequest request(&required(NAMED(label)),
                                        {&found, level_or_all(level), mode != ASHLAR_READS, may_move});
        detail::Device& device = request.runtime().device();
        while (request.next_level()) {
            const int count = request.store().count();
            // A rank with no particles must refuse stale lists too.
            const detail::NeighbourSource source =
                lists != nullptr ? lists->source_for(request) : detail::NeighbourSource{};
            if (count == 0) continue;
            std::optional<HostNeighbours> near;
            if (lists != nullptr) near.emplace(request.runtime(), source, count);
            const HostStore store(found, request.store());
            const int batches = ceil_divide(count, batch_size);
            device.run_kernel(label, [&] {
                device.share_on_host(batches, [&](int batch) {
                    const int first = batch * batch_size;
                    run_batch({&store, near ? &*near : nullptr, first, lesser(batch_size, count - first), mode, label},
                              request.level(), routine, context);
                });
            });
            if (mode != ASHLAR_READS) store.store(may_move);
        }
        request.finish();
    });
}

int ashlar_batch_attribute(const ashlar_batch* batch, const char* attribute, int type, void** values) {
    return guarded(
        __func__,
        [&] {
            const BatchState& state = state_of(batch);
            const AnyAttribute found = state.attribute_of_type(attribute, type);
            const std::int64_t width = detail::bytes_of(found.type);
            std::byte* first = state.store->values_of(found.number) + state.first * width;
            required(NAMED(values)) = state.mode == ASHLAR_READS
                                          ? state.copies.emplace_back(first, first + state.count * width).data()
                                          : first;
        },
        Call::Place::anywhere);
}

int ashlar_batch_neighbours(const ashlar_batch* batch, ashlar_neighbour_list* list) {
    return guarded(
        __func__,
        [&] {
            const BatchState& state = state_of(batch);
            int* starts = state.make_room<int>(state.count + 1);
            for (int n = 0; n <= state.count; ++n) starts[n] = state.start_of(n) - state.start_of(0);
            required(NAMED(list)) = {
                starts[state.count], starts, state.for_neighbours([](detail::ConstRecord other) { return other.id(); }),
                &state.for_neighbours([](detail::ConstRecord other) { return other.position(); })->x};
        },
        Call::Place::anywhere);
}

int ashlar_batch_neighbour_attribute(const ashlar_batch* batch, const char* attribute, int type, const void** values) {
    return guarded(
        __func__,
        [&] {
            const BatchState& state = state_of(batch);
            const AnyAttribute found = state.attribute_of_type(attribute, type);
            required(NAMED(values)) = detail::with_type(found.type, [&]<class T>(T /*zero*/) -> const void* {
                return state.for_neighbours([&](detail::ConstRecord other) { return other.get<T>(found.number); });
            });
        },
        Call::Place::anywhere);
}
