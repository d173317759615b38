#pragma once

#include "ashlar/base/expression/expression.hpp"
#include "ashlar/formula/formula.hpp"

namespace ashlar::detail::inline formula {

/// The same names, as the parser takes them.
inline Vocabulary vocabulary_of(const FormulaNames& names) {
    Vocabulary vocabulary{names.variables};
    for (const auto& [name, text] : names.definitions)
        vocabulary.definitions[name] = {text, "the definition of " + name};
    return vocabulary;
}

}  // namespace ashlar::detail::inline formula
