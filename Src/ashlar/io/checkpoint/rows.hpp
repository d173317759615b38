#pragma once

#include <span>

#include "ashlar/io/hdf5/element.hpp"
#include "ashlar/particles/storage/record.hpp"

namespace ashlar::detail::inline io {

/// Particles as a checkpoint has them: identifier, position and attributes, each in its own type, with no padding.
class Rows {
public:
    Rows(std::vector<AttributeSpec> attributes, int dimensions);

    [[nodiscard]] const Element& element() const { return element_; }
    [[nodiscard]] std::int64_t bytes() const { return element_.bytes(); }

    [[nodiscard]] std::vector<std::byte> pack(ConstRecords records, std::int64_t count) const;
    /// Appends their records.
    void unpack(std::span<const std::byte> rows, std::vector<std::int64_t>& words) const;

private:
    std::vector<AttributeSpec> attributes_;
    int dimensions_;
    Element element_;
};

}  // namespace ashlar::detail::inline io
