#include "ashlar/sim/loop/tagger.hpp"

#include "ashlar/amr/tag_rules.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/base/support/fail.hpp"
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

}  // namespace

void Tagger::read(Inputs& inputs, const DeclaredFields& fields, const TagSettings& defaults) {
    TagSettings unused = defaults;
    // Of the keys that are not in use, `--help` shows those of the first component and species only.
    const auto add = [&](const std::string& name, bool is_shown, const char* meaning, Range range, const auto& apply) {
        const auto fallback = unused.extract(name);
        const bool is_set = inputs.is_set("tag." + name);
        if (!is_shown && !fallback && !is_set) return false;
        // Without its default, a key can be set to `none`.
        auto thresholds = inputs.get_list(
            "tag." + name, fallback && !is_set ? fallback.mapped() : std::vector<double>{}, meaning, {1}, range);
        if (thresholds.empty()) return false;
        rules_.push_back({std::move(thresholds), apply});
        return true;
    };

    bool is_first = true;
    for (const DeclaredFields::Any& any : fields.all()) {
        std::visit(
            [&](const auto* field) {
                const FieldSpec& spec = field->spec();
                for (int n = 0; n < spec.components; ++n, is_first = false) {
                    for (const Kind& kind : kinds) {
                        const std::string name = spec.component_name(n) + '.' + kind.name;
                        const bool is_used =
                            add(name, is_first, kind.meaning, kind.range,
                                [field, n, rule = kind.rule](const Level& level, Tags& tags, double threshold) {
                                    tag_by(tags, (*field)[level], rule, threshold, n);
                                });
                        if (is_used && spec.centring != Centring::cell())
                            inputs.refuse("tag." + name, "these rules are for fields on cells");
                        if (is_used && kind.rule >= TagBy::gradient && spec.ghosts == 0)
                            inputs.refuse("tag." + name,
                                          "that field has no ghosts, so it has no differences to tag by; declare it "
                                          "with ghosts, or set this to none");
                    }
                }
            },
            any);
    }
    for (const auto& species : fields.species())
        counts_particles_ |=
            add(species->spec().name + ".count", species == fields.species().front(),
                "refine cells that hold more particles than this, per level; the last repeats", at_least(0),
                [counted = species.get()](const Level& level, Tags& tags, double threshold) {
                    tag_by(tags, count_in_cells(*counted, level), TagBy::above, threshold);
                });
    if (!unused.empty())
        fail("the program's default for 'tag.{}' names no rule of a declared field or species", unused.begin()->first);
}

void Tagger::operator()(const Level& level, Tags& tags) const {
    for (const Rule& rule : rules_)
        rule.apply(level, tags, rule.thresholds[lesser<std::size_t>(level, rule.thresholds.size() - 1)]);
}

}  // namespace ashlar::detail::inline sim
