#pragma once

#include "ashlar/io/files.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar::detail {

/// One species of a plotfile, open for reading.
class StoredParticles {
public:
    StoredParticles(const std::filesystem::path& folder, int dimensions);

    [[nodiscard]] const StoredSpecies& species() const { return species_; }
    /// The boxes that have any.
    [[nodiscard]] std::int64_t pieces() const { return std::ssize(pieces_); }
    void read(std::int64_t number, InputFiles& files, std::vector<std::int64_t>& words) const;

private:
    struct Piece {
        std::filesystem::path file;
        std::int64_t count;
        std::int64_t offset;
    };

    [[nodiscard]] std::int64_t integer_bytes() const { return has_integers_ ? 4 * (2 + integers_) : 0; }
    [[nodiscard]] std::int64_t real_bytes() const;
    [[nodiscard]] std::int64_t id_from(std::int32_t first, std::int32_t second) const;

    StoredSpecies species_;
    int dimensions_;
    ValueType real_type_ = ValueType::float64;
    int reals_ = 0;
    int integers_ = 0;
    bool has_integers_ = true;
    bool has_packed_ids_ = false;
    std::vector<Piece> pieces_;
};

}  // namespace ashlar::detail
