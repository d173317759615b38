#pragma once

#include "ashlar/io/plotfile/fab.hpp"
#include "ashlar/io/plotfile/file_table.hpp"

namespace ashlar::detail::inline io {

/// What `Cell_H` says of one level of a plotfile, in the file's own indices.
class StoredRecords {
public:
    /// Cells whose values are all in one FAB.
    struct Piece {
        Box cells;
        int fab;
    };

    /// Whether a path that a header names stays inside the folder of that header.
    static bool stays_inside(const std::filesystem::path& path);

    /// `path` is the plotfile's name for it, such as "Level_0/Cell". Throws unless the data files hold what it claims.
    StoredRecords(const std::filesystem::path& plotfile, const std::string& path, const Box& domain, int dimensions,
                  int components);

    /// The level's boxes, less what lies outside the domain or in an earlier box.
    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    /// Those of the FAB that holds a piece.
    [[nodiscard]] const Box& stored_points(int piece) const { return fabs_[pieces_[piece].fab].points; }
    [[nodiscard]] Centring centring() const { return centring_; }
    [[nodiscard]] bool is_single_precision() const;

    /// Fills `into` with one component of that FAB, from its `first` point on.
    void read(int piece, int component, std::int64_t first, InputFiles& files, std::span<double> into);

private:
    /// Returns their cells.
    std::vector<Box> list_boxes(HeaderText& header);
    void cut_into_pieces(const std::vector<Box>& boxes, const Box& domain);

    int dimensions_;
    Centring centring_;
    std::vector<Fab> fabs_;
    std::vector<int> file_of_;  // by FAB
    FileTable paths_;
    std::vector<Piece> pieces_;
    // The latest FAB that had to be decoded whole.
    int decoded_fab_ = -1;
    std::vector<double> decoded_;
};

}  // namespace ashlar::detail::inline io
