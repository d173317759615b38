#include "ashlar/sim/loop/tagger.hpp"

#include <limits>
#include <set>

#include "ashlar/amr/tag_rules.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/particles/counting.hpp"

namespace ashlar::detail::inline sim {
namespace {

struct Kind {
    TagBy rule;
    const char* name;
    const char* meaning;
    Range range;
};

constexpr Kind kinds[] = {
    {TagBy::above, "above", "refine where it is above this, per level; the last repeats", {}},
    {TagBy::below, "below", "the same where it is below this", {}},
    {TagBy::gradient, "gradient", "where it differs from a neighbour by more than this", at_least(0)},
    {TagBy::curvature, "curvature", "where its second differences are more than this share of its first",
     between(0, 1)}};

// A derived field has no boundaries, and no values below its level at the same time. So its differences are one-sided
// at walls and at the edge of a level, which a NaN marks.
void tag_by_derived(Tags& tags, const Field<double>& derived, TagBy rule, double threshold, int component) {
    Field<double> values(derived.layout(), {.name = derived.name(), .ghosts = 1}, Unwritten{});
    copy(derived.subfield(component), values);
    set_absent(values, std::numeric_limits<double>::quiet_NaN());
    exchange_ghosts(values);
    tag_by(tags, values, rule, threshold);
}

}  // namespace

void Tagger::read(Inputs& inputs, const DeclaredFields& fields, const TagSettings& defaults) {
    TagSettings unused = defaults;
    // Of the keys that are not in use, `--help` shows those of the first component and species only.
    const auto read_rule = [&](const std::string& name, bool is_shown, const char* meaning, Range range,
                               const auto& apply) {
        const auto fallback = unused.extract(name);
        const bool is_set = inputs.is_set("tag." + name);
        if (!is_shown && !fallback && !is_set) return false;
        // Without its default, a key can be set to `none`.
        const auto thresholds = inputs.get_list(
            "tag." + name, fallback && !is_set ? fallback.mapped() : std::vector<double>{}, meaning, {1}, range);
        if (thresholds.empty()) return false;
        rules_.emplace_back([thresholds, apply](const Level& level, Tags& tags) {
            apply(level, tags, thresholds[lesser<std::size_t>(level, thresholds.size() - 1)]);
        });
        return true;
    };

    std::set<std::string> components;
    // `tag(level, tags, rule, threshold, component)` applies a rule.
    const auto add_field = [&](const FieldSpec& spec, bool has_neighbours, const auto& tag) {
        for (int n = 0; n < spec.components; ++n) {
            if (!components.insert(spec.component_name(n)).second) continue;
            for (const Kind& kind : kinds) {
                const std::string name = spec.component_name(n) + '.' + kind.name;
                const bool is_used =
                    read_rule(name, components.size() == 1, kind.meaning, kind.range,
                              [tag, n, rule = kind.rule](const Level& level, Tags& tags, double threshold) {
                                  tag(level, tags, rule, threshold, n);
                              });
                if (is_used && spec.centring != Centring::cell())
                    inputs.refuse("tag." + name, "these rules are for fields on cells");
                if (is_used && kind.rule >= TagBy::gradient && !has_neighbours)
                    inputs.refuse("tag." + name,
                                  "that field has no ghosts, so it has no differences to tag by; declare it with "
                                  "ghosts, or set this to none");
            }
        }
    };
    const auto add_declared = [&](const auto* field) {
        add_field(field->spec(), field->spec().ghosts != 0,
                  [field](const Level& level, Tags& tags, TagBy rule, double threshold, int n) {
                      tag_by(tags, (*field)[level], rule, threshold, n);
                  });
    };
    for (const DeclaredFields::Any& any : fields.all()) std::visit(add_declared, any);
    for (std::size_t number = 0; const FieldSpec& spec : fields.derived_specs()) {
        add_field(spec, true, [&fields, number](const Level& level, Tags& tags, TagBy rule, double threshold, int n) {
            tag_by_derived(tags, fields.derive(number, level), rule, threshold, n);
        });
        ++number;
    }
    for (const auto& species : fields.species())
        counts_particles_ |=
            read_rule(species->spec().name + ".count", species == fields.species().front(),
                      "refine cells that hold more particles than this, per level; the last repeats", at_least(0),
                      [counted = species.get()](const Level& level, Tags& tags, double threshold) {
                          tag_by(tags, count_in_cells(*counted, level), TagBy::above, threshold);
                      });
    if (!unused.empty())
        fail("the program's default for 'tag.{}' names no rule of a field or species", unused.begin()->first);
}

void Tagger::operator()(const Level& level, Tags& tags) const {
    for (const Hierarchy::Tagger& rule : rules_) rule(level, tags);
}

}  // namespace ashlar::detail::inline sim
