#include "ashlar/multigrid/cycle/cycle.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/multigrid/cycle/anisotropy.hpp"
#include "ashlar/multigrid/cycle/small_grids.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// The cycle's components of a field.
template <class T>
struct CycleViews {
    Views<T> views;
    int first;

    ASHLAR_INLINE View<T> in(const Slot& slot, int n) const { return views.in(slot, first + n); }
    [[nodiscard]] CycleViews<const T> read_only() const { return {views.read_only(), first}; }
};

struct ZeroEverywhere {
    ASHLAR_INLINE static AllZero in(const Slot& /*slot*/, int /*component*/) { return {}; }
};

struct VaryingStencils {
    Views<const int> stencil;
    ASHLAR_INLINE VaryingStencil in(const Slot& slot, const Box& /*points*/, int n) const {
        return {{stencil.in(slot, PackedStencil::words * n)}};
    }
};

struct UnsymmetricStencils {
    Views<const int> stencil;
    Views<const int> inflows;
    ASHLAR_INLINE UnsymmetricStencil in(const Slot& slot, const Box& /*points*/, int /*component*/) const {
        return {{stencil.in(slot)}, {inflows.in(slot)}};
    }
};

struct UniformStencils {
    float entries[3][3];  // by axis and component
    Views<const float> inverse_diagonal;
    Box rows_alike;  // within which the diagonal depends on x alone, so that one row in the cache serves a tile

    ASHLAR_INLINE UniformStencil in(const Slot& slot, const Box& points, int n) const {
        View<const float> inverse = inverse_diagonal.in(slot, n);
        if (rows_alike.contains(points)) {
            inverse.data +=
                (points.lo.y - slot.box.lo.y) * slot.stride_y + (points.lo.z - slot.box.lo.z) * slot.stride_z;
            inverse.stride_y = inverse.stride_z = 0;
        }
        const auto own = [n](const float(&of)[3]) { return n == 0 ? of[0] : n == 1 ? of[1] : of[2]; };
        return {{own(entries[0]), own(entries[1]), own(entries[2])}, inverse};
    }
};

// The steps of a cycle wait on memory, so more tiles at once are worth more than registers.
template <class Stencils>
constexpr LaunchHints memory_bound{.blocks_at_once = std::is_same_v<Stencils, UniformStencils>   ? 4
                                                     : std::is_same_v<Stencils, VaryingStencils> ? 3
                                                                                                 : 2};

struct ScratchSpace {
    Index active;
    AccessRights rights;

    static std::size_t bytes_for(Index extent) {
        return sizeof(float) * extent.with(0, row_length(extent.x)).product();
    }
    // Of whole bricks, wherever the first starts.
    ASHLAR_INLINE static int row_length(int points) { return (points + 2 * (brick_width - 1)) & -brick_width; }

    // With its rows aligned as those of the slot are.
    ASHLAR_INLINE View<float> over(Box points, const Slot& slot, std::byte* memory) const {
        const int length = row_length(points.extent().x);
        points.lo.x -= (points.lo.x - slot.box.lo.x - cycle_ghosts) & (brick_width - 1);
        return view_of(reinterpret_cast<float*>(memory), Slot::of(points, active, length), 1, rights);
    }
};

template <class Stencils, class Before, bool IsScalar>
struct Smooth {
    [[maybe_unused]] static constexpr LaunchHints hints = memory_bound<Stencils>;

    Stencils stencils;
    Smoothing how;
    Views<const float> f;
    Before before;
    Views<float> after;
    int first_component;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory, int layer) const {
        ASHLAR_PER_THREAD(box);
        const Slot slot = f.slots[box];
        const int n = IsScalar ? 0 : first_component + layer;
        const Box first_stage = tile.box.grown(how.active);
        smooth(BrickTile{tile}, stencils.in(slot, first_stage, IsScalar ? 0 : layer), how, f.in(slot, n),
               before.in(slot, n), scratch.over(first_stage, slot, memory), after.in(slot, n));
    }
};

template <class Stencils>
struct Restrict {
    [[maybe_unused]] static constexpr LaunchHints hints = memory_bound<Stencils>;

