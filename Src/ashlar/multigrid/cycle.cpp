#include "ashlar/multigrid/cycle.hpp"

#include <cstdlib>

#include "ashlar/mesh/for_each.hpp"
#include "ashlar/multigrid/margins.hpp"
#include "ashlar/multigrid/small_grids.hpp"

namespace ashlar::detail {
namespace {

float knob(const char* name, float otherwise) { return getenv(name) ? float(atof(getenv(name))) : otherwise; }

// All fields of one grid are stored alike. Views from one slot let the compiler see that they share their offsets.
template <class T>
ASHLAR_INLINE View<T> view_in(const Slot& slot, const Views<T>& field) {
    return view_of(field.array, slot, field.components, field.rights);
}

ASHLAR_INLINE AllZero view_in(const Slot& /*slot*/, AllZero zero) { return zero; }

struct VaryingStencils {
    Views<const int> network;
    ASHLAR_INLINE VaryingStencil in(const Slot& slot) const { return {{view_in(slot, network)}}; }
};

struct UniformStencils {
    float x;
    float y;
    float z;
    Views<const float> inverse_diagonal;
    ASHLAR_INLINE UniformStencil in(const Slot& slot) const { return {{x, y, z}, view_in(slot, inverse_diagonal)}; }
};

struct ScratchSpace {
    Index active;
    AccessRights rights;

    ASHLAR_INLINE View<float> over(const Box& points, std::byte* memory) const {
        return view_of(reinterpret_cast<float*>(memory), Slot::of(points, active, points.extent().x), 1, rights);
    }
};

template <class Stencils, class Before>
struct Smooth {
    Stencils stencils;
    Smoothing how;
    Views<const float> f;
    Before before;
    Views<float> after;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        const Slot slot = f.slots[box];
        smooth(tile, stencils.in(slot), how, view_in(slot, f), view_in(slot, before),
               scratch.over(tile.box.grown(how.active), memory), view_in(slot, after));
    }
};

template <class Stencils>
struct Restrict {
    Stencils stencils;
    Coarsening coarsening;
    Views<const float> f;
    Views<const float> u;
    Views<float> parents;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        const Slot slot = f.slots[box];
        restrict_residual(tile, coarsening, stencils.in(slot), view_in(slot, f), view_in(slot, u),
                          scratch.over(coarsening.children(tile.box), memory), parents[box]);
    }
};

struct Correct {
    Coarsening coarsening;
    Views<const float> parents;
    Views<const int> slopes;
    float steepness;
    Views<float> u;
    ScratchSpace scratch;

    ASHLAR_INLINE void operator()(int box, Tile tile, std::byte* memory) const {
        const Slot slot = parents.slots[box];
        add_correction(tile, coarsening, view_in(slot, parents), view_in(slot, slopes), steepness,
                       scratch.over(coarsening.children(tile.box), memory),
                       u.slots[box].box.grown(-cycle_ghosts * scratch.active), u[box]);
    }
};

struct InvertDiagonal {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const int> network, View<float> inverse) const {
        const float diagonal = Network{network}.diagonal({i, j, k});
        inverse(i, j, k) = choose(diagonal > 0, 1.0F, 0.0F) / (diagonal + choose(diagonal > 0, 0.0F, 1.0F));
    }
};

// Makes each ground lead to the guess at the absent neighbour rather than to zero.
struct AddDrive {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> f, View<const int> packed, View<const float> u) const {
        const Network network{packed};
        const Index point(i, j, k);
        const float grounds = network.sink(point) - network.mass(point);
        if (grounds == 0) return;
        const auto flow = [&](int axis) {
            const Index step = Index::unit(axis);
            const auto drop = [&](Index neighbour, float link) { return choose(link == 0, u(point) - u(neighbour), 0.0F); };
            return network.ground(axis, point) *
                   (drop(point - step, network.link(axis, point)) + drop(point + step, network.link(axis, point + step)));
        };
        // In terms of the sink itself: it is rounded apart from its terms, which times a smooth guess would swamp f.
        f(point) += grounds * u(point) - (flow(0) + flow(1) + flow(2));
    }
};

template <class T>
Views<T> all_of(Field<T>& field) {
    return field.views(field.ghosts());
}

template <class T>
View<T> only_box(const Storage& storage, const Views<T>& views) {
    return view_of(views.array, storage.slots().front(), views.components, views.rights);
}

