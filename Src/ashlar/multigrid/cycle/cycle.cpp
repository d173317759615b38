#include "ashlar/multigrid/cycle/cycle.hpp"

#include "ashlar/amr/operators/coarse_fine.hpp"
#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/multigrid/cycle/small_grids.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

struct ZeroEverywhere {
    ASHLAR_INLINE static AllZero in(const Slot& /*slot*/) { return {}; }
};

struct VaryingStencils {
    Views<const int> stencil;
    ASHLAR_INLINE VaryingStencil in(const Slot& slot, const Box& /*points*/) const { return {{stencil.in(slot)}}; }
};

struct UniformStencils {
    float x;
    float y;
    float z;
    Views<const float> inverse_diagonal;
    Box rows_alike;  // within which the diagonal depends on x alone, so that one row in the cache serves a tile

    ASHLAR_INLINE UniformStencil in(const Slot& slot, const Box& points) const {
        Slot row = slot;
        if (rows_alike.contains(points)) {
            row.start += (points.lo.y - slot.box.lo.y) * slot.stride_y + (points.lo.z - slot.box.lo.z) * slot.stride_z;
            row.stride_y = row.stride_z = 0;
        }
        return {{x, y, z}, inverse_diagonal.in(row)};
    }
};

// The steps of a cycle wait on memory, so more tiles at once are worth more than registers.
template <class Stencils>
constexpr LaunchHints memory_bound{.blocks_at_once = std::is_same_v<Stencils, UniformStencils> ? 4 : 3};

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

template <class Stencils, class Before>
struct Smooth {
    [[maybe_unused]] static constexpr LaunchHints hints = memory_bound<Stencils>;

    Stencils stencils;
    Smoothing how;
    Views<const float> f;
    Before before;
    Views<float> after;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        ASHLAR_PER_THREAD(box);
        const Slot slot = f.slots[box];
        const Box first_stage = tile.box.grown(how.active);
        smooth(BrickTile{tile}, stencils.in(slot, first_stage), how, f.in(slot), before.in(slot),
               scratch.over(first_stage, slot, memory), after.in(slot));
    }
};

template <class Stencils>
struct Restrict {
    [[maybe_unused]] static constexpr LaunchHints hints = memory_bound<Stencils>;

    Stencils stencils;
    Coarsening coarsening;
    Views<const float> f;
    Views<const float> u;
    Views<float> parents;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        ASHLAR_PER_THREAD(box);
        const Slot slot = f.slots[box];
        const Box children = coarsening.children(tile.box);
        restrict_residual(BrickTile{tile}, coarsening, stencils.in(slot, children), f.in(slot), u.in(slot),
                          scratch.over(children, slot, memory), parents[box]);
    }
};

struct Correct {
    [[maybe_unused]] static constexpr LaunchHints hints{.blocks_at_once = 4};

    Coarsening coarsening;
    Views<const float> parents;
    Views<const int> slopes;
    float steepness;
    Views<float> u;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        add_correction(BrickTile{tile}, coarsening, parents[box], slopes[box], steepness,
                       scratch.over(coarsening.children(tile.box), u.slots[box], memory),
                       u.slots[box].box.grown(-cycle_ghosts * scratch.active), u[box]);
    }
};

struct InvertDiagonal {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const int> stencil, View<float> inverse) const {
        const float diagonal = PackedStencil{stencil}.diagonal(Index(i, j, k));
        inverse(i, j, k) = choose(diagonal > 0, 1.0F, 0.0F) / (diagonal + choose(diagonal > 0, 0.0F, 1.0F));
    }
};

// Moves the guess at absent neighbours into the right-hand side, since the cycle takes them to be zero.
struct AddDrive {
    Views<const int> stencils;
    Views<const float> guesses;
    Views<float> sources;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [stencil = PackedStencil{stencils[box]}, u = guesses[box], f = sources[box]](int i, int j, int k) {
            const Index point(i, j, k);
            const auto flow = [&](int axis) {
                const Index step = Index::unit(axis);
                const auto drop = [&](Index neighbour, Index off_diagonal) {
                    return choose(stencil.off_diagonal(axis, off_diagonal) == 0, u(point) - u(neighbour), 0.0F);
                };
                return stencil.boundary_term(axis, point) *
                       (drop(point - step, point) + drop(point + step, point + step));
            };
            // From the stored row sum. The sum of its rounded terms differs, and that times a smooth guess would swamp
            // f.
            const float boundary_terms = stencil.row_sum(point) - stencil.mass(point);
            f(point) = choose(boundary_terms == 0, f(point),
                              f(point) + (boundary_terms * u(point) - (flow(0) + flow(1) + flow(2))));
        };
    }
};