    Stencils stencils;
    Coarsening coarsening;
    CycleViews<const float> f;
    CycleViews<const float> u;
    Views<float> parents;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory, int n) const {
        ASHLAR_PER_THREAD(box);
        const Slot slot = f.views.slots[box];
        const Box children = coarsening.children(tile.box);
        restrict_residual(BrickTile{tile}, coarsening, stencils.in(slot, children, n), f.in(slot, n), u.in(slot, n),
                          scratch.over(children, slot, memory), parents.at(box, n));
    }
};

struct Correct {
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = 4};

    Coarsening coarsening;
    Views<const float> parents;
    Views<const int> slopes;
    float steepness;
    CycleViews<float> u;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory, int n) const {
        const Slot slot = u.views.slots[box];
        add_correction(BrickTile{tile}, coarsening, parents.at(box, n), slopes.at(box, ProlongationSlopes::words * n),
                       steepness, scratch.over(coarsening.children(tile.box), slot, memory),
                       slot.box.grown(-cycle_ghosts * scratch.active), u.in(slot, n));
    }
};

struct InvertDiagonal {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const int> stencils;
    Views<float> inverses;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [stencil = PackedStencil{stencils.at(box, PackedStencil::words * n)}, inverse = inverses[box], n](
                   int i, int j, int k) {
            const float diagonal = stencil.diagonal(Index(i, j, k));
            inverse(i, j, k, n) = choose(diagonal > 0, 1.0F, 0.0F) / (diagonal + choose(diagonal > 0, 0.0F, 1.0F));
        };
    }
};

// Moves the guess at absent neighbours into the right-hand side, since the cycle takes them to be zero.
template <bool HasBody>
struct AddDrive {
    Views<const int> stencils;
    CycleViews<const float> guesses;
    CycleViews<float> sources;
    Views<const float> unknowns;  // as in LevelStencil

    ASHLAR_INLINE auto bind(int box, int n) const {
        const Slot slot = stencils.slots[box];
        return
            [stencil = PackedStencil{stencils.in(slot, PackedStencil::words * n)}, u = guesses.in(slot, n),
             f = sources.in(slot, n), is_unknown = HasBody ? unknowns[box] : View<const float>{}](int i, int j, int k) {
                const Index point(i, j, k);
                // From the stored row sum. The sum of its rounded terms differs, and that times a smooth guess would
                // swamp f.
                const float boundary_terms = stencil.row_sum(point) - stencil.mass(point);
                if (gpu_build && boundary_terms == 0) return;
                const auto flow = [&](int axis) {
                    const Index step = Index::unit(axis);
                    const auto drop = [&](Index neighbour, Index off_diagonal) {
                        const bool is_absent =
                            HasBody ? is_unknown(neighbour) == 0 : stencil.off_diagonal(axis, off_diagonal) == 0;
                        return choose(is_absent, u(point) - u(neighbour), 0.0F);
                    };
                    return stencil.boundary_term(axis, point) *
                           (drop(point - step, point) + drop(point + step, point + step));
                };
                f(point) = choose(boundary_terms == 0, f(point),
                                  f(point) + (boundary_terms * u(point) - (flow(0) + flow(1) + flow(2))));
            };
    }
};

// The same for what flows in from them.
struct AddInflows {
    Views<const int> inflows;
    Views<const float> guesses;
    Views<float> sources;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [flows = PackedInflows{inflows[box]}, u = guesses[box], f = sources[box]](int i, int j, int k) {
            const Index point(i, j, k);
            ASHLAR_UNROLL
            for (int n = 0; n < 6; ++n) {
                const float from_absent = flows.from(n / 2, n % 2, point) - flows.stored(n / 2, n % 2, point);
                f(point) += from_absent * u(point + (2 * (n % 2) - 1) * Index::unit(n / 2));
            }
        };
    }
};

