#pragma once

#include <optional>

#include "ashlar/amr/hierarchy.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/particles/table.hpp"

namespace ashlar {

class Species;

namespace detail::inline io {
class Reader;
}

/// A file that may be sound, but that only a later release or another build can read.
class UnsupportedFile : public Error {
public:
    using Error::Error;
};

/// One component of a field, as a file has it.
struct StoredComponent {
    std::string name;
    Centring centring{};
    ValueType type = ValueType::float64;
};

/// A species, as a file has it.
struct StoredSpecies {
    std::string name;
    std::vector<AttributeSpec> attributes{};
    std::int64_t count = 0;  ///< of its particles; -1 if they cannot be read
};

/// What a file holds, without the values of its fields and particles.
struct StoredContents {
    std::string format{};  ///< for people to read
    bool has_checksums = false;
    std::vector<StoredLevel> levels{};
    std::vector<StoredComponent> components{};
    std::vector<StoredSpecies> species{};

    std::map<std::string, NamedValue> values{};  ///< of a checkpoint: the declared values
    std::string settings{};                      ///< those that the writer was given, if any
    std::string build{};                         ///< of a checkpoint: the build that wrote it
};

/// One component in and around some cells of one level. A double holds every stored type exactly.
class StoredValues {
public:
    /// The value at a point. Nothing where the level has no box, or outside what was read.
    [[nodiscard]] std::optional<double> operator()(Index point) const {
        if (!points_.contains(point) || is_stored_[points_.ordinal(point)] == 0) return std::nullopt;
        return values_[points_.ordinal(point)];
    }
    /// The mean over the points of a cell; nothing if any is missing.
    [[nodiscard]] std::optional<double> in_cell(Index cell) const;

private:
    friend class StoredState;
    StoredValues(const Box& cells, Centring centring);

    Centring centring_;
    Box points_;
    std::vector<double> values_;
    std::vector<std::uint8_t> is_stored_;
};

/// A checkpoint, a plotfile (Ashlar's or AMReX's) or an HDF5 plot, open for reading. Whatever is wrong with it is an
/// Error that names the file.
class StoredState {
public:
    /// Throws UnsupportedFile if this build or release cannot read it.
    explicit StoredState(std::string path);
    StoredState(StoredState&&) noexcept;
    StoredState& operator=(StoredState&&) noexcept;
    ~StoredState();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const StoredContents& contents() const;
    /// Its number in `contents().components`. Throws if there is none.
    [[nodiscard]] int component(const std::string& name) const;

    /// One component in and around `cells`. Takes nine bytes a point, so ask for a large level in pieces. Throws if
    /// there is no such level or component.
    [[nodiscard]] StoredValues read(int level, int component, const Box& cells) const;
    /// All of a species, in order of identifier. Throws if there is none of that name.
    [[nodiscard]] ParticleTable particles(const std::string& name) const;

    /// Sets a field, on any boxes, from the components that have its own components' names, or else these `names`. Each
    /// cell takes the value of the finest stored cell that holds it and is no finer than itself; other centrings must
    /// be stored on the field's own level. Throws if the domains differ in extent, or a value is missing or does not
    /// fit the field's type. Collective.
    template <FieldValue T>
    void fill(Field<T>& field, const std::vector<std::string>& names = {}) const;
    /// Creates particles, with new identifiers, from those of the species of that name, or else this `name`. Throws
    /// unless each attribute is stored. Collective.
    void fill(Species& species, const std::string& name = {}) const;

    /// Reads everything, and tests whatever checksums there are. Throws at the first damage.
    void verify() const;

private:
    [[nodiscard]] int species_number(const std::string& name) const;
    [[nodiscard]] ParticleTable share_of_particles(int species, int share, int shares) const;

    std::string path_;
    detail::Shared<detail::Reader> reader_;
};

}  // namespace ashlar
