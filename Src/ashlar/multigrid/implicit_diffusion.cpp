#include "ashlar/multigrid/implicit_diffusion.hpp"

#include <list>

#include "ashlar/amr/average_down.hpp"
#include "ashlar/amr/operators/face_fluxes.hpp"
#include "ashlar/amr/reflux/outflow_tally.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar {

namespace {

// One level's part of a Coefficient, with its ghosts, kept from a step until the levels have synchronised.
class KeptCoefficient {
public:
    KeptCoefficient(const Coefficient& given, const Layout& layout) : number_(given.number) {
        for (const Field<double>* field : given.fields.all()) {
            if (field->layout() != layout) continue;
            const Index ghosts = lesser(field->fresh_ghosts(), 1);
            Field<double>& kept = fields_.emplace_back(layout,
                                                       FieldSpec{.name = field->name(),
                                                                 .components = field->components(),
                                                                 .centring = field->centring(),
                                                                 .ghosts = ghosts},
                                                       Unwritten{});
            const detail::KernelRequest request("keep coefficient", with_ghosts(kept), reads(*field), writes(kept));
            detail::copy_points("keep coefficient", request.points(), field->views(ghosts), kept.views(ghosts),
                                {.count = kept.components()});
            request.mark_written();
        }
    }

    [[nodiscard]] double number() const { return number_; }
    void add_to(Coefficient& all_levels) const {
        for (const Field<double>& field : fields_) all_levels.fields.add(field);
    }

private:
    double number_;
    std::list<Field<double>> fields_;
};

const Field<double>& alpha_on(const Coefficient& alpha, const Layout& layout) {
    return alpha.fields.on(layout, Centring::cell(), "alpha");
}

}  // namespace

struct ImplicitDiffusion::LevelState {
    struct Step {
        KeptCoefficient alpha;
        KeptCoefficient beta;
        SolveOptions options;
    };
    std::optional<Step> latest{};
    std::optional<detail::FluxRegister> fluxes{};  // between this level and the one above
};

ImplicitDiffusion::ImplicitDiffusion(AmrField<double>& field, int first, int count)
    : Follower(field.hierarchy()), field_(field), first_(first), count_(count) {
    const FieldSpec spec = field.spec().of_components(first, count);
    if (spec.centring.nodal * hierarchy().coarsest_geometry().active() != 0)
        detail::fail("field '{}' is not on cells, so ImplicitDiffusion cannot step it", spec.name);
}

ImplicitDiffusion::~ImplicitDiffusion() = default;

Field<double> ImplicitDiffusion::values_on(int level) const { return field_[level].subfield(first_, count_); }

detail::FluxRegister& ImplicitDiffusion::register_above(int coarse) {
    std::optional<detail::FluxRegister>& fluxes = levels_[coarse]->fluxes;
    if (!fluxes) fluxes.emplace(hierarchy()[coarse].layout, hierarchy()[coarse + 1].layout, count_);
    return *fluxes;
}

// Sets the level to `start + (source - div fluxes) / alpha`. That is the solver's own answer but for its residual, and
// unlike that answer it conserves exactly. The fluxes are integrals over the step.
void ImplicitDiffusion::add_change(int level, const Coefficient& alpha, const Field<double>& start,
                                   Field<double>& source, const std::vector<Field<double>>& fluxes) {
    detail::subtract_divergence(source, &source, 1, fluxes);
    if (!alpha.fields.empty()) divide(source, source, alpha_on(alpha, source.layout()));
    Field<double> values = values_on(level);
    linear_combination(values, 1, start, alpha.fields.empty() ? 1 / alpha.number : 1, source);
    if (detail::OutflowTally* outflow = field_.outflow()) {
        outflow->add(hierarchy(), level, first_, count_,
                     [&](const detail::FluxSheets& walls) { detail::record_faces(walls, 1, fluxes); });
        outflow->collect();
    }
}