// The outermost valid points of each box, to the depth at which one can be next to an absent point or a fixed node.
const PackedWorkList& outer_points(const FieldBase& field) {
    const Index nodal = field.centring().nodal;
    struct Key : CacheKey<PackedWorkList, Index> {};
    return field.layout().cached<Key>({nodal}, [&] {
        std::vector<WorkBox> work;
        for (int box = 0; box < field.layout().local_count(); ++box) {
            std::vector<Box> shell{field.valid_points(box)};
            subtract(shell, shell.front().grown(-field.geometry().active() - nodal));
            for (const Box& piece : shell) work.push_back({piece, box});
        }
        return PackedWorkList(field.runtime(), work);
    });
}

template <class T>
Views<T> all_of(Field<T>& field) {
    return field.views(field.ghosts());
}

template <class T>
View<T> only_box(const Storage& storage, const Views<T>& views, int first) {
    return view_of(views.array, storage.slots().front(), views.components, views.rights()).from_component(first);
}

float steepness_of(const Sweeps& sweeps) { return sweeps.is_symmetric ? 0 : 1; }

// The values on one grid, of which the cycle has `count` components from `first` on.
struct Values {
    Field<float>& f;
    Field<float>& u;
    Field<float>& spare;
    int first;
    int count;

    [[nodiscard]] CycleViews<float> of(Field<float>& field) const { return {all_of(field), first}; }

    template <class Use>
    void with_own(Field<float>& field, const Use& use) const {
        if (count == field.components()) return use(field);
        Field<float> own = field.subfield(first, count);
        use(own);
    }
    void exchange(Field<float>& field) const { with_own(field, exchange_ghosts<float>); }
};

}  // namespace

Field<float> make_cycle_field(const Layout& layout, Centring centring, int components) {
    const FieldSpec spec{
        .name = "multigrid.values", .components = components, .centring = centring, .ghosts = cycle_ghosts};
    // Several small fields are set to zero in one launch.
    constexpr std::int64_t few_cells = 1 << 16;
    if (layout.cell_count() <= few_cells) return {layout, spec};
    Field<float> field(layout, spec, Unwritten{});
    set_absent(field, 0);
    return field;
}

struct Cycle::State {
    // The way from a grid to the next, and what is stored there.
    struct Below {
        Buffer<int> slopes;
        std::optional<Buffer<float>> parents;  // unless the grid works in place
        Field<int> stencil;
        Field<float> f;
        Field<float> u;
        Field<float> spare;
        std::optional<Field<float>> scratch;  // of a small grid
    };

    Layout layout;  // keeps the grids alive
    const Grids& grids;
    Part components;
    CycleShape shape;
    std::optional<Field<int>> stencil{};
    std::optional<Field<float>> inverse_diagonal{};
    UniformStencils uniform{};
    std::vector<Below> below{};
    DeviceArray<SmallGrid> small_grids{};
    std::optional<WorkList> one_tile{};
    const Field<int>* borrowed_stencil = nullptr;  // of a branch: that of the grid which it leaves
    std::vector<std::vector<State>> branches{};
    int branch_sweeps = 1;  // each way
    std::optional<Field<float>> unknowns{};
    std::vector<Field<int>> inflows{};  // on each grid, or on none

    [[nodiscard]] const Field<int>& stencil_on(int n) const {
        return n > 0 ? below[n - 1].stencil : stencil ? *stencil : *borrowed_stencil;
    }
    void build();

    void build_below();
    void list_small_grids();

    template <class Use>
    void with_stencils(int n, const Use& use) {
        if (n == 0 && inverse_diagonal)
            use(uniform);
        else if (!inflows.empty())
            use(UnsymmetricStencils{stencil_on(n).views(stencil_on(n).ghosts()), all_of(inflows[n]).read_only()});
        else
            use(VaryingStencils{stencil_on(n).views(stencil_on(n).ghosts())});
    }

    [[nodiscard]] ScratchSpace scratch() const {
        return {layout.geometry().active(), AccessRights::of(layout.runtime().device(), "scratch")};
    }

