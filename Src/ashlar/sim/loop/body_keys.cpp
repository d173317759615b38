#include "ashlar/sim/loop/body_keys.hpp"

#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/bodies/cut_fields.hpp"
#include "ashlar/bodies/cut_measures.hpp"
#include "ashlar/bodies/embed.hpp"
#include "ashlar/formula/fill.hpp"

namespace ashlar::detail::inline sim {
namespace {

Body read_surface(Inputs& inputs, const Runtime& runtime) {
    const std::string path = inputs.get_path("body.stl", "", "a body: the inside of the surface in this file");
    const double scale = inputs.get("body.scale", 1.0, "of that file's lengths: 0.001 from mm to m", above(0));
    const auto shift = inputs.get_list<double>("body.shift", {0, 0, 0}, "of that surface, once it is scaled", {2, 3});
    for (const char* key : {"body.scale", "body.shift"})
        if (path.empty() && inputs.is_set(key))
            inputs.refuse(key, "it places the surface of body.stl, which is not set");
    if (path.empty() || inputs.wants_help()) return {};
    try {
        return Body::stl(runtime, path).scaled(scale).moved({shift[0], shift[1], shift.size() > 2 ? shift[2] : 0});
    } catch (const Error& error) {
        inputs.refuse("body.stl", error.what());
    }
}

}  // namespace

Body read_body_keys(Inputs& inputs, const Hierarchy& hierarchy, const Body& fallback, DeclaredFields& fields,
                    Tagger& rules) {
    const Formula formula =
        Formula::from_inputs(hierarchy.runtime(), inputs, "body.formula", "", "a body: where this is positive",
                             place_and_time(hierarchy.coarsest_geometry()));
    Body body = read_surface(inputs, hierarchy.runtime());
    if (formula) body = Body::formula(formula) | (body ? body.numbered(1) : body);
    if (!body) body = fallback;
    const int finest =
        inputs.get("tag.body", -1, "refine a body's wall to this level; -1: amr.max_level", at_least(-1));
    if (!body) return body;

    embed(body, hierarchy);
    fields.add_derived({.name = volume_fraction_name},
                       [](const Level& /*level*/, Field<double>& field) { store_cuts(CutQuantity::fraction, field); });
    rules.add([finest](const Level& level, Tags& tags) { tag_cut_cells(tags, finest >= 0 && level >= finest); });
    return body;
}

}  // namespace ashlar::detail::inline sim
