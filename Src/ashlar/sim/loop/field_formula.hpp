#pragma once

#include "ashlar/base/expression/expression.hpp"
#include "ashlar/formula/formula.hpp"
#include "ashlar/sim/loop/declared_fields.hpp"

namespace ashlar::detail::inline sim {

/// A formula from the inputs, of the place, the time, the `level` and the components of a simulation's fields.
class FieldFormula {
public:
    /// What such formulas may name.
    struct Names {
        /// The components of all fields that are declared or derived so far. `declared` must outlive its formulas.
        Names(const DeclaredFields& declared, const Geometry& mesh);

        struct Component {
            std::size_t field;  ///< among the `specs` of the declared fields
            int number;
        };
        const DeclaredFields* fields;
        Vocabulary vocabulary;
        std::vector<Component> components;  ///< the last variables
    };

    /// `text` is what `Inputs::get_formula` gave for `key`, by which a bad one is refused.
    FieldFormula(const Runtime& runtime, Inputs& inputs, const std::string& key, const std::string& text,
                 const Names& names);

    /// Whether it names a field that the program derives, which needs the ghosts of the declared ones.
    [[nodiscard]] bool needs_ghosts() const;
    /// Sets a field on the level's cells.
    void evaluate(const Level& level, Field<double>& values) const;
    /// The same into a new field.
    [[nodiscard]] Field<double> on(const Level& level) const;

private:
    const DeclaredFields* fields_;
    std::vector<Names::Component> arguments_;
    Formula formula_;
};

}  // namespace ashlar::detail::inline sim