// The more axes are coarsened, the more a sweep gains by overshooting.
float over_relaxation(Index halved) {
    const float by_axes[] = {1.0F, knob("W1", 1.0F), knob("W2", 1.15F), knob("W3", 1.25F)};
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
        Buffer<float> parents;
        Field<int> network;
        Field<float> f;
        Field<float> u;
        Field<float> spare;
        std::optional<Field<float>> scratch;  // of a small grid
    };

    Layout layout;  // keeps the grids alive
    const Grids& grids;
    std::optional<Field<int>> network{};
    std::optional<Field<float>> inverse_diagonal{};
    Point uniform_links{};
    std::vector<Below> below{};
    DeviceArray<SmallGrid> small_grids{};
    std::optional<Sweep> one_tile{};

    void build_below();
    void list_small_grids();

    template <class Use>
    void with_stencils(int n, const Use& use) {
        if (n == 0 && inverse_diagonal)
            use(UniformStencils{float(uniform_links.x), float(uniform_links.y), float(uniform_links.z),
                                all_of(*inverse_diagonal).read_only()});
        else
            use(VaryingStencils{all_of(n == 0 ? *network : below[n - 1].network).read_only()});
    }

    [[nodiscard]] ScratchSpace scratch() const {
        return {layout.geometry().active(), AccessRights::of(layout.runtime().device(), "scratch")};
    }

    template <class Before>
    void sweep(int n, int first_colour, Field<float>& f, const Before& before, Field<float>& after) {
        const Grid& grid = grids.all[n];
        const Smoothing how{over_relaxation(grid.coarsening.halved), first_colour, layout.geometry().active()};
        with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
            launch_tiles(n == 0 ? "multigrid: smooth" : "multigrid: smooth coarse", grid.tiles, sizeof(float) * (grid.tile_extent + 2 * how.active).product(),
                         Smooth<Stencils, Before>{stencils, how, all_of(f).read_only(), before, all_of(after), scratch()});
        });
    }

    void run(Form form, int n, bool from_zero, const Values& values);
};

void Cycle::State::build_below() {
    const Runtime& runtime = layout.runtime();
    for (const Grid& grid : grids.all) {
        const auto values = [&] { return Field<float>(grid.coarser, {.name = "multigrid.values", .ghosts = cycle_ghosts}); };
        Buffer<int> slopes(runtime, grid.parents, Slopes::words, "slopes");
        Field<int> coarser = coarsen(grid, below.empty() ? *network : below.back().network, slopes.views);
        const bool is_small = std::ssize(below) + 1 >= grids.first_small;
        below.push_back({std::move(slopes), Buffer<float>(runtime, grid.parents, 1, "parents"), std::move(coarser),
                         values(), values(), values(), is_small ? std::optional(values()) : std::nullopt});
        below.back().parents.array.set_to_zero();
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
        const Coarsening coarsening = is_last ? Coarsening{geometry.domain(), geometry.periodic(), 0} : grids.all[n].coarsening;
        list.push_back({coarsening,
                        {over_relaxation(coarsening.halved), 0, geometry.active()},
                        {view(here.network)},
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
    const std::size_t transfer_bytes = sizeof(float) * (grid.parent_tile_extent * (grid.coarsening.halved + 1)).product();

    if (from_zero)
        sweep(n, 0, f, AllZero{}, spare);
    else
        sweep(n, 0, f, all_of(u).read_only(), spare);
    exchange_ghosts(spare);
    sweep(n, 0, f, all_of(spare).read_only(), u);
    exchange_ghosts(u);

    with_stencils(n, [&]<class Stencils>(const Stencils& stencils) {
        launch_tiles(n == 0 ? "multigrid: restrict" : "multigrid: restrict coarse", grid.parent_tiles, transfer_bytes,
                     Restrict<Stencils>{stencils, grid.coarsening, all_of(values.f).read_only(),
                                        all_of(values.u).read_only(), next.parents.views, scratch()});
    });
    grid.down.run<float>("multigrid: gather", {next.parents.views.read_only()}, all_of(next.f));
    run(form, n + 1, true, {next.f, next.u, next.spare});
    grid.up.run<float>("multigrid: scatter", {all_of(next.u).read_only()}, next.parents.views);
    launch_tiles(n == 0 ? "multigrid: correct" : "multigrid: correct coarse", grid.parent_tiles, transfer_bytes,
                 Correct{grid.coarsening, next.parents.views.read_only(), next.slopes.views.read_only(), steepness,
                         all_of(u), scratch()});

    exchange_ghosts(u);
    sweep(n, return_colour, f, all_of(u).read_only(), spare);
    exchange_ghosts(spare);
    sweep(n, return_colour, f, all_of(spare).read_only(), u);
    u.mark_written();
}

Cycle::Cycle(Description description, bool takes_guesses) {
    Field<int>& network = description.network;
    const Layout layout = network.layout();
    const Centring centring = network.centring();
    set_absent(network, 0);
    exchange_ghosts(network);
    state_ = std::make_unique<State>(State{layout, Grids::under(layout, centring, description.strength), std::move(network)});
    State& state = *state_;
    state.build_below();
    state.list_small_grids();
    if (!description.is_uniform) return;

    state.uniform_links = description.strength;
    state.inverse_diagonal.emplace(layout, FieldSpec{.name = "multigrid.diagonal", .centring = centring, .ghosts = cycle_ghosts}, Unwritten{});
    for_each_cell("multigrid: invert diagonal", over(layout, centring, 1), reads(*state.network, Reach{1}),
                  writes(*state.inverse_diagonal), InvertDiagonal{});
    if (!takes_guesses) state.network.reset();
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
    for_each_cell("multigrid: drive from below", updates(f), reads(*state_->network, Reach{1}), reads(u, Reach{1}),
                  AddDrive{});
    set_absent(u, 0);
    exchange_ghosts(f);
    state_->run(form, 0, false, {f, u, spare});
}

}  // namespace ashlar::detail
