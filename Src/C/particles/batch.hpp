#pragma once

// Particles as a program's own routine on the host is given them.

#include <list>
#include <map>

#include "ashlar/device/memory/host_mirror.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "attributes.hpp"
#include "particles/batch_fields.hpp"
#include "particles/neighbours.hpp"

namespace ashlar::c {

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

/// What all batches of one level share.
struct BatchSource {
    const char* label;
    const HostStore& store;
    int level;
    int mode;
    const HostFields& fields;
    const HostNeighbours* neighbours = nullptr;
    const Species* others = nullptr;      ///< that those are of
    const std::int64_t* order = nullptr;  ///< the places in the store, if they are not in turn
};

/// The `count` particles from `first` on, for one call of a routine.
class OpenBatch {
public:
    OpenBatch(const BatchSource& source, std::int64_t first, int count);
    OpenBatch(const OpenBatch&) = delete;
    OpenBatch& operator=(const OpenBatch&) = delete;
    ~OpenBatch() = default;

    [[nodiscard]] ashlar_batch described();
    /// Keeps what the routine has changed. Throws if its mode does not allow that.
    void close();

    [[nodiscard]] const BatchSource& source() const { return source_; }
    [[nodiscard]] int count() const { return count_; }
    /// In the store.
    [[nodiscard]] std::int64_t place_of(int particle) const {
        return source_.order != nullptr ? source_.order[first_ + particle] : first_ + particle;
    }
    /// In the list of neighbours.
    [[nodiscard]] int start_of(int particle) const;
    [[nodiscard]] std::byte* values_of(const AnyAttribute& attribute);

    /// Room for values, until the routine returns. It is never null, which Fortran would take for no array.
    template <class T>
    T* make_room(std::size_t values) {
        return reinterpret_cast<T*>(rooms_.emplace_back(sizeof(T) * std::max<std::size_t>(values, 1)).data());
    }

private:
    const BatchSource& source_;
    std::int64_t first_;
    int count_;
    std::list<std::vector<std::byte>> rooms_;
    Point* positions_;
    bool* removed_;
    std::map<int, std::byte*> copies_;  // of attributes, by their numbers
};

}  // namespace ashlar::c