    template <class Before>
    void sweep(int n, const Smoothing& how, const Values& values, const Before& before, Field<float>& after) {
        const SweepTiles& tiles = grids.tiles[n];
        with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
            const auto launch_as = [&]<bool IsScalar>(std::bool_constant<IsScalar> /*is_scalar*/) {
                launch_tiles(n == 0 ? "multigrid: smooth" : "multigrid: smooth coarse grids", tiles.list,
                             ScratchSpace::bytes_for(tiles.extent + 2 * how.active),
                             Smooth<Stencils, Before, IsScalar>{stencils, how, all_of(values.f).read_only(), before,
                                                                all_of(after), values.first, scratch()},
                             components.count);
            };
            // The dearest sweep gains a twentieth on a GPU if its addresses have no term for the component.
            if constexpr (gpu_build && std::is_same_v<Stencils, VaryingStencils> && !std::is_empty_v<Before>) {
                if (after.components() == 1) return launch_as(std::true_type{});
            }
            launch_as(std::false_type{});
        });
    }

    void run(const Sweeps& sweeps, int n, bool from_zero, const Values& values);
    void correct(const Sweeps& sweeps, int n, const Values& values, Field<float>& u);
    void correct_from_below(const Sweeps& sweeps, int n, const Values& values, Field<float>& u);
};

void Cycle::State::build() {
    build_below();
    list_small_grids();
    branches.resize(shape.branched_grids());
    for (int n = 0; n < std::ssize(branches); ++n) {
        const Field<int>& from = stencil_on(n);
        for (const CycleShape& side : shape.branches[n]) {
            State& branch = branches[n].emplace_back(
                State{from.layout(), Grids::under(from.layout(), from.centring(), side.halvings, side.branched_grids()),
                      components, side});
            branch.borrowed_stencil = &from;
            branch.branch_sweeps = branch_sweeps;
            branch.build();
        }
    }
}

void Cycle::State::build_below() {
    const Runtime& runtime = layout.runtime();
    for (const Grid& grid : grids.all) {
        const auto values = [&] {
            return Field<float>(grid.coarser,
                                {.name = "multigrid.values", .components = components.count, .ghosts = cycle_ghosts});
        };
        Buffer<int> slopes(runtime, grid.parents, ProlongationSlopes::words * components.count, "slopes");
        Field<int> coarser = coarsen(grid, stencil_on(int(below.size())), slopes.views);
        if (!inflows.empty()) inflows.push_back(coarsen_inflows(grid, inflows.back()));
        const bool is_small = std::ssize(below) + 1 >= grids.first_small();
        below.push_back({std::move(slopes), std::nullopt, std::move(coarser), values(), values(), values(),
                         is_small ? std::optional(values()) : std::nullopt});
        if (grid.up)
            below.back().parents.emplace(runtime, grid.parents, components.count, "parents").array.set_to_zero();
    }
}

void Cycle::State::list_small_grids() {
    if (grids.first_small() > std::ssize(grids.all)) return;
    std::vector<SmallGrid> list;
    std::vector<WorkBox> work;
    const bool is_here = grids.all.back().coarser.local_count() > 0;
    for (int component = 0; is_here && component < components.count; ++component) {
        for (int n = grids.first_small(); n <= std::ssize(grids.all); ++n) {
            Below& here = below[n - 1];
            const auto view = [&](auto& field) {
                return only_box(field.storage(), all_of(field), component * field.components() / components.count);
            };
            const Geometry& geometry = here.f.geometry();
            const bool is_last = n == std::ssize(grids.all);
            list.push_back({is_last ? Coarsening{geometry.domain(), geometry.periodic(), 0} : grids.all[n].coarsening,
                            {shape.over_relaxations[n], 0, geometry.active()},
                            {view(here.stencil)},
                            view(here.f),
                            view(here.u),
                            view(here.spare),
                            view(*here.scratch),
                            is_last ? View<int>{}
                                    : only_box(grids.all[n].parents, below[n].slopes.views,
                                               ProlongationSlopes::words * component)});
        }
        work.assign(1, {Box::of_extent(1), 0});
    }
    small_grids = DeviceArray<SmallGrid>(layout.runtime(), list);
    one_tile.emplace(layout.runtime(), work, 1);
}

