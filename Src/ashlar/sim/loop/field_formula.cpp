#include "ashlar/sim/loop/field_formula.hpp"

#include <algorithm>

#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/formula/fill.hpp"
#include "ashlar/formula/program/vocabulary.hpp"

namespace ashlar::detail::inline sim {
namespace {

constexpr int first_component = 5;  // after the place, the time and the level

}  // namespace

FieldFormula::Names::Names(const DeclaredFields& declared, const Geometry& mesh)
    : fields(&declared), vocabulary(vocabulary_of(place_and_time(mesh))) {
    vocabulary.variables.emplace_back("level");
    for (std::size_t field = 0; const FieldSpec& spec : declared.specs()) {
        for (int number = 0; number < spec.components; ++number) {
            vocabulary.variables.push_back(identifier_of(spec.component_name(number)));
            components.push_back({field, number});
        }
        ++field;
    }
}

FieldFormula::FieldFormula(const Runtime& runtime, Inputs& inputs, const std::string& key, const std::string& text,
                           const Names& names)
    : fields_(names.fields) {
    Expression expression = inputs.parse_formula(key, text, names.vocabulary);
    for (const int variable : expression.drop_unused_variables(first_component))
        arguments_.push_back(names.components[variable - first_component]);
    formula_ = Formula(runtime, inputs, key, text, expression);
}

bool FieldFormula::needs_ghosts() const {
    return std::ranges::any_of(arguments_,
                               [&](const Names::Component& one) { return one.field >= fields_->all().size(); });
}

void FieldFormula::evaluate(const Level& level, Field<double>& values) const {
    const std::size_t declared = fields_->all().size();
    std::map<std::size_t, Field<double>> derived;
    std::list<std::variant<Field<double>, Field<float>, Field<int>>> subfields;
    std::vector<FormulaArgument> arguments{level.time, double(level.number)};
    for (const Names::Component& wanted : arguments_) {
        if (wanted.field < declared) {
            std::visit([&](auto* field) { subfields.emplace_back((*field)[level].subfield(wanted.number)); },
                       fields_->all()[wanted.field]);
        } else {
            if (!derived.contains(wanted.field))
                derived.emplace(wanted.field, fields_->derive(wanted.field - declared, level));
            subfields.emplace_back(derived.at(wanted.field).subfield(wanted.number));
        }
        std::visit([&](const FieldBase& subfield) { arguments.emplace_back(subfield); }, subfields.back());
    }
    fill(values, formula_, arguments);
}

Field<double> FieldFormula::on(const Level& level) const {
    Field<double> values(level.layout, {.name = "formula"}, Unwritten{});
    evaluate(level, values);
    return values;
}

}  // namespace ashlar::detail::inline sim
