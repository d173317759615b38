#pragma once

#include <filesystem>

#include "ashlar/io/stored_state.hpp"

namespace ashlar::detail::inline io {

/// What each format of file tells a StoredState. Its constructor checks all claimed sizes against the files.
class Reader {
public:
    /// How the values of a box lie in a file: x fastest, with other points around them and each cell repeated.
    struct Padding {
        Index below = 0;
        Index above = 0;
        Index repeats = 1;

        [[nodiscard]] Box as_stored(const Box& points) const { return {-below, points.extent() * repeats - 1 + above}; }
    };

    /// The count of a species that cannot be read. Asking for its pieces throws the cause.
    static constexpr std::int64_t unknown_count = -1;

    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;

    [[nodiscard]] const StoredContents& contents() const { return contents_; }
    /// Of a level's boxes.
    [[nodiscard]] const BoxTree& tree(int level) const { return trees_[level]; }

    [[nodiscard]] virtual Padding padding(int /*level*/, int /*box*/) const { return {}; }
    /// Fills `into` with one component of one box, from the `first` stored value on.
    virtual void read_run(int level, int box, int component, std::int64_t first, std::span<double> into) = 0;

    /// A species is stored in pieces, which ranks can share.
    [[nodiscard]] virtual std::int64_t particle_pieces(int species) const = 0;
    /// Appends a piece's records.
    virtual void read_particles(int species, std::int64_t piece, std::vector<std::int64_t>& words) = 0;

    /// Tests whatever the calls above would never read.
    virtual void verify_the_rest() {}

protected:
    /// With the checks of `append_level`.
    void add_level(StoredLevel level);

    [[nodiscard]] StoredContents& contents_so_far() { return contents_; }

private:
    StoredContents contents_;
    std::vector<BoxTree> trees_;
};

/// The number of cells of a domain that a file claims, which may not fit an int.
std::vector<int> cells_of(const Box& domain, int dimensions);

AttributeSpec stored_attribute(const std::string& name, ValueType type);

/// Appends a particle whose attributes are zero. Its position on the axes that the mesh lacks is their middle.
Record append_particle(std::vector<std::int64_t>& words, std::size_t attributes, std::int64_t id,
                       std::span<const double> position);

std::unique_ptr<Reader> open_checkpoint(const std::filesystem::path& folder);
std::unique_ptr<Reader> open_plotfile(const std::filesystem::path& folder);
std::unique_ptr<Reader> open_chombo_plot(const std::filesystem::path& file);

}  // namespace ashlar::detail::inline io
