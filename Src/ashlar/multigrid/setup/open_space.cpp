#include "ashlar/multigrid/setup/open_space.hpp"

#include <algorithm>

#include "ashlar/device/fft/library.hpp"
#include "ashlar/fft/poisson/inverse_laplacian.hpp"
#include "ashlar/geometry/ratio.hpp"
#include "ashlar/mesh/exchange/ghost_fill.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/largest_magnitude.hpp"
#include "ashlar/multigrid/cell/cell_vectors.hpp"
#include "ashlar/multigrid/setup/constant_equation.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

constexpr const char* an_open_side = "an open boundary";

// The source, and its moment along each axis in widths of the coarsest cells, about the middle of the one it lies in.
struct TakeMoments {
    int component;
    Index ratio;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> moments, View<const double> source) const {
        const Index within = Index(i, j, k) - floor_divide({i, j, k}, ratio) * ratio;
        const double value = source(i, j, k, component);
        moments(i, j, k, 0) = value;
        ASHLAR_UNROLL
        for (int axis = 0; axis < 3; ++axis)
            moments(i, j, k, 1 + axis) = value * ((within[axis] + 0.5) / ratio[axis] - 0.5);
    }
};

// Shifts some of each cell's source across its faces, so that from afar it seems to lie where it does on the finest
// level. Otherwise a dense spot would seem to be up to half a coarse cell off.
struct SpreadMoments {
    Box walls;  // the last cells before them, or out of reach
    Views<const double> moments;
    Views<double> spread;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, from = moments[box], to = spread[box]](int i, int j, int k) {
            const Index cell(i, j, k);
            const auto through = [&](int axis, Index above) {
                const Index below = above - Index::unit(axis);
                if (above[axis] <= walls.lo[axis] || above[axis] > walls.hi[axis]) return 0.0;
                return (below[axis] == walls.lo[axis] ? 1 : 0.5) * from(below, 1 + axis) +
                       (above[axis] == walls.hi[axis] ? 1 : 0.5) * from(above, 1 + axis);
            };
            const auto gain = [&](int axis) { return through(axis, cell) - through(axis, cell + Index::unit(axis)); };
            to(cell) = from(cell, 0) + (gain(0) + gain(1) + gain(2));
        };
    }
};

// Linear across the side, and quadratic along it.
struct InterpolateToSide {
    Views<const double> patches;
    Views<double> table;
    Side side;
    Index ratio;
    Box known;     // the coarse cells; along a periodic axis, more
    int boundary;  // the coarse node on the side

    // The three coarse cells that a fine one takes its value from; fewer if there are no more.
    ASHLAR_INLINE Box stencil_of(Index cell) const {
        const Index middle = floor_divide(cell, ratio).with(side.axis, boundary);
        const Index span = lesser(Index(2).with(side.axis, 1), known.extent() - 1);
        const Index first = greater(known.lo, lesser(middle - 1, known.hi - span));
        return {first, first + span};
    }

    ASHLAR_INLINE auto bind(int slot, int /*layer*/) const {
        return [this, coarse = patches[slot], entry = table[slot]](int i, int j, int k) {
            const Index cell(i, j, k);
            const Box from = stencil_of(cell);
            const auto weight = [&](int axis, int index) {
                const double at = (axis == side.axis ? boundary : (cell[axis] + 0.5) / ratio[axis]) - 0.5;
                double product = 1;
                for (int other = from.lo[axis]; other <= from.hi[axis]; ++other)
                    if (other != index) product *= (at - other) / (index - other);
                return product;
            };
            double value = 0;
            for (int n = 0; n < int(from.size()); ++n) {
                const Index point = from.point(n);
                value += weight(0, point.x) * weight(1, point.y) * weight(2, point.z) * coarse(point);
            }
            entry(cell, 2) = value;
        };
    }
};

// A level's boxes with one more layer of cells beyond each open side, and the solver for those.
struct WiderDomain {
    Layout layout;
    InverseLaplacian inverse;

    static Layout widened(const Layout& level, const Ends& ends) {
        const Geometry& geometry = level.geometry();
        DomainSpec spec = geometry.spec();
        std::vector<Box> boxes = level.boxes();
        for (const Side side : walls_of(geometry)) {
            if (ends[side.number()] != End::open) continue;
            const int axis = side.axis;
            ++spec.cells[axis];
            if (!side.is_high) --spec.first_index[axis];
            spec.lo[axis] = 0;
            spec.hi[axis] = spec.cells[axis] * geometry.spacing()[axis];
            for (Box& box : boxes)
                box = box.with(axis, box.lo[axis] - int{!side.is_high && box.lo[axis] == geometry.domain().lo[axis]},
                               box.hi[axis] + int{side.is_high && box.hi[axis] == geometry.domain().hi[axis]});
        }
        return {level.runtime(), Geometry(spec), std::move(boxes), level.owners()};
    }

    WiderDomain(const Layout& level, const Ends& ends)
        : layout(widened(level, ends)), inverse(level.runtime(), layout.geometry(), ends, false) {}

    static WiderDomain& of(const Layout& level, const Ends& ends) {
        struct Key : CacheKey<std::unique_ptr<WiderDomain>, Ends> {};
        return *level.cached<Key>({ends}, [&] { return std::make_unique<WiderDomain>(level, ends); });
    }
};

