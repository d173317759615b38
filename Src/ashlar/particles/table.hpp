#pragma once

#include <vector>

#include "ashlar/particles/storage/record.hpp"

namespace ashlar {

/// Particles on the host, for input, output and tests. `Species::make_table` gives an empty one. Its members throw for
/// a row that it lacks, or an attribute that is not its species' own.
class ParticleTable {
public:
    [[nodiscard]] const std::vector<AttributeSpec>& attributes() const { return attributes_; }
    [[nodiscard]] std::int64_t size() const { return std::ssize(words_) / width(); }

    /// Appends a particle whose attributes are zero, and returns its row.
    std::int64_t add(Point position);

    /// Zero in a row that `add` made.
    [[nodiscard]] std::int64_t id(std::int64_t row) const { return record(row).id(); }
    [[nodiscard]] Point position(std::int64_t row) const { return record(row).position(); }

    template <class T>
    [[nodiscard]] T get(std::int64_t row, Attribute<T> attribute) const {
        require_attribute(attribute.number, attribute.tag);
        return record(row).template get<T>(attribute.number);
    }
    template <class T>
    void set(std::int64_t row, Attribute<T> attribute, std::type_identity_t<T> value) {
        require_attribute(attribute.number, attribute.tag);
        detail::Record{words_.data() + start_of(row)}.set(attribute.number, value);
    }

    /// Its rows in order of identifier.
    [[nodiscard]] ParticleTable sorted() const;

    /// @cond LIBRARY
    explicit ParticleTable(std::vector<AttributeSpec> attributes, std::vector<std::int64_t> words = {})
        : attributes_(std::move(attributes)), words_(std::move(words)) {}
    [[nodiscard]] detail::ConstRecord record(std::int64_t row) const { return {words_.data() + start_of(row)}; }
    [[nodiscard]] const std::vector<std::int64_t>& words() const { return words_; }
    /// @endcond

private:
    [[nodiscard]] int width() const { return detail::Record::fixed_words + int(attributes_.size()); }
    [[nodiscard]] std::int64_t start_of(std::int64_t row) const;
    void require_attribute(int number, std::uint32_t tag) const;

    std::vector<AttributeSpec> attributes_;
    std::vector<std::int64_t> words_;
};

}  // namespace ashlar
