#include "particles/batch.hpp"

#include <cstring>

namespace ashlar::c {

OpenBatch::OpenBatch(const BatchSource& source, std::int64_t first, int count)
    : source_(source),
      first_(first),
      count_(count),
      positions_(make_room<Point>(count)),
      removed_(make_room<bool>(count)) {
    for (int n = 0; n < count; ++n) positions_[n] = source.store.arrays().position(place_of(n));
}

ashlar_batch OpenBatch::described() {
    auto* ids = make_room<std::int64_t>(count_);
    for (int n = 0; n < count_; ++n) ids[n] = source_.store.arrays().ids[place_of(n)];
    return {count_, source_.level, ids, &positions_->x, removed_, this};
}

int OpenBatch::start_of(int particle) const {
    if (source_.neighbours == nullptr)
        refuse("batch", "has no neighbours; give them where routine '{}' is run", source_.label);
    return source_.neighbours->start_of(int(first_) + particle);
}

// What the routine must not change is a copy too, so that it cannot on any backend.
std::byte* OpenBatch::values_of(const AnyAttribute& attribute) {
    const std::int64_t width = detail::bytes_of(attribute.type);
    std::byte* all = source_.store.values_of(attribute.number);
    if (source_.order == nullptr && source_.mode != ASHLAR_READS) return all + first_ * width;
    std::byte*& copy = copies_[attribute.number];
    if (copy != nullptr) return copy;
    copy = make_room<std::byte>(count_ * width);
    for (int n = 0; n < count_; ++n) std::memcpy(copy + n * width, all + place_of(n) * width, width);
    return copy;
}

void OpenBatch::close() {
    const detail::ParticleArrays& arrays = source_.store.arrays();
    for (int n = 0; n < count_; ++n) {
        if (source_.mode == ASHLAR_MOVES) {
            arrays.set_position(place_of(n), positions_[n]);
            if (removed_[n]) arrays.boxes[place_of(n)] = detail::removed;
        } else if (removed_[n] || arrays.position(place_of(n)) != positions_[n]) {
            detail::fail("routine '{}' moves or removes particles, which only the mode for moving allows",
                         source_.label);
        }
    }
    if (source_.mode == ASHLAR_READS) return;
    for (const auto& [number, copy] : copies_) {
        const std::int64_t width = detail::bytes_of(source_.store.species().attributes()[number].type);
        for (int n = 0; n < count_; ++n)
            std::memcpy(source_.store.values_of(number) + place_of(n) * width, copy + n * width, width);
    }
}

}  // namespace ashlar::c

using namespace ashlar;
using namespace ashlar::c;

namespace {

// `work` gets the OpenBatch. Any thread that runs a routine may call it.
template <class Work>
int with_batch(const char* function, const ashlar_batch* batch, const Work& work) {
    return guarded(
        function,
        [&] {
            work(required(Named{static_cast<OpenBatch*>(const_cast<void*>(required(NAMED(batch)).state)), "batch"}));
        },
        Call::Place::anywhere);
}

AnyAttribute attribute_of_type(const Species& species, const char* attribute, int type) {
    const AnyAttribute found = attribute_of(species, text_of(NAMED(attribute)), "attribute");
    require_type("values", type, int(found.type), fmt::format("'{}'", attribute));
    return found;
}

// What `of(record)` gives for each neighbour of each particle.
template <class Of>
auto* for_neighbours(OpenBatch& batch, const Of& of) {
    const int begin = batch.start_of(0);
    const int end = batch.start_of(batch.count());
    auto* values = batch.make_room<decltype(of(detail::ConstRecord{}))>(end - begin);
    for (int entry = begin; entry < end; ++entry) values[entry - begin] = of((*batch.source().neighbours)[entry]);
    return values;
}

detail::ParticlePlace place_of(const OpenBatch& batch, int particle) {
    return {&batch.source().store.arrays(),
            batch.place_of(index_within(NAMED(particle), batch.count(), "particle", "the batch")), nullptr};
}

Index point_at(const int* point) {
    const std::span indices = list_of(NAMED(point), 3);
    return {indices[0], indices[1], indices[2]};
}

}  // namespace

int ashlar_batch_attribute(const ashlar_batch* batch, const char* attribute, int type, void** values) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        required(NAMED(values)) = open.values_of(attribute_of_type(open.source().store.species(), attribute, type));
    });
}

int ashlar_batch_cell(const ashlar_batch* batch, int particle, int cell[3]) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        store(open.source().fields.cell_of(place_of(open, particle)), &required(NAMED(cell)));
    });
}

int ashlar_batch_read(const ashlar_batch* batch, int field, int particle, const int point[3], int component,
                      double* value) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        required(NAMED(value)) = open.source().fields.read(field, place_of(open, particle), point_at(point), component);
    });
}

int ashlar_batch_add(const ashlar_batch* batch, int field, int particle, const int point[3], int component,
                     double amount) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        open.source().fields.with_deposit(field, place_of(open, particle), [&](const Deposit& deposit) {
            deposit.add(point_at(point), amount, component);
        });
    });
}

int ashlar_batch_spread(const ashlar_batch* batch, int field, int particle, const double position[3], int shape,
                        int component, double amount) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        const Point place{required(NAMED(position)), position[1], position[2]};
        open.source().fields.with_deposit(field, place_of(open, particle), [&](const Deposit& deposit) {
            deposit.spread(place, amount, c::shape_of(NAMED(shape)), component);
        });
    });
}

int ashlar_batch_neighbours(const ashlar_batch* batch, ashlar_neighbour_list* list) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        int* starts = open.make_room<int>(open.count() + 1);
        for (int n = 0; n <= open.count(); ++n) starts[n] = open.start_of(n) - open.start_of(0);
        required(NAMED(list)) = {starts[open.count()], starts,
                                 for_neighbours(open, [](detail::ConstRecord other) { return other.id(); }),
                                 &for_neighbours(open, [](detail::ConstRecord other) { return other.position(); })->x};
    });
}

int ashlar_batch_neighbour_attribute(const ashlar_batch* batch, const char* attribute, int type, const void** values) {
    return with_batch(__func__, batch, [&](OpenBatch& open) {
        static_cast<void>(open.start_of(0));
        const AnyAttribute found = attribute_of_type(*open.source().others, attribute, type);
        required(NAMED(values)) = detail::with_type(found.type, [&]<class T>(T /*zero*/) -> const void* {
            return for_neighbours(open, [&](detail::ConstRecord other) { return other.get<T>(found.number); });
        });
    });
}