void gather_sources(const Stack& stack, const LevelValues& rhs, int component, Field<double>& wider) {
    const char* label = "multigrid: gather sources";
    const KernelRequest coarsest(label, over(stack.layout(0)));
    if (stack.size() == 1)
        return copy_points(label, coarsest.points(), rhs.field(0)->views(0), wider.views(0), {.first_from = component});

    const Geometry& geometry = stack.geometry(0);
    DoubleVector moments;
    for (int level = 0; level < stack.size(); ++level) {
        moments.emplace_back(stack.layout(level),
                             FieldSpec{.name = "multigrid.moments", .components = 4, .ghosts = int{level == 0}},
                             Unwritten{});
        for_each_cell(
            label, writes(moments.back()), reads(*rhs.field(level)),
            TakeMoments{component, floor_divide(stack.geometry(level).domain().extent(), geometry.domain().extent())});
    }
    average_all_down(moments);
    exchange_ghosts(moments.front());
    launch(label, coarsest.points(), 1,
           SpreadMoments{geometry.domain().grown(2 * geometry.periodic()),
                         moments.front().views(geometry.active()).read_only(), wider.views(0)});
}

Field<double> solve_in_wider_domain(ConstantEquation equation, const Stack& stack, const LevelValues& rhs,
                                    int component) {
    const Ends ends = ends_of(stack.geometry(0), stack.walls(), component, stack.name(), an_open_side, true);
    for (const Side side : walls_of(stack.geometry(0)))
        if (stack.walls().at(side, component).condition.value != 0 && !stack.is_homogeneous())
            fail(
                "field '{}' has an open side, so its walls go on for ever, and their value or gradient must be zero; "
                "that of the {} side is not",
                stack.name(), name_of(side));
    WiderDomain& wider = WiderDomain::of(stack.layout(0), ends);
    Field<double> values(wider.layout, {.name = stack.name()});
    gather_sources(stack, rhs, component, values);
    Reduction largest(stack.runtime().device());
    DeviceArray<double> modes = wider.inverse.pencils().forward(values, 0, largest);
    if (!std::isfinite(largest_magnitude(stack.runtime(), largest.folded<Largest>())))
        for (int level = 0; level < stack.size(); ++level)
            require_finite(*rhs.field(level), "the right-hand side", stack.place_of(level));
    wider.inverse.apply(equation.a, equation.b, modes);
    wider.inverse.pencils().backward(std::move(modes), values, 0);
    return values;
}

}  // namespace

OpenSpace::OpenSpace(const Equation& equation, const Stack& stack, const LevelValues& rhs)
    : geometry_(stack.geometry(0)) {
    require_fft(an_open_side);
    geometry_.require_uniform(an_open_side);
    stack.layout(0).require_no_body(an_open_side);
    const ConstantEquation constant = ConstantEquation::of(equation, an_open_side);
    for (int component = 0; component < stack.components(); ++component) {
        const auto is_open = [&](Side side) { return stack.walls().at(side, component).kind == Boundary::Kind::open; };
        if (std::optional<Field<double>> below = stack.below({component, 1})) {
            geometry_ = below->geometry();
            solutions_.push_back(std::move(*below));
        } else if (std::ranges::any_of(walls_of(geometry_), is_open)) {
            solutions_.push_back(solve_in_wider_domain(constant, stack, rhs, component));
        } else {
            solutions_.emplace_back(stack.layout(0), FieldSpec{.name = stack.name()}, Unwritten{});
        }
    }
}

void OpenSpace::tabulate(const Layout& level, Side side, int component, const Storage& walls,
                         const Views<double>& table) const {
    const Field<double>& solution = solutions_[component];
    const Runtime& runtime = level.runtime();
    const Box domain = geometry_.domain();
    InterpolateToSide kernel{{},
                             table,
                             side,
                             floor_divide(level.geometry().domain().extent(), domain.extent()),
                             solution.geometry().domain().grown(2 * geometry_.periodic()),
                             side.is_high ? domain.hi[side.axis] + 1 : domain.lo[side.axis]};
    std::vector<Box> patches(walls.slots().size());
    std::vector<WorkBox> wanted;
    std::vector<WorkBox> points;
    for (int slot = side.number(); slot < std::ssize(patches); slot += 6) {
        const Box& along = walls.slots()[slot].box;
        if (along.empty()) continue;
        patches[slot] = hull(kernel.stencil_of(along.lo), kernel.stencil_of(along.hi));
        wanted.push_back({patches[slot], slot});
        points.push_back({along, slot});
    }
    Sources sources = Sources::of(solution.layout(), Centring::cell(), wanted);
    if (runtime.ranks().max(int{!sources.uncovered.empty()}) > 0)
        fail("the level below '{}' does not reach far enough round it to give the values on its open side",
             solution.name());
    const Storage storage(runtime, patches, geometry_.active());
    const Buffer<double> gathered(runtime, storage, 1, "open side");
    CopyPlan(solution.layout(), std::move(sources.transfers))
        .run<double>("multigrid: open side", {solution.views(0)}, gathered.views);
    kernel.patches = gathered.views.read_only();
    launch("multigrid: open side", WorkList(runtime, points), 1, kernel);
}

}  // namespace ashlar::detail::inline multigrid
