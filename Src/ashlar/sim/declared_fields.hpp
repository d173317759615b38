#pragma once

#include <memory>
#include <variant>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/snapshot.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail {

/// A simulation's fields, of whatever types, and its species, in order of declaration.
class DeclaredFields {
public:
    explicit DeclaredFields(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {}

    template <FieldValue T>
    AmrField<T>& add(FieldSpec spec);
    Species& add(SpeciesSpec spec);

    [[nodiscard]] std::map<std::string, Tally> tallies() const;

    /// The names of the components that output shows.
    [[nodiscard]] std::vector<std::string> plotted_components() const;
    /// What the fields take on these cells, were they a single box.
    [[nodiscard]] double bytes_on(const Box& cells) const;

    // These are collective.
    [[nodiscard]] Snapshot snapshot() const;
    [[nodiscard]] std::uint64_t digest() const;
    /// Throws, naming field, level, cell and step, at a NaN or an infinity.
    void require_finite() const;
    /// Throws if the step that `level` has just taken left a field without values.
    void require_written(const Level& level) const;

private:
    template <class Visit>
    void for_each(const Visit& visit) const;

    template <class T>
    using Owned = std::unique_ptr<AmrField<T>>;

    Hierarchy hierarchy_;
    std::vector<std::variant<Owned<double>, Owned<float>, Owned<int>>> fields_;
    std::vector<std::unique_ptr<Species>> species_;
};

}  // namespace ashlar::detail
