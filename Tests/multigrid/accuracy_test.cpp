#include "multigrid/manufactured.hpp"

namespace ashlar::test {
namespace {

// From the errors on `setting` and on a mesh twice as fine with the same regions.
double order_of(Setting setting, int most_iterations) {
    double errors[2];
    for (double& error : errors) {
        Manufactured problem(setting);
        const SolveReport report = problem.solve({.tolerance = 1e-8});
        EXPECT_LE(report.iterations, most_iterations);
        error = problem.error();
        if (getenv("SHOW")) printf("%d ", report.iterations);
        for (int& cells : setting.cells) cells *= 2;
        setting.amr.tile *= 2;
    }
    if (getenv("SHOW")) printf("%s walls %d dims %d error %.2e order %.2f\n", name_of(setting.op), int(setting.walls), int(setting.cells.size()), errors[1], std::log2(errors[0] / errors[1]));
    return std::log2(errors[0] / errors[1]);
}

void expect_second_order(Walls walls, const std::vector<int>& cells, const AmrSettings& amr = {}) {
    for (const Operator op : all_operators) {
        SCOPED_TRACE(testing::Message() << name_of(op) << ", walls " << int(walls) << ", " << cells.size() << "D");
        const double order = order_of({op, walls, cells, amr}, op == Operator::viscous ? 30 : 15);
        EXPECT_GT(order, 1.8);
    }
}

TEST(Accuracy, IsSecondOrderForEachKindOfWall) {
    for (const Walls walls : {Walls::dirichlet, Walls::neumann, Walls::robin, Walls::mixed, Walls::periodic}) {
        expect_second_order(walls, {37});
        expect_second_order(walls, {24, 29});
    }
}

TEST(Accuracy, IsSecondOrderIn3D) {
    expect_second_order(Walls::mixed, {13, 12, 11});
    expect_second_order(Walls::periodic, {11, 12, 13});
}

TEST(Accuracy, IsSecondOrderAroundAnLShapedLevel) {
    const AmrSettings amr{.max_level = 1, .tile = 2, .fixed = {{1, {{{0.25, 0.25, 0.25}, {0.75, 0.5, 0.75}}, {{0.25, 0.5, 0.25}, {0.5, 0.75, 0.5}}}}}};
    expect_second_order(Walls::dirichlet, {24, 24}, amr);
    expect_second_order(Walls::neumann, {24, 24}, amr);
    expect_second_order(Walls::mixed, {12, 12, 12}, amr);
}

TEST(Accuracy, IsSecondOrderAroundPatchesOfOddSizeOnWallsAndPeriodicSides) {
    const AmrSettings amr{.max_level = 2,
                          .tile = 2,
                          .fixed = {{1, {{{0, 0}, {0.36, 0.44}}, {{0.64, 0.2}, {1, 0.48}}, {{0.4, 0.72}, {0.52, 0.92}}}},
                                    {2, {{{0, 0.1}, {0.14, 0.32}}}}}};
    for (const Walls walls : {Walls::robin, Walls::mixed, Walls::periodic}) {
        expect_second_order(walls, {25}, amr);
        expect_second_order(walls, {25, 25}, amr);
    }
}

TEST(Accuracy, IsSecondOrderAtOtherRatios) {
    for (const Index ratio : {Index(4), Index(1, 2, 1), Index(4, 2, 1)})
        expect_second_order(Walls::mixed, {24, 24}, {.max_level = 1, .ratio = ratio, .tile = 4, .fixed = {{1, {{{0.33, 0}, {0.66, 0.5}}}}}});
}

}  // namespace
}  // namespace ashlar::test