// On entry `f` has its ghosts, and so has the guess unless it starts from zero.
void Cycle::State::run(const Sweeps& sweeps, int n, bool from_zero, const Values& values) {
    const int return_colour = sweeps.is_symmetric ? 1 : 0;
    if (n == grids.first_small())
        return cycle_small_grids(*one_tile, small_grids, components.count, steepness_of(sweeps), return_colour);

    // The sweeps go back and forth between two fields, and end in `u`.
    Field<float>* before = &sweeps.start_of(values.u, values.spare);
    Field<float>* after = before == &values.u ? &values.spare : &values.u;
    const int count = sweeps.down + sweeps.up;
    for (int number = 0; number < count; ++number, std::swap(before, after)) {
        if (number == sweeps.down) correct(sweeps, n, values, *before);
        // Nothing follows the very last sweep to gain from its overshoot.
        const bool is_last = n == 0 && number + 1 == count && !sweeps.is_symmetric;
        const Smoothing how{is_last ? 1 : shape.over_relaxations[n], number < sweeps.down ? 0 : return_colour,
                            layout.geometry().active()};
        if (number > 0) values.exchange(*before);
        if (number == 0 && from_zero)
            sweep(n, how, values, ZeroEverywhere{}, *after);
        else
            sweep(n, how, values, all_of(*before).read_only(), *after);
    }
    values.u.mark_written();
}

void Cycle::State::correct(const Sweeps& sweeps, int n, const Values& values, Field<float>& u) {
    const std::span<State> sides = n < std::ssize(branches) ? std::span(branches[n]) : std::span<State>();
    const Sweeps own{branch_sweeps, branch_sweeps, sweeps.is_symmetric};
    for (State& branch : sides) branch.correct_from_below(own, 0, values, u);
    if (n < std::ssize(grids.all)) correct_from_below(sweeps, n, values, u);
    for (auto branch = sides.rbegin(); branch != sides.rend(); ++branch) branch->correct_from_below(own, 0, values, u);
}

void Cycle::State::correct_from_below(const Sweeps& sweeps, int n, const Values& values, Field<float>& u) {
    const Grid& grid = grids.all[n];
    Below& next = below[n];
    const std::size_t transfer_bytes = ScratchSpace::bytes_for(grid.parent_tile_extent * (grid.coarsening.halved + 1));
    const auto parents_of = [&](Field<float>& coarse) { return grid.up ? next.parents->views : all_of(coarse); };

    values.exchange(u);
    with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
        launch_tiles(n == 0 ? "multigrid: restrict" : "multigrid: restrict coarse grids", grid.parent_tiles,
                     transfer_bytes,
                     Restrict<Stencils>{stencils, grid.coarsening, values.of(values.f).read_only(),
                                        values.of(u).read_only(), parents_of(next.f), scratch()},
                     components.count);
    });
    if (grid.down)
        grid.down->run<float>("multigrid: gather", {next.parents->views.read_only()}, all_of(next.f));
    else
        exchange_ghosts(next.f);

    const Values coarse{next.f, next.u, next.spare, 0, components.count};
    run(sweeps, n + 1, true, coarse);
    if (shape.visits_twice(n + 1)) {
        exchange_ghosts(next.u);
        run(sweeps, n + 1, false, coarse);
    }

    if (grid.up)
        grid.up->run<float>("multigrid: scatter", {all_of(next.u).read_only()}, next.parents->views);
    else
        exchange_ghosts(next.u);
    launch_tiles(n == 0 ? "multigrid: correct" : "multigrid: correct coarse grids", grid.parent_tiles, transfer_bytes,
                 Correct{grid.coarsening, parents_of(next.u).read_only(), next.slopes.views.read_only(),
                         steepness_of(sweeps), values.of(u), scratch()},
                 components.count);
}

