// What checkpoints hold of a program's own Follower, and of fields that need not be in them.

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/amr/arithmetic.hpp"
#include "ashlar/amr/measures.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/stored_state.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test {
namespace {

class Silent : public Follower {
public:
    explicit Silent(const Hierarchy& hierarchy) : Follower(hierarchy) {}
    [[nodiscard]] Index ghosts() const override { return 0; }

    FieldSpec spec{.name = "ages", .components = 2};
    std::vector<Field<int>> ages;

private:
    void make_level(const Level& level) override {
        while (std::ssize(ages) > level.number) ages.pop_back();
        ages.emplace_back(level.layout, spec);
    }
    void remake_level(const Level& level) override { make_level(level); }
    void remove_finest_level() override { ages.pop_back(); }
    void begin_step(const Level& /*level*/) override {}
    void synchronise(const Level& /*coarse*/) override {}
};

class Saving final : public Silent {
public:
    using Silent::Silent;
    double total_at_restart = 0;

private:
    std::vector<SavedField> saved_fields() override {
        return {{spec, [this](int level) -> Field<int>& { return ages[level]; }}};
    }
    void after_restart() override { total_at_restart = sum(ages[1], 1); }
};

Hierarchy two_levels(int max_box) {
    return {runtime(),
            Geometry({.cells = {8, 8}}),
            {.max_level = 1, .max_box = max_box, .fixed = {{1, {{{0, 0}, {0.5, 0.5}}}}}, .ratios = {{1, 4}}}};
}

TEST(Follower, IsSavedOrRefusedByName) {
    const std::string folder = scratch_folder();
    Hierarchy first = two_levels(0);
    Saving before(first);
    first.build([&](const Level& level) {
        set_values(before.ages[level], [](const Stored& at) { return label_of(at.point, at.component); });
    });
    write_checkpoint(folder + "/saved", first);

    Hierarchy second = two_levels(4);
    Saving after(second);
    read_checkpoint(folder + "/saved", second);
    for (const int level : {0, 1}) EXPECT_EQ(digest(after.ages[level]), digest(before.ages[level]));
    EXPECT_EQ(after.total_at_restart, sum(before.ages[1], 1));

    Hierarchy third = two_levels(0);
    const Silent silent(third);
    third.build({});
    EXPECT_THAT(refusal([&] { write_checkpoint(folder + "/silent", third); }), mentions("Silent", "saved_fields()"));
}

TEST(ComputedField, SeesOnlyTheStateThatWasInitialisedOrRestored) {
    const std::string path = scratch_folder() + "/chk";
    for (const bool restarts : {false, true}) {
        Hierarchy hierarchy = two_levels(4);
        AmrField<double> density(hierarchy, {.name = "density"});
        AmrField<double> twice(hierarchy, {.name = "twice"});
        twice.compute_new_cells([&](const Level& level, Field<double>& values) {
            EXPECT_EQ(minimum(density[level]), 3);
            axpy(values.subfield(0), 2, density[level]);
        });
        if (restarts) {
            read_checkpoint(path, hierarchy);
        } else {
            hierarchy.build([&](const Level& level) { fill(density[level], 3); });
            write_checkpoint(path, hierarchy);
        }
        EXPECT_EQ(minimum(twice[1]), 6);
    }
}

TEST(Restart, MakesUpFieldsThatAreNotSavedOrMayBeMissing) {
    const std::string path = scratch_folder() + "/chk";
    const FieldSpec state{.name = "Y(H2)", .components = 2, .component_names = {"CH2*", "H3O+"}};
    const FieldSpec unsaved{.name = "scratch", .saved = false};
    Hierarchy first = two_levels(0);
    AmrField<double> u(first, state);
    AmrField<double> scratch(first, unsaved);
    first.build({});
    fill(u, 3);
    fill(scratch, 4);
    write_checkpoint(path, first);
    EXPECT_EQ(StoredState(path).contents().components.size(), 2U);

    Hierarchy second = two_levels(4);
    AmrField<double> v(second, state);
    AmrField<double> twice(second, {.name = "twice", .may_be_missing = true});
    AmrField<double> zero(second, unsaved);
    twice.compute_new_cells([&](const Level& level, Field<double>& values) { axpy(values, 2, v[level].subfield(1)); });
    read_checkpoint(path, second);
    EXPECT_EQ(norm_1(twice), 6);
    EXPECT_EQ(norm_max(zero), 0);

    Hierarchy third = two_levels(0);
    const AmrField<double> w(third, state);
    const AmrField<double> needed(third, {.name = "needed"});
    EXPECT_THAT(refusal([&] { read_checkpoint(path, third); }), mentions("'needed'", "may_be_missing"));
}

}  // namespace
}  // namespace ashlar::test
