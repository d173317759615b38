#pragma once

#include <optional>

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/particles/particle.hpp"
#include "ashlar/particles/storage/record.hpp"

namespace ashlar::detail::inline particles {

/// This rank's particles on one level, whatever their boxes, in arrays with no gaps. Nothing here involves another
/// rank.
class Store {
public:
    Store(const Runtime& runtime, int dimensions, bool single_positions, const std::vector<AttributeSpec>& attributes);

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] int capacity() const { return capacity_; }
    [[nodiscard]] const ParticleArrays& arrays() const { return arrays_; }
    [[nodiscard]] const void* values_of(int attribute) const {
        return columns_[Record::fixed_words + attribute].values.data();
    }
    [[nodiscard]] int record_width() const { return Record::fixed_words + int(attributes_.size()); }

    /// Point (i, 0, k) stands for particle i + `particles_per_row` * k. A GPU's work list covers the capacity, so that
    /// it need not be uploaded whenever the count changes. A CPU's covers just the particles, so that its loops have no
    /// branch.
    [[nodiscard]] const WorkList& work_list() const;
    static constexpr int particles_per_row = 64;
    /// Whether point `n` of the work list is one of `count` particles.
    ASHLAR_INLINE static bool is_particle(int n, int count) { return !gpu_build || n < count; }

    void add_attribute(const AttributeSpec& attribute);
    /// Makes room for so many more.
    void reserve_for(std::int64_t more);
    /// Appends particles whose attributes are zero and whose other values are to be set. Returns the first.
    int grow_by(std::int64_t more);
    /// Each record's place is its local box, or a Status.
    void append(ConstRecords records, std::int64_t more);
    /// `numbers` lists the particles whose box is a Status. The last ones of the store fill their places.
    void erase(const int* numbers, int fewer);
    /// Makes particle n the one that was `order[n]`.
    void permute(const std::int64_t* order);
    /// Makes a record of each of the `count` particles with these `numbers`, or if that is null of the first `count`.
    void pack(const int* numbers, int count, Records records) const;
    void pack_all(Records records) const { pack(nullptr, count_, records); }
    /// The records of `count` particles on the host: those from place `first` on in `order`, or if that is null in the
    /// store.
    [[nodiscard]] std::vector<std::int64_t> records(const std::int64_t* order, std::int64_t first, int count) const;

private:
    struct Column {
        int bytes;
        DeviceArray<std::byte> values{};
    };

    void reallocate(int capacity);
    void publish();

    Runtime runtime_;
    std::vector<AttributeSpec> attributes_;
    std::vector<Column> columns_;  // identifiers, boxes, three coordinates, and the attributes
    DeviceArray<AttributeArray> table_;
    ParticleArrays arrays_{};
    int count_ = 0;
    int capacity_ = 0;
    mutable Shared<WorkList> work_list_;
    mutable int listed_ = -1;  // the points of `work_list_`
};

/// Makes a body for the launchers from `term(n)`. Past the last particle it gives zero, which changes no fold or sum.
template <class Term>
struct OverParticles {
    Term term;
    int count;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int /*j*/, int k) {
            const int n = i + Store::particles_per_row * k;
            return Store::is_particle(n, count) ? term(n) : decltype(term(n)){};
        };
    }
};

}  // namespace ashlar::detail::inline particles