Cycle::Cycle(LevelStencil level_stencil, Part components, CycleShape shape, std::span<const StencilSizes> sizes,
             bool takes_guesses) {
    Field<int>& stencil = level_stencil.stencil;
    const Layout layout = stencil.layout();
    const Centring centring = stencil.centring();
    const Index active = layout.geometry().active();
    set_absent(stencil, 0);
    exchange_ghosts(stencil);
    // The slivers at an axis are few, but all count. Where a coefficient jumps, a few points always look anisotropic,
    // and the operator's own interpolation deals with those.
    const Index extent = bounds_of(layout, centring).domain.extent();
    const bool may_branch = layout.geometry().dimensions() > 1 && !level_stencil.inflows;
    if (may_branch && !layout.geometry().is_uniform())
        shape.add_branches(extent, find_weaknesses(stencil, 0), 0);
    else if (may_branch && level_stencil.is_by_axis)
        shape.add_branches(extent, find_weaknesses(stencil, 1.0 / 64), 8);
    // The kernel for small grids knows neither branches nor inflows.
    const int large = level_stencil.inflows ? int(shape.halvings.size()) + 1 : shape.branched_grids();
    state_ = std::make_unique<State>(
        State{layout, Grids::under(layout, centring, shape.halvings, large), components, shape, std::move(stencil)});
    State& state = *state_;
    state.unknowns = std::move(level_stencil.unknowns);
    if (auto& inflows = level_stencil.inflows) {
        set_absent(*inflows, 0);
        exchange_ghosts(*inflows);
        state.inflows.push_back(std::move(*inflows));
    }
    // The nodes round an axis are coupled so tightly that one sweep does not settle them where a level ends.
    if (takes_guesses && centring != Centring::cell()) state.branch_sweeps = 2;
    state.build();
    if (!level_stencil.is_uniform) return;

    Field<float>& inverse = state.inverse_diagonal.emplace(
        layout,
        FieldSpec{
            .name = "multigrid.diagonal", .components = components.count, .centring = centring, .ghosts = cycle_ghosts},
        Unwritten{});
    launch("multigrid: invert diagonal",
           KernelRequest("multigrid: invert diagonal", over(layout, centring, 1)).points(), components.count,
           InvertDiagonal{all_of(*state.stencil).read_only(), all_of(inverse)});
    state.uniform.inverse_diagonal = all_of(inverse).read_only();
    for (int axis = 0; axis < 3; ++axis)
        for (int n = 0; n < components.count; ++n) state.uniform.entries[axis][n] = float(sizes[n].strength[axis]);
    const Box hull = bounds_of(layout, centring).domain;
    if (!level_stencil.row_sums_vary && hull.size() == layout.cell_count())
        state.uniform.rows_alike = hull.grown(Index(cycle_ghosts, -1, -1) * active);
    if (!takes_guesses) state.stencil.reset();
}

Cycle::Cycle(Cycle&&) noexcept = default;
Cycle& Cycle::operator=(Cycle&&) noexcept = default;
Cycle::~Cycle() = default;

void Cycle::solve(const Sweeps& sweeps, Field<float>& f, Field<float>& u, Field<float>& spare) {
    const Values values{f, u, spare, state_->components.first, state_->components.count};
    values.exchange(f);
    state_->run(sweeps, 0, true, values);
}

void Cycle::improve(const Sweeps& sweeps, Field<float>& f, Field<float>& u, Field<float>& spare) {
    const Values values{f, u, spare, state_->components.first, state_->components.count};
    Field<float>& guess = sweeps.start_of(u, spare);
    values.exchange(guess);
    const auto drive = [&]<bool HasBody>(std::bool_constant<HasBody>, const Views<const float>& unknowns) {
        launch("multigrid: drive from below", outer_points(f), values.count,
               AddDrive<HasBody>{all_of(*state_->stencil).read_only(), values.of(guess).read_only(), values.of(f),
                                 unknowns});
    };
    if (const auto& unknowns = state_->unknowns)
        drive(std::true_type{}, unknowns->views(unknowns->ghosts()));
    else
        drive(std::false_type{}, {});
    if (!state_->inflows.empty())
        launch("multigrid: drive from below", outer_points(f), 1,
               AddInflows{all_of(state_->inflows.front()).read_only(), all_of(guess).read_only(), all_of(f)});
    values.with_own(guess, [](Field<float>& own) { set_absent(own, 0); });
    values.exchange(f);
    state_->run(sweeps, 0, false, values);
}

}  // namespace ashlar::detail::inline multigrid
