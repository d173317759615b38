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
        for (int& cells : setting.cells) cells *= 2;
        setting.amr.tile *= 2;
    }
    return std::log2(errors[0] / errors[1]);
}

void expect_second_order(Walls walls, const std::vector<int>& cells, const AmrSettings& amr = {}) {
    for (const Operator op : all_operators) {
        SCOPED_TRACE(testing::Message() << name_of(op) << ", walls " << int(walls) << ", " << cells.size() << "D");
        const double order = order_of({op, walls, cells, amr}, op == Operator::viscous ? 30 : 15);
        // Finite elements have a logarithm in their largest error, which shows where two walls give gradients.
        EXPECT_GT(order, op == Operator::nodal ? 1.8 : 1.85);
    }
}

TEST(Accuracy, IsSecondOrderForEachKindOfWall) {
    for (const Walls walls : {Walls::dirichlet, Walls::neumann, Walls::robin, Walls::mixed, Walls::periodic}) {
        expect_second_order(walls, {149});
        expect_second_order(walls, {48, 59});
    }
}

TEST(Accuracy, IsSecondOrderIn3D) {
    expect_second_order(Walls::mixed, {13, 12, 11});
    expect_second_order(Walls::periodic, {11, 12, 13});
}

TEST(Accuracy, IsSecondOrderAroundAnLShapedLevel) {
    const AmrSettings amr = l_shaped_level();
    expect_second_order(Walls::dirichlet, {48, 48}, amr);
    expect_second_order(Walls::neumann, {48, 48}, amr);
    expect_second_order(Walls::mixed, {12, 12, 12}, amr);
}

TEST(Accuracy, IsSecondOrderAroundPatchesOfOddSizeOnWallsAndPeriodicSides) {
    const AmrSettings amr = odd_patches();
    for (const Walls walls : {Walls::robin, Walls::mixed, Walls::periodic}) {
        expect_second_order(walls, {175}, amr);
        expect_second_order(walls, {50, 50}, amr);
    }
}

TEST(Accuracy, IsSecondOrderAtOtherRatios) {
    for (const Index ratio : {Index(4), Index(1, 2, 1), Index(4, 2, 1)})
        expect_second_order(Walls::mixed, {48, 48},
                            {.max_level = 1, .ratio = ratio, .tile = 4, .fixed = {{1, {{{0.33, 0}, {0.66, 0.5}}}}}});
}

}  // namespace
}  // namespace ashlar::test