// The outermost valid points of each box, to the depth at which one can be next to an absent point or a fixed node.
const WorkList& outer_points(const FieldBase& field) {
    const Index nodal = field.centring().nodal;
    struct Key : CacheKey<WorkList, Index> {};
    return field.layout().cached<Key>({nodal}, [&] {
        std::vector<WorkBox> work;
        for (int box = 0; box < field.layout().local_count(); ++box) {
            std::vector<Box> shell{field.valid_points(box)};
            subtract(shell, shell.front().grown(-field.geometry().active() - nodal));
            for (const Box& piece : shell) work.push_back({piece, box});
        }
        return WorkList(field.runtime(), work);
    });
}

template <class T>
Views<T> all_of(Field<T>& field) {
    return field.views(field.ghosts());
}

template <class T>
View<T> only_box(const Storage& storage, const Views<T>& views) {
    return view_of(views.array, storage.slots().front(), views.components, views.rights());
}

// The more axes are coarsened, the more a sweep gains by overshooting.
float over_relaxation(Index halved) {
    const float by_axes[] = {1.0F, 1.0F, 1.15F, 1.28F};
    return by_axes[halved.x + halved.y + halved.z];
}

// The values on one grid.
struct Values {
    Field<float>& f;
    Field<float>& u;
    Field<float>& spare;
};

}  // namespace

Field<float> make_cycle_field(const Layout& layout, Centring centring) {
    Field<float> field(layout, {.name = "multigrid.values", .centring = centring, .ghosts = cycle_ghosts}, Unwritten{});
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
    std::optional<Field<int>> stencil{};
    std::optional<Field<float>> inverse_diagonal{};
    Point uniform_entries{};
    Box rows_alike{};
    std::vector<Below> below{};
    DeviceArray<SmallGrid> small_grids{};
    std::optional<WorkList> one_tile{};

    void build_below();
    void list_small_grids();

    template <class Use>
    void with_stencils(int n, const Use& use) {
        if (n == 0 && inverse_diagonal)
            use(UniformStencils{float(uniform_entries.x), float(uniform_entries.y), float(uniform_entries.z),
                                all_of(*inverse_diagonal).read_only(), rows_alike});
        else
            use(VaryingStencils{all_of(n == 0 ? *stencil : below[n - 1].stencil).read_only()});
    }

    [[nodiscard]] ScratchSpace scratch() const {
        return {layout.geometry().active(), AccessRights::of(layout.runtime().device(), "scratch")};
    }

    template <class Before>
    void sweep(int n, const Smoothing& how, Field<float>& f, const Before& before, Field<float>& after) {
        const Grid& grid = grids.all[n];
        with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
            launch_tiles(
                n == 0 ? "multigrid: smooth" : "multigrid: smooth coarse grids", grid.tiles,
                ScratchSpace::bytes_for(grid.tile_extent + 2 * how.active),
                Smooth<Stencils, Before>{stencils, how, all_of(f).read_only(), before, all_of(after), scratch()});
        });
    }

    void run(Form form, int n, bool from_zero, const Values& values);
};

void Cycle::State::build_below() {
    const Runtime& runtime = layout.runtime();
    for (const Grid& grid : grids.all) {
        const auto values = [&] {
            return Field<float>(grid.coarser, {.name = "multigrid.values", .ghosts = cycle_ghosts});
        };
        Buffer<int> slopes(runtime, grid.parents, ProlongationSlopes::words, "slopes");
        Field<int> coarser = coarsen(grid, below.empty() ? *stencil : below.back().stencil, slopes.views);
        const bool is_small = std::ssize(below) + 1 >= grids.first_small;
        below.push_back({std::move(slopes), std::nullopt, std::move(coarser), values(), values(), values(),
                         is_small ? std::optional(values()) : std::nullopt});
        if (grid.up) below.back().parents.emplace(runtime, grid.parents, 1, "parents").array.set_to_zero();
    }
}

void Cycle::State::list_small_grids() {
    std::vector<SmallGrid> list;
    std::vector<WorkBox> work;
    const bool is_here = grids.all.back().coarser.local_count() > 0;
    for (int n = grids.first_small; is_here && n <= std::ssize(grids.all); ++n) {
        Below& here = below[n - 1];
        const auto view = [](auto& field) { return only_box(field.storage(), all_of(field)); };
        const Geometry& geometry = here.f.geometry();
        const bool is_last = n == std::ssize(grids.all);
        const Coarsening coarsening =
            is_last ? Coarsening{geometry.domain(), geometry.periodic(), 0} : grids.all[n].coarsening;
        list.push_back({coarsening,
                        {over_relaxation(coarsening.halved), 0, geometry.active()},
                        {view(here.stencil)},
                        view(here.f),
                        view(here.u),
                        view(here.spare),
                        view(*here.scratch),
                        is_last ? View<int>{} : only_box(grids.all[n].parents, below[n].slopes.views)});
        work.assign(1, {Box::of_extent(1), 0});
    }
    small_grids = DeviceArray<SmallGrid>(layout.runtime(), list);
    one_tile.emplace(layout.runtime(), work, 1);
}

