#include "ashlar/multigrid/cell/jumps.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/measures.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Between opposite faces of a cell. A coefficient that the mesh resolves changes by less.
constexpr double least_jump = 4;

struct MarkJumps {
    Source beta[3];
    Views<float> marks;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [x = beta[0][box], y = beta[1][box], z = beta[2][box], mark = marks[box]](int i, int j, int k) {
            const auto jumps = [](double low, double high) {
                return int{greater(low, high) > least_jump * lesser(low, high)};
            };
            mark(i, j, k) = float(jumps(x(i, j, k), x(i + 1, j, k)) + jumps(y(i, j, k), y(i, j + 1, k)) +
                                  jumps(z(i, j, k), z(i, j, k + 1)));
        };
    }
};

struct Spread {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> near, View<const float> marks) const {
        near(i, j, k) = marks(i, j, k) + marks(i - 1, j, k) + marks(i + 1, j, k) + marks(i, j - 1, k) +
                        marks(i, j + 1, k) + marks(i, j, k - 1) + marks(i, j, k + 1);
    }
};

template <class T>
struct Flatten {
    Views<const float> marks;
    Views<const T> parents;
    Views<T> values;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [mark = marks[box], parent = parents[box], u = values[box], component](int i, int j, int k) {
            u(i, j, k, component) = choose(mark(i, j, k) > 0, parent(i, j, k, component), u(i, j, k, component));
        };
    }
};

}  // namespace

Jumps::Jumps(const CellProblem& problem, int level, int component) {
    if (problem.material_beta().front().number()) return;
    const Layout& coarse = problem.stack.layout(level - 1);
    const Layout& fine = problem.stack.layout(level);
    const auto make_marks = [](const Layout& layout) {
        return Field<float>(layout, {.name = "multigrid.jumps", .ghosts = layout.has_body() ? 2 : 1});
    };
    const auto beta = [&](int axis) { return problem.material_beta()[axis].on(level - 1, component); };

    Field<float> jumps = make_marks(coarse);
    launch("multigrid: find jumps", KernelRequest("multigrid: find jumps", writes(jumps)).points(), 1,
           MarkJumps{{beta(0), beta(1), beta(2)}, jumps.views(0)});
    if (maximum(jumps) == 0) return;
    exchange_ghosts(jumps);
    Field<float> near = make_marks(coarse);
    for_each_cell("multigrid: find jumps", writes(near), reads(jumps, Reach{1}), Spread{});

    take_from_below(Targets::whole, near, marks_.emplace(make_marks(fine)), Interpolation::constant);
}

template <class T>
void Jumps::interpolate(Targets targets, const Field<T>& coarse, Field<T>& fine) const {
    take_from_below(targets, coarse, fine);
    if (!marks_) return;
    Field<T> parents(fine.layout(), fine.spec(), Unwritten{});
    take_from_below(targets, coarse, parents, Interpolation::constant);
    const Index ghosts = marks_->ghosts();
    launch("multigrid: flatten jumps", points_from_below(targets, fine), fine.components(),
           Flatten<T>{marks_->views(ghosts), parents.views(ghosts).read_only(), fine.views(ghosts)});
}

template void Jumps::interpolate(Targets, const Field<double>&, Field<double>&) const;
template void Jumps::interpolate(Targets, const Field<float>&, Field<float>&) const;

}  // namespace ashlar::detail::inline multigrid
