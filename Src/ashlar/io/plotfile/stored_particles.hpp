#pragma once

#include "ashlar/io/plotfile/file_table.hpp"
#include "ashlar/io/stored_state.hpp"

namespace ashlar::detail::inline io {

/// One species of a plotfile, open for reading.
class StoredParticles {
public:
    /// True too if the folder cannot be looked into.
    static bool may_be_in(const std::filesystem::path& folder);

    /// Damage is thrown only by `pieces`, so that it does not cost the rest of the plotfile.
    StoredParticles(const std::filesystem::path& folder, int dimensions);

    [[nodiscard]] const StoredSpecies& species() const { return species_; }
    /// The boxes that have any.
    [[nodiscard]] std::int64_t pieces() const;
    void read(std::int64_t number, InputFiles& files, std::vector<std::int64_t>& words) const;

private:
    struct Piece {
        int file;
        std::int64_t count;
        std::int64_t offset;
    };

    void read_header(const std::filesystem::path& folder);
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
    FileTable paths_;
    std::string damage_;
};

}  // namespace ashlar::detail::inline io
