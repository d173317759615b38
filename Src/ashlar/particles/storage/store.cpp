#include "ashlar/particles/storage/store.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/launch.hpp"

namespace ashlar::detail::inline particles {
namespace {

constexpr int most_particles = 2'000'000'000;

int bytes_of(ValueType type) { return type == ValueType::float64 ? 8 : 4; }

// On a GPU several threads share a record, so that neighbouring threads write neighbouring words.
struct Pack {
    static constexpr int lanes = gpu_build ? 8 : 1;

    ParticleArrays arrays;
    const int* numbers;
    Records records;

    ASHLAR_INLINE void operator()(std::int64_t turn) const {
        const std::int64_t row = turn / lanes;
        const auto lane = int(turn % lanes);
        const std::int64_t n = numbers != nullptr ? numbers[row] : row;
        const Record record = records[row];
        std::int64_t fixed[Record::fixed_words];
        Record{fixed}.id() = arrays.ids[n];
        Record{fixed}.place() = arrays.boxes[n];
        Record{fixed}.set_position(arrays.position(n));
        std::int64_t own = 0;
        ASHLAR_UNROLL
        for (int word = 0; word < Record::fixed_words; ++word) {
            if (lanes == 1) record.words[word] = fixed[word];
            if (word == lane) own = fixed[word];
        }
        if (lanes > 1 && lane < Record::fixed_words) record.words[lane] = own;
        for (int number = lane; number < arrays.attribute_count; number += lanes) {
            const AttributeArray& array = arrays.attributes[number];
            if (array.type == ValueType::float64)
                record.set(number, static_cast<const double*>(array.data)[n]);
            else if (array.type == ValueType::float32)
                record.set(number, static_cast<const float*>(array.data)[n]);
            else
                record.set(number, static_cast<const int*>(array.data)[n]);
        }
    }
};

struct ListPlaces {
    const std::int64_t* order;
    std::int64_t first;
    int* numbers;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        numbers[n] = int(order != nullptr ? order[first + n] : first + n);
    }
};

struct Unpack {
    ConstRecords records;
    ParticleArrays arrays;
    int first;

    ASHLAR_INLINE void operator()(std::int64_t row) const {
        const ConstRecord record = records[row];
        const std::int64_t n = first + row;
        arrays.ids[n] = record.id();
        arrays.boxes[n] = int(record.place());
        arrays.set_position(n, record.position());
        for (int number = 0; number < arrays.attribute_count; ++number) {
            const AttributeArray& array = arrays.attributes[number];
            if (array.type == ValueType::float64)
                static_cast<double*>(array.data)[n] = record.get<double>(number);
            else if (array.type == ValueType::float32)
                static_cast<float*>(array.data)[n] = record.get<float>(number);
            else
                static_cast<int*>(array.data)[n] = record.get<int>(number);
        }
    }
};

// As many of the erased lie before the new end as others lie after it.
struct PairUp {
    const int* erased;
    const int* boxes;
    int new_count;
    int* counts;
    int* holes;
    int* fillers;

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        if (erased[n] < new_count) holes[add_atomically(counts[0], 1)] = erased[n];
        if (boxes[new_count + n] >= unplaced) fillers[add_atomically(counts[1], 1)] = new_count + int(n);
    }
};

struct FillHoles {
    ParticleArrays arrays;
    const int* count;
    const int* holes;
    const int* fillers;

    ASHLAR_INLINE void operator()(std::int64_t pair) const {
        if (pair >= *count) return;
        const int to = holes[pair];
        const int from = fillers[pair];
        const auto move = [&](auto* values) { values[to] = values[from]; };
        move(arrays.ids);
        move(arrays.boxes);
        arrays.set_position(to, arrays.position(from));
        for (int number = 0; number < arrays.attribute_count; ++number) {
            const AttributeArray& array = arrays.attributes[number];
            if (array.type == ValueType::float64)
                move(static_cast<std::int64_t*>(array.data));
            else
                move(static_cast<int*>(array.data));
        }
    }
};

