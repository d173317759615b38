#pragma once

#include "ashlar/io/plotfile/file_table.hpp"
#include "ashlar/io/plotfile/header_text.hpp"
#include "ashlar/particles/attribute.hpp"

namespace ashlar::detail {

/// What `Cell_H` says of one level of a plotfile, in the file's own indices.
class StoredRecords {
public:
    /// `path` is the plotfile's name for it, such as "Level_0/Cell". Throws unless the data files hold what it claims.
    StoredRecords(const std::filesystem::path& plotfile, const std::string& path, const Box& domain, int dimensions,
                  int components);

    [[nodiscard]] const std::vector<Box>& cells() const { return cells_; }
    [[nodiscard]] Centring centring() const { return centring_; }
    [[nodiscard]] Index ghosts() const { return ghosts_; }
    [[nodiscard]] ValueType type() const { return type_; }

    void read(int box, int component, std::int64_t first, InputFiles& files, std::span<double> into) const;

private:
    struct Place {
        int file;
        std::int64_t offset;  ///< of the values
    };

    [[nodiscard]] Box stored_points(int box) const { return centring_.points(cells_[box]).grown(ghosts_); }
    void list_boxes(HeaderText& header, const Box& domain);
    /// Returns its length.
    std::int64_t check_heading(const InputFile& file, int box);

    int dimensions_;
    int components_;
    Centring centring_;
    Index ghosts_;
    ValueType type_ = ValueType::float64;
    std::vector<Box> cells_;
    std::vector<Place> places_;
    FileTable paths_;
};

}  // namespace ashlar::detail