SolveReport ImplicitDiffusion::step(const Level& level, const DiffusionCoefficients& coefficients,
                                    const SolveOptions& options) {
    const auto& [alpha, beta] = coefficients;
    const Field<double>& old = field_.old(level);
    const double least_alpha =
        alpha.fields.empty() ? alpha.number : minimum(alpha_on(alpha, level.layout), all_components);
    if (std::isnan(least_alpha) || least_alpha <= 0)
        detail::fail("the diffusion of field '{}' on level {} has an alpha of {}; it must be positive everywhere",
                     field_.spec().name, level.number, least_alpha);

    Field<double> values = values_on(level);
    if (!values.has_some_values()) copy(old.subfield(first_, count_), values);
    for (int n = 0; n < count_ && !values.has_values(); ++n)
        if (!values.subfield(n).has_values()) copy(old.subfield(first_ + n), values.subfield(n));
    const FieldSpec plain{.name = values.name(), .components = count_};
    Field<double> start(level.layout, plain, Unwritten{});
    Field<double> source(level.layout, plain, Unwritten{});
    copy(values, start);
    if (alpha.fields.empty())
        linear_combination(source, alpha.number, start, 0, start);
    else
        multiply(source, start, alpha_on(alpha, level.layout));

    const Helmholtz equation{.alpha = alpha, .b = level.dt(), .beta = beta};
    const Unknown<double> u = Unknown(field_).levels(level, level).components(first_, count_).at(level.time);
    SolveReport report = solve(equation, u, source, options);
    std::vector<Field<double>> faces = make_faces(level.layout, count_);
    fluxes(equation, u, faces);
    fill(source, 0);
    add_change(level, alpha, start, source, faces);

    if (level > 0) detail::record_faces(register_above(level - 1).fine_side(), 1, faces);
    if (level + 1 < hierarchy().level_count()) detail::record_faces(register_above(level).coarse_side(), 1, faces);
    if (hierarchy().level_count() > 1) levels_[level]->latest = {{alpha, level.layout}, {beta, level.layout}, options};
    return report;
}

// Added as it is, the mismatch would be an explicit step far beyond its limit of stability. So it is the source of a
// backward Euler step of the same length, for a correction on this level and all finer ones.
void ImplicitDiffusion::synchronise(const Level& coarse) {
    if (!levels_[coarse]->fluxes) return;
    const auto latest_of = [&](int level) -> const LevelState::Step& {
        if (!levels_[level]->latest)
            detail::fail(
                "field '{}' has diffused on some levels but not on level {}; call its ImplicitDiffusion in every step "
                "of every level",
                field_.spec().name, level);
        return *levels_[level]->latest;
    };
    const LevelState::Step& own = latest_of(coarse);
    Helmholtz equation{.alpha = own.alpha.number(), .b = coarse.dt(), .beta = own.beta.number()};
    const FieldSpec spec{
        .name = field_.spec().name, .components = count_, .boundaries = values_on(coarse).spec().boundaries};
    std::vector<Field<double>> corrections;
    std::vector<Field<double>> sources;
    std::vector<std::vector<Field<double>>> faces;
    for (int level = coarse; level < hierarchy().level_count(); ++level) {
        const Layout& layout = hierarchy()[level].layout;
        latest_of(level).alpha.add_to(equation.alpha);
        latest_of(level).beta.add_to(equation.beta);
        corrections.emplace_back(layout, spec);
        sources.emplace_back(layout, spec);
        faces.push_back(make_faces(layout, count_));
    }
    levels_[coarse]->fluxes->correct(sources.front());
    levels_[coarse]->fluxes.reset();

    Unknown<double> correction = Unknown(corrections).homogeneous();
    std::optional<Field<double>> below;
    if (coarse > 0) correction.above(below.emplace(values_on(coarse - 1)));
    solve(equation, correction, sources, own.options);
    Fields<double> all_faces;
    for (std::vector<Field<double>>& of_level : faces)
        for (Field<double>& across : of_level) all_faces.add(across);
    fluxes(equation, correction, all_faces);

    for (int level = hierarchy().level_count() - 1; level >= coarse; --level) {
        add_change(level, equation.alpha, values_on(level), sources[level - coarse], faces[level - coarse]);
        if (level + 1 < hierarchy().level_count() && field_.spec().averaged_down)
            average_down(field_[level + 1], field_[level]);
    }
    // What the correction has carried across this level's edge is part of the mismatch with the level below.
    if (coarse > 0) return detail::record_faces(register_above(coarse - 1).fine_side(), 1, faces.front());
    for (const auto& level : levels_) level->latest.reset();
}

void ImplicitDiffusion::make_level(const Level& level) {
    level.layout.require_no_body("ImplicitDiffusion");
    levels_.resize(std::max<std::size_t>(levels_.size(), level.number + 1));
    levels_[level] = std::make_shared<LevelState>();
}

void ImplicitDiffusion::remake_level(const Level& level) {
    if (level > 0 && levels_[level - 1]->fluxes)
        detail::fail(
            "the diffusion of field '{0}' has fluxes on level {1} that are not yet corrected; call synchronise({1}) "
            "before the next is regridded",
            field_.spec().name, level - 1);
    make_level(level);
}

void ImplicitDiffusion::remove_finest_level() { levels_.pop_back(); }

std::function<void()> ImplicitDiffusion::savepoint() {
    return [this] {
        levels_.clear();
        for (const Level& level : hierarchy().levels()) make_level(level);
    };
}

}  // namespace ashlar