// Several columns at once, which share the reading of the order.
template <class Word>
struct Permute {
    static constexpr int most_columns = 4;

    const std::int64_t* order;
    int columns = 0;
    const Word* from[most_columns]{};
    Word* to[most_columns]{};

    ASHLAR_INLINE void operator()(std::int64_t n) const {
        const std::int64_t source = order[n];
        Word values[most_columns]{};
        ASHLAR_UNROLL
        for (int c = 0; c < most_columns; ++c)
            if (c < columns) values[c] = from[c][source];
        ASHLAR_UNROLL
        for (int c = 0; c < most_columns; ++c)
            if (c < columns) to[c][n] = values[c];
    }
};

// Permutes the columns whose values are `Word`s, by way of spare ones.
template <class Word>
class ColumnsToPermute {
public:
    template <class Columns>
    ColumnsToPermute(const Runtime& runtime, Columns& all) : runtime_(runtime) {
        for (auto& column : all)
            if (column.bytes == sizeof(Word)) columns_.push_back(&column.values);
        while (spares_.size() < lesser<std::size_t>(columns_.size(), Permute<Word>::most_columns))
            spares_.emplace_back(runtime, columns_.front()->size());
    }

    void permute(const std::int64_t* order, int count) {
        for (std::size_t first = 0; first < columns_.size(); first += spares_.size()) {
            Permute<Word> kernel{order, int(lesser(spares_.size(), columns_.size() - first))};
            for (int c = 0; c < kernel.columns; ++c) {
                kernel.from[c] = reinterpret_cast<const Word*>(columns_[first + c]->data());
                kernel.to[c] = reinterpret_cast<Word*>(spares_[c].data());
                std::swap(*columns_[first + c], spares_[c]);
            }
            for_each_index("particles: permute", runtime_, count, kernel);
        }
    }

private:
    Runtime runtime_;
    std::vector<DeviceArray<std::byte>*> columns_;
    std::vector<DeviceArray<std::byte>> spares_;
};

}  // namespace

Store::Store(const Runtime& runtime, int dimensions, bool single_positions,
             const std::vector<AttributeSpec>& attributes)
    : runtime_(runtime) {
    columns_.push_back({8});
    columns_.push_back({4});
    for (int axis = 0; axis < 3; ++axis) columns_.push_back({axis >= dimensions ? 0 : single_positions ? 4 : 8});
    arrays_.dimensions = dimensions;
    arrays_.is_single = single_positions;
    for (const AttributeSpec& attribute : attributes) add_attribute(attribute);
}

void Store::publish() {
    std::vector<AttributeArray> table;
    table.reserve(attributes_.size() + 1);
    for (int column = Record::fixed_words; const AttributeSpec& attribute : attributes_)
        table.push_back({columns_[column++].values.data(), attribute.tag, attribute.type, attribute.along.axis});
    table.push_back({nullptr, ~std::uint64_t{0}, ValueType::int32, -1});
    table_ = DeviceArray<AttributeArray>(runtime_, table);
    arrays_.ids = reinterpret_cast<std::int64_t*>(columns_[0].values.data());
    arrays_.boxes = reinterpret_cast<int*>(columns_[1].values.data());
    arrays_.x = columns_[2].values.data();
    arrays_.y = columns_[3].values.data();
    arrays_.z = columns_[4].values.data();
    arrays_.attributes = table_.data();
    arrays_.attribute_count = int(attributes_.size());
}

const WorkList& Store::work_list() const {
    const int points = gpu_build ? capacity_ : count_;
    if (points == listed_) return *work_list_;
    const int rows = points / particles_per_row;
    const Box last_row = Box::of_extent({points % particles_per_row, 1, 1}).shifted({0, 0, rows});
    work_list_ = std::make_shared<WorkList>(
        runtime_, std::vector<WorkBox>{{Box::of_extent({particles_per_row, 1, rows}), 0}, {last_row, 0}});
    listed_ = points;
    return *work_list_;
}