// On entry `f` has its ghosts, and so has `u` unless it starts from zero.
void Cycle::State::run(Form form, int n, bool from_zero, const Values& values) {
    const float steepness = form == Form::fast ? 1 : 0;
    const int return_colour = form == Form::fast ? 0 : 1;
    if (n == grids.first_small) {
        cycle_small_grids(*one_tile, small_grids, steepness, return_colour);
        return;
    }
    const Grid& grid = grids.all[n];
    Below& next = below[n];
    const auto [f, u, spare] = values;
    const std::size_t transfer_bytes = ScratchSpace::bytes_for(grid.parent_tile_extent * (grid.coarsening.halved + 1));

    const Smoothing down{over_relaxation(grid.coarsening.halved), 0, layout.geometry().active()};
    const Smoothing up{down.factor, return_colour, down.active};
    // Nothing follows the very last sweep to gain from its overshoot.
    const Smoothing last{n == 0 && form == Form::fast ? 1 : up.factor, return_colour, up.active};

    if (from_zero)
        sweep(n, down, f, ZeroEverywhere{}, spare);
    else
        sweep(n, down, f, all_of(u).read_only(), spare);
    exchange_ghosts(spare);
    sweep(n, down, f, all_of(spare).read_only(), u);
    exchange_ghosts(u);

    const auto parents_of = [&](Field<float>& coarse) { return grid.up ? next.parents->views : all_of(coarse); };
    with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
        launch_tiles(n == 0 ? "multigrid: restrict" : "multigrid: restrict coarse grids", grid.parent_tiles,
                     transfer_bytes,
                     Restrict<Stencils>{stencils, grid.coarsening, all_of(values.f).read_only(),
                                        all_of(values.u).read_only(), parents_of(next.f), scratch()});
    });
    if (grid.up)
        grid.down.run<float>("multigrid: gather", {next.parents->views.read_only()}, all_of(next.f));
    else
        exchange_ghosts(next.f);
    run(form, n + 1, true, {next.f, next.u, next.spare});
    if (grid.up)
        grid.up->run<float>("multigrid: scatter", {all_of(next.u).read_only()}, next.parents->views);
    else
        exchange_ghosts(next.u);
    launch_tiles(n == 0 ? "multigrid: correct" : "multigrid: correct coarse grids", grid.parent_tiles, transfer_bytes,
                 Correct{grid.coarsening, parents_of(next.u).read_only(), next.slopes.views.read_only(), steepness,
                         all_of(u), scratch()});

    exchange_ghosts(u);
    sweep(n, up, f, all_of(u).read_only(), spare);
    exchange_ghosts(spare);
    sweep(n, last, f, all_of(spare).read_only(), u);
    u.mark_written();
}

Cycle::Cycle(LevelStencil level_stencil, bool takes_guesses) {
    Field<int>& stencil = level_stencil.stencil;
    const Layout layout = stencil.layout();
    const Centring centring = stencil.centring();
    set_absent(stencil, 0);
    exchange_ghosts(stencil);
    state_ = std::make_unique<State>(
        State{layout, Grids::under(layout, centring, level_stencil.strength), std::move(stencil)});
    State& state = *state_;
    state.build_below();
    state.list_small_grids();
    if (!level_stencil.is_uniform) return;

    state.uniform_entries = level_stencil.strength;
    const Box hull = state.grids.all.front().coarsening.domain;
    if (!level_stencil.row_sums_vary && hull.size() == layout.cell_count())
        state.rows_alike = hull.grown(Index(cycle_ghosts, -1, -1) * layout.geometry().active());
    state.inverse_diagonal.emplace(
        layout, FieldSpec{.name = "multigrid.diagonal", .centring = centring, .ghosts = cycle_ghosts}, Unwritten{});
    for_each_cell("multigrid: invert diagonal", over(layout, centring, 1), reads(*state.stencil, Reach{1}),
                  writes(*state.inverse_diagonal), InvertDiagonal{});
    if (!takes_guesses) state.stencil.reset();
}

Cycle::Cycle(Cycle&&) noexcept = default;
Cycle& Cycle::operator=(Cycle&&) noexcept = default;
Cycle::~Cycle() = default;

void Cycle::solve(Form form, Field<float>& f, Field<float>& u, Field<float>& spare) {
    exchange_ghosts(f);
    state_->run(form, 0, true, {f, u, spare});
}

void Cycle::improve(Form form, Field<float>& f, Field<float>& u, Field<float>& spare) {
    exchange_ghosts(u);
    launch("multigrid: drive from below", outer_points(f), 1,
           AddDrive{all_of(*state_->stencil).read_only(), all_of(u).read_only(), f.views(0)});
    set_absent(u, 0);
    exchange_ghosts(f);
    state_->run(form, 0, false, {f, u, spare});
}

}  // namespace ashlar::detail::inline multigrid
