#include "ashlar/io/checkpoint/rows.hpp"

#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/io/files/value_types.hpp"
#include "ashlar/io/read/reader.hpp"

namespace ashlar::detail::inline io {

Rows::Rows(std::vector<AttributeSpec> attributes, int dimensions)
    : attributes_(std::move(attributes)), dimensions_(dimensions), element_{.members = {{"id", Scalar::int64}}} {
    for (int axis = 0; axis < dimensions; ++axis)
        element_.members.push_back({std::string("position_") + "xyz"[axis], Scalar::float64});
    for (const AttributeSpec& attribute : attributes_)
        element_.members.push_back({attribute.name, element_of(attribute.type).scalar});
}

std::vector<std::byte> Rows::pack(ConstRecords records, std::int64_t count) const {
    std::vector<std::byte> rows(count * bytes());
    std::byte* next = rows.data();
    const auto put = [&](auto value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    };
    for (std::int64_t row = 0; row < count; ++row) {
        const ConstRecord particle = records[row];
        put(particle.id());
        for (int axis = 0; axis < dimensions_; ++axis) put(particle.position()[axis]);
        for (int number = 0; number < std::ssize(attributes_); ++number)
            with_type(attributes_[number].type, [&]<class T>(T /*zero*/) { put(particle.get<T>(number)); });
    }
    return rows;
}

void Rows::unpack(std::span<const std::byte> rows, std::vector<std::int64_t>& words) const {
    const auto take = [&](auto value) {
        std::memcpy(&value, rows.data(), sizeof value);
        rows = rows.subspan(sizeof value);
        return value;
    };
    std::vector<double> position(dimensions_);
    while (!rows.empty()) {
        const std::int64_t id = take(std::int64_t{});
        for (double& coordinate : position) coordinate = take(0.0);
        const Record particle = append_particle(words, attributes_.size(), id, position);
        for (int number = 0; number < std::ssize(attributes_); ++number)
            with_type(attributes_[number].type, [&](auto zero) { particle.set(number, take(zero)); });
    }
}

}  // namespace ashlar::detail::inline io
