#pragma once

#include <list>
#include <memory>
#include <set>
#include <variant>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/io/snapshot.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar::detail::inline sim {

/// A simulation's fields, of whatever types, and its species, in order of declaration.
class DeclaredFields {
public:
    using Deriver = std::function<void(const Level&, Field<double>&)>;

    using Any = AnyOf<AmrField>;

    /// By name.
    struct Selection {
        std::set<std::string> fields;
        std::set<std::string> species;
    };
    /// A snapshot, and the derived fields that it refers to.
    struct Shown {
        Snapshot snapshot;
        std::list<Field<double>> derived{};
    };

    explicit DeclaredFields(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {}

    template <FieldValue T>
    AmrField<T>& add(FieldSpec spec);
    Species& add(SpeciesSpec spec);
    void add_derived(FieldSpec spec, Deriver compute);

    [[nodiscard]] const std::vector<Any>& all() const { return fields_; }
    [[nodiscard]] const std::vector<std::unique_ptr<Species>>& species() const { return species_; }
    [[nodiscard]] std::map<std::string, Tally> tallies() const;

    /// Those of derived fields last.
    [[nodiscard]] std::vector<FieldSpec> specs() const;
    [[nodiscard]] std::vector<FieldSpec> derived_specs() const;
    [[nodiscard]] std::vector<SpeciesSpec> species_specs() const;
    /// What the fields take on these cells, were they a single box.
    [[nodiscard]] double bytes_on(const Box& cells) const;

    // These are collective.
    [[nodiscard]] Shown show(const Selection& selection);
    /// Runs `work` with all ghosts filled, and then takes the fill back, so that output has no effect on the next step.
    void with_ghosts_filled(const std::function<void()>& work) const;
    /// Derived field `number` on a level whose ghosts are filled.
    [[nodiscard]] Field<double> derive(std::size_t number, const Level& level) const;
    [[nodiscard]] std::uint64_t digest() const;
    /// Throws at a NaN or an infinity, naming the step, and the field, level and cell or the species, attribute and
    /// particle.
    void require_finite() const;
    /// Throws if the step that `level` has just taken left a field without values.
    void require_written(const Level& level) const;

private:
    template <class Visit>
    void for_each(const Visit& visit) const;

    void require_new(const std::string& name) const;

    struct Derived {
        FieldSpec spec;
        Deriver compute;
    };

    Hierarchy hierarchy_;
    std::vector<std::unique_ptr<Follower>> owned_fields_;
    std::vector<Any> fields_;
    std::vector<Derived> derived_;
    std::vector<std::unique_ptr<Species>> species_;
};

}  // namespace ashlar::detail::inline sim
