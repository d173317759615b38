#include "ashlar/particles/storage/ordering.hpp"

#include "ashlar/device/algorithms.hpp"
#include "ashlar/device/backend/sorted_keys.hpp"
#include "ashlar/device/for_each_index.hpp"
#include "ashlar/device/launch/per_thread.hpp"
#include "ashlar/particles/storage/population.hpp"
#include "ashlar/particles/storage/straightening.hpp"

namespace ashlar::detail::inline particles {
namespace {

struct KeyByIdentifier {
    const std::int64_t* ids;
    bool is_all;
    std::int64_t* numbers;
    std::uint64_t* keys;

    ASHLAR_INLINE void operator()(std::int64_t place) const {
        if (is_all) numbers[place] = place;
        keys[place] = ids[numbers[place]];
    }
};

struct NumberedBox {
    Box cells;
    std::uint64_t first_key;
};

struct KeyByPlace {
    ParticleArrays arrays;
    Straightening mesh;
    const NumberedBox* boxes;  // null if the key is the box
    std::uint64_t outside;
    const std::int64_t* numbers;
    std::uint64_t* keys;

    ASHLAR_INLINE void operator()(std::int64_t place) const {
        const std::int64_t n = numbers[place];
        keys[place] = arrays.boxes[n];
        if (boxes == nullptr) return;
        const NumberedBox& box = boxes[arrays.boxes[n]];
        const Index cell = per_thread(mesh).cell_of(arrays.position(n));
        keys[place] = box.cells.contains(cell) ? box.first_key + box.cells.ordinal(cell) : outside;
    }
};

struct FlagRunStarts {
    const std::uint64_t* keys;
    std::uint64_t outside;
    std::uint8_t* flags;

    ASHLAR_INLINE void operator()(std::int64_t place) const {
        flags[place] = keys[place] != outside && (place == 0 || keys[place] != keys[place - 1]) ? 1 : 0;
    }
};

struct FindKeyStarts {
    const std::uint64_t* keys;
    std::int64_t count;
    std::int64_t* starts;

    ASHLAR_INLINE void operator()(std::int64_t key) const { starts[key] = count_below(keys, count, key); }
};

}  // namespace

Ordering Ordering::of(const Population& all, int level, By by, const DeviceArray<std::uint8_t>* flags) {
    const char* label = "particles: order";
    const Runtime& runtime = all.runtime();
    const Layout& layout = all.hierarchy[level].layout;
    const Store& store = all.levels[level]->store;
    std::vector<NumberedBox> boxes;
    std::uint64_t outside = 0;
    for (int box = 0; box < layout.local_count(); ++box) {
        boxes.push_back({layout.local_box(box), outside});
        outside += by == By::cell ? layout.local_box(box).size() : 1;
    }
    const DeviceArray<NumberedBox> numbered(runtime, boxes);

    auto numbers =
        flags != nullptr ? select(runtime, flags->span()) : DeviceArray<std::int64_t>(runtime, store.count());
    DeviceArray<std::uint64_t> keys(runtime, numbers.size());
    const auto sort = [&](const auto& make_keys, std::uint64_t largest) {
        for_each_index(label, runtime, std::ssize(keys), make_keys);
        sort_by_key(runtime, keys.span(), numbers.span(), int(std::bit_width(largest | 1)));
    };
    sort(KeyByIdentifier{store.arrays().ids, flags == nullptr, numbers.data(), keys.data()}, all.next_id);
    sort(KeyByPlace{store.arrays(), Straightening::of(layout), by == By::cell ? numbered.data() : nullptr, outside,
                    numbers.data(), keys.data()},
         outside);
    return {std::move(keys), std::move(numbers), outside, runtime};
}

DeviceArray<std::int64_t> Ordering::run_starts() const {
    DeviceArray<std::uint8_t> flags(runtime, keys.size());
    for_each_index("particles: order", runtime, std::ssize(keys), FlagRunStarts{keys.data(), outside, flags.data()});
    return select(runtime, flags.span());
}

std::vector<std::int64_t> Ordering::all_starts() const {
    DeviceArray<std::int64_t> starts(runtime, outside + 1);
    for_each_index("particles: order", runtime, std::ssize(starts),
                   FindKeyStarts{keys.data(), std::ssize(keys), starts.data()});
    return starts.to_host();
}

}  // namespace ashlar::detail::inline particles