void Store::add_attribute(const AttributeSpec& attribute) {
    DeviceArray<std::byte> values(runtime_, std::size_t(capacity_) * bytes_of(attribute.type));
    values.set_to_zero();
    attributes_.push_back(attribute);
    columns_.push_back({bytes_of(attribute.type), std::move(values)});
    publish();
}

// Column by column, so that the particles are never held twice. Should memory run out, all are still there.
void Store::reallocate(int capacity) {
    capacity = round_up(capacity, particles_per_row);
    capacity_ = lesser(capacity_, capacity);
    for (Column& column : columns_) {
        if (column.bytes == 0) continue;
        DeviceArray<std::byte> values(runtime_, std::size_t(capacity) * column.bytes);
        if (count_ > 0) runtime_.device().copy(values.data(), column.values.data(), std::size_t(count_) * column.bytes);
        column.values = std::move(values);
        publish();
    }
    capacity_ = capacity;
}

void Store::reserve_for(std::int64_t more) {
    const std::int64_t needed = count_ + more;
    if (needed > most_particles)
        fail("a rank would hold {} particles of one species on one level, and may hold {}; run on more ranks", needed,
             most_particles);
    if (needed > capacity_)
        reallocate(int(lesser<std::int64_t>(most_particles, needed + (count_ > 0 ? needed / 8 : 0))));
}

int Store::grow_by(std::int64_t more) {
    const int first = count_;
    if (more == 0) return first;
    reserve_for(more);
    for (Column& column : std::span(columns_).subspan(Record::fixed_words))
        runtime_.device().zero(column.values.data() + std::size_t(first) * column.bytes,
                               std::size_t(more) * column.bytes);
    count_ += int(more);
    return first;
}

void Store::append(ConstRecords records, std::int64_t more) {
    const int first = grow_by(more);
    for_each_index("particles: unpack", runtime_, more, Unpack{records, arrays_, first});
}

void Store::erase(const int* numbers, int fewer) {
    if (fewer == 0) return;
    count_ -= fewer;
    DeviceArray<int> counts(runtime_, 2);
    DeviceArray<int> holes(runtime_, fewer);
    DeviceArray<int> fillers(runtime_, fewer);
    counts.set_to_zero();
    for_each_index("particles: fill holes", runtime_, fewer,
                   PairUp{numbers, arrays_.boxes, count_, counts.data(), holes.data(), fillers.data()});
    for_each_index("particles: fill holes", runtime_, fewer,
                   FillHoles{arrays_, counts.data(), holes.data(), fillers.data()});
    if (count_ < capacity_ / 4 - 1024) reallocate(2 * count_);
}

void Store::permute(const std::int64_t* order) {
    // All spares are taken first, so that running out of memory cannot leave the columns in different orders.
    ColumnsToPermute<std::int64_t> wide(runtime_, columns_);
    ColumnsToPermute<int> narrow(runtime_, columns_);
    wide.permute(order, count_);
    narrow.permute(order, count_);
    publish();
}

void Store::pack(const int* numbers, int count, Records records) const {
    for_each_index("particles: pack", runtime_, std::int64_t{count} * Pack::lanes, Pack{arrays_, numbers, records});
}

std::vector<std::int64_t> Store::records(const std::int64_t* order, std::int64_t first, int count) const {
    DeviceArray<int> numbers(runtime_, count);
    for_each_index("particles: pack", runtime_, count, ListPlaces{order, first, numbers.data()});
    DeviceArray<std::int64_t> words(runtime_, std::size_t(count) * record_width());
    pack(numbers.data(), count, {words.data(), record_width()});
    return words.to_host();
}

}  // namespace ashlar::detail::inline particles
