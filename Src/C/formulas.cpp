#include "ashlar/formula/fill.hpp"
#include "convert.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

FormulaNames names_for(const ashlar_geometry* mesh, const char* variables) {
    FormulaNames names = mesh != nullptr ? place_and_time(geometry_of(NAMED(mesh))) : FormulaNames{};
    for (const std::string& name : words_of(variables)) names.variables.push_back(name);
    return names;
}

}  // namespace

int ashlar_formula_create(ashlar_handle runtime, const char* text, const ashlar_geometry* mesh, const char* variables,
                          ashlar_handle* formula) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(formula));
        result = make<Formula>(object_of<Runtime>(NAMED(runtime)), text_of(NAMED(text)), names_for(mesh, variables));
    });
}

int ashlar_formula_read(ashlar_handle runtime, ashlar_handle inputs, const char* key, const char* fallback,
                        const char* meaning, const ashlar_geometry* mesh, const char* variables,
                        ashlar_handle* formula) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(formula));
        const Formula found = Formula::from_inputs(object_of<Runtime>(NAMED(runtime)), object_of<Inputs>(NAMED(inputs)),
                                                   text_of(NAMED(key)), text_of(NAMED(fallback)),
                                                   text_of(NAMED(meaning)), names_for(mesh, variables));
        result = found ? make<Formula>(found) : 0;
    });
}

int ashlar_formula_evaluate(ashlar_handle formula, int count, int variables, const double points[], double values[]) {
    return guarded(
        __func__,
        [&] {
            const auto& found = object_of<Formula>(NAMED(formula));
            found.require_variables(variables, "this call");
            const detail::Program program = found.on_host();
            const double* next = list_of(NAMED(points), std::int64_t{count} * variables).data();
            for (double& value : list_of(NAMED(values), count)) {
                value = detail::interpret(program, next);
                next += variables;
            }
        },
        Call::Place::anywhere);
}

// The number of instructions, and then the five members of each. All are doubles, so that OpenMP maps one plain array.
int ashlar_formula_code(ashlar_handle formula, int* count, const void** code) {
    return guarded(__func__, [&] {
        const detail::Program program = object_of<Formula>(NAMED(formula)).on_host();
        std::vector<double> numbers{double(program.length)};
        for (const detail::Instruction& step : std::span(program.instructions, program.length))
            numbers.insert(numbers.end(), {double(step.operation), double(step.source), double(step.swaps_operands),
                                           double(step.index), step.constant});
        required(NAMED(count)) = int(numbers.size());
        required(NAMED(code)) = kept(std::move(numbers))->data();
    });
}

int ashlar_formula_fill(ashlar_handle formula, ashlar_handle field, int count, const ashlar_handle fields[]) {
    return guarded(__func__, [&] {
        Field<double>& target = field_of<double>(NAMED(field), Use::write);
        std::vector<FormulaArgument> others{target.time()};
        for (const ashlar_handle other : list_of(NAMED(fields), count))
            others.emplace_back(base_of(field_of({other, "fields"}, Use::read)));
        fill(target, object_of<Formula>(NAMED(formula)), others);
    });
}
