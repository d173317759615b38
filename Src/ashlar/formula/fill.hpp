#pragma once

#include "ashlar/formula/formula.hpp"
#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// The value of one of a formula's variables, for `fill`: a number, or a field with one component.
struct FormulaArgument {
    FormulaArgument(double value) : number(value) {}
    /// It refers to the field, so make it in the call.
    FormulaArgument(const FieldBase& values) : field(&values) {}

    /// @cond LIBRARY
    double number = 0;
    const FieldBase* field = nullptr;
    /// @endcond
};

/// Sets the valid points of a field with one component. The formula's first three variables are the coordinates of
/// each point, and `others` gives the rest. Their fields are of any type, and on the same layout. They have the same
/// centring, or else `field` is on cells and gets their means. Throws otherwise, and if one lacks values.
///
/// It is several times faster than a kernel with an `evaluator`, with the same result.
void fill(Field<double>& field, const Formula& formula, const std::vector<FormulaArgument>& others);

/// For a formula of `place_and_time`, at the field's own time.
void fill(Field<double>& field, const Formula& formula);

/// For a subfield that is made in the call.
inline void fill(Field<double>&& subfield, const Formula& formula) { fill(subfield, formula); }

/// The same.
inline void fill(Field<double>&& subfield, const Formula& formula, const std::vector<FormulaArgument>& others) {
    fill(subfield, formula, others);
}

}  // namespace ashlar
