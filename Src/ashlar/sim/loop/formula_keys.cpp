#include "ashlar/sim/loop/formula_keys.hpp"

#include <algorithm>
#include <limits>

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/amr/tag_rules.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/names.hpp"
#include "ashlar/bodies/cut_measures.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/in_body.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/metric_fields.hpp"
#include "ashlar/sim/loop/field_formula.hpp"

namespace ashlar::detail::inline sim {
namespace {

// With `neutral` in the cells that a finer level or a body covers.
Field<double> uncovered_values(const FieldFormula& formula, const Hierarchy& hierarchy, const Level& level,
                               double neutral) {
    Field<double> values = formula.on(level);
    set_in_body(values, neutral);
    if (level + 1 < hierarchy.level_count())
        set_points(covered_cells(level.layout, hierarchy[level + 1].layout), values, neutral);
    return values;
}

double integral_of(const FieldFormula& formula, const Hierarchy& hierarchy) {
    double total = 0;
    for (const Level& level : hierarchy.levels()) {
        Field<double> values = uncovered_values(formula, hierarchy, level, 0);
        weigh_by_fractions(values);
        if (level.geometry.is_uniform()) {
            total += level.geometry.mean_cell_volume() * sum(values);
            continue;
        }
        Field<double> volumes(level.layout, {.name = "volumes"}, Unwritten{});
        store_metric(MetricQuantity::volume, volumes);
        total += dot(values, volumes);
    }
    return total;
}

double mean_of(const FieldFormula& formula, const Hierarchy& hierarchy) {
    const Geometry& mesh = hierarchy.coarsest_geometry();
    return integral_of(formula, hierarchy) /
           (mesh.mean_cell_volume() * double(mesh.domain().size()) - report_cuts(hierarchy).solid_volume);
}

template <bool IsLeast>
double extreme_of(const FieldFormula& formula, const Hierarchy& hierarchy) {
    constexpr double neutral = (IsLeast ? 1 : -1) * std::numeric_limits<double>::infinity();
    double extreme = neutral;
    for (const Level& level : hierarchy.levels()) {
        const Field<double> values = uncovered_values(formula, hierarchy, level, neutral);
        const double found = IsLeast ? minimum(values) : maximum(values);
        if (std::isnan(found)) return found;
        extreme = IsLeast ? std::min(extreme, found) : std::max(extreme, found);
    }
    return extreme;
}

struct Measure {
    std::string_view name;
    double (*of)(const FieldFormula&, const Hierarchy&);
};

constexpr Measure measures[] = {
    {"integral", integral_of}, {"mean", mean_of}, {"minimum", extreme_of<true>}, {"maximum", extreme_of<false>}};

template <class Add>
void add_or_refuse(const Inputs& inputs, const std::string& key, const Add& add) {
    try {
        add();
    } catch (const Error& error) {
        inputs.refuse(key, error.what());
    }
}

// Each becomes a definition as well, so that they can use each other in any order.
void read_derived(Inputs& inputs, const Runtime& runtime, DeclaredFields& fields, FieldFormula::Names& names) {
    const std::string prefix = "derive.";
    const char* const meaning = "a field for output and tags: a formula of the components, the place and t";
    std::map<std::string, std::string> texts;
    for (const std::string& key : inputs.keys_like(prefix + "<name>", meaning)) {
        const std::string name = key.substr(prefix.size());
        const std::string text = inputs.get_formula(key, "", meaning);
        if (text.empty()) continue;
        if (identifier_of(name) != name) inputs.refuse(key, "name a derived field with letters, digits and _");
        if (std::ranges::count(names.vocabulary.variables, name) > 0 ||
            !names.vocabulary.definitions.emplace(name, Definition{text, key}).second)
            inputs.refuse(key,
                          fmt::format("'{}' is the name of a component or variable already; choose another", name));
        texts[key] = text;
    }
    for (const std::pair<const std::string, std::string>& entry : texts) {
        const FieldFormula formula(runtime, inputs, entry.first, entry.second, names);
        add_or_refuse(inputs, entry.first, [&] {
            fields.add_derived(
                {.name = entry.first.substr(prefix.size())},
                [formula](const Level& level, Field<double>& values) { formula.evaluate(level, values); });
        });
    }
}

void read_records(Inputs& inputs, const Hierarchy& hierarchy, History& history, const FieldFormula::Names& names) {
    const std::string prefix = "record.";
    const char* const meaning = "a column of the history: the integral, mean, minimum or maximum of such a formula";
    for (const std::string& key : inputs.keys_like(prefix + "<name>.<measure>", meaning)) {
        const std::size_t dot = key.rfind('.');
        const Measure* measure = std::ranges::find(measures, key.substr(dot + 1), &Measure::name);
        if (dot < prefix.size() || measure == std::end(measures))
            inputs.refuse(key,
                          "say what to take of the formula: write record.NAME.integral, or end the key in .mean, "
                          ".minimum or .maximum");
        const std::string text = inputs.get_formula(key, "", meaning);
        if (text.empty()) continue;
        if (!history.is_kept()) inputs.refuse(key, "it is a column of the history; set output.history_every");
        const FieldFormula formula(hierarchy.runtime(), inputs, key, text, names);
        const auto take = [formula, measure, hierarchy, fields = names.fields] {
            if (!formula.needs_ghosts()) return measure->of(formula, hierarchy);
            double result = 0;
            fields->with_ghosts_filled([&] { result = measure->of(formula, hierarchy); });
            return result;
        };
        add_or_refuse(inputs, key, [&] { history.add(key.substr(prefix.size(), dot - prefix.size()), take); });
    }
}

}  // namespace

void read_formula_keys(Inputs& inputs, const Hierarchy& hierarchy, DeclaredFields& fields, History& history,
                       Tagger& rules) {
    FieldFormula::Names names(fields, hierarchy.coarsest_geometry());
    read_derived(inputs, hierarchy.runtime(), fields, names);
    read_records(inputs, hierarchy, history, names);
    const std::string where = inputs.get_formula(
        "tag.where", "", "refine where such a formula, which may name the level, is true or positive");
    if (where.empty()) return;
    rules.add([formula = FieldFormula(hierarchy.runtime(), inputs, "tag.where", where, names)](
                  const Level& level, Tags& tags) { tag_by(tags, formula.on(level), TagBy::above, 0); });
}

}  // namespace ashlar::detail::inline sim
