#pragma once

// A small program whose features are switched on one by one, with the answers that it must give whichever are on.

#include <algorithm>
#include <set>

#include "ashlar/ashlar.hpp"
#include "support/hierarchies.hpp"

namespace ashlar::test::pairs {

enum class Feature : std::uint8_t { bodies, curved, ratios, particles, face_vectors, window, subcycling, restarts };
using Features = std::set<Feature>;

inline constexpr int cells = 16;
inline constexpr int steps = 6;
inline constexpr double window_cells_per_step = 0.75;
inline constexpr Point body_centre{0.53, 0.47, 0};
inline constexpr double body_radius = 0.17;
inline constexpr int particle_rows = 7;
inline constexpr Point particle_travel{0.07, 0.15, 0};

// Upwind fluxes in a flow of unit speed along y, or along the axis of symmetry. The speeds come from a stream function,
// so they have no divergence on any mesh, and those of fine faces add up to that of the coarse one.
struct Flow {
    Metric metric;

    ASHLAR_INLINE double stream(Index node) const {
        if (metric.coordinates() == Coordinates::cartesian) return metric.coordinate(0, node.x, Centring::node());
        return pi * square(metric.scale_factor(2, node, Centring::node()));
    }
    ASHLAR_INLINE double operator()(int i, int j, int k, int axis, View<const double> u) const {
        const Index face(i, j, k);
        const double area = metric.area(axis, face);
        if (area == 0) return 0;
        const double speed = (axis == 0 ? -1 : 1) * (stream(face + Index::unit(1 - axis)) - stream(face)) / area;
        return speed * u(speed > 0 ? face - Index::unit(axis) : face);
    }
};

// A wall that lets nothing through conserves a total, and one that lets the whole flow through keeps a uniform state.
struct WallFlow {
    double permeability;

    ASHLAR_INLINE double operator()(BodyWall wall, View<const double> u) const {
        return permeability * wall.normal.y * u(wall.cell);
    }
};

// The magnitudes of the net flux out of a cell, and of the flux through one of its faces.
struct NetAndSingleFlux {
    Metric metric;

    ASHLAR_INLINE std::array<double, 2> operator()(int i, int j, int k, View<const double> x,
                                                   View<const double> y) const {
        const double low = x(i, j, k) * metric.area(0, {i, j, k});
        return {std::abs(x(i + 1, j, k) * metric.area(0, {i + 1, j, k}) - low +
                         y(i, j + 1, k) * metric.area(1, {i, j + 1, k}) - y(i, j, k) * metric.area(1, {i, j, k})),
                std::abs(low)};
    }
};

/// The ratio between a level and level 0.
inline int refinement(const Level& level) { return level.geometry.domain().extent().x / cells; }

/// The centre of a cell as shares of the domain's indices, which mean the same on every kind of mesh.
inline Point share_of(const Level& level, Index cell) {
    const double across = cells * refinement(level);
    return {(cell.x + 0.5) / across, (cell.y + 0.5) / across, 0};
}

/// Leaves the values outside `within` as they are, so that it cannot hide an error in them.
inline void set_within(Field<double>& field, const Box& within, const ValueRule& value) {
    for (int box = 0; box < field.layout().local_count(); ++box) {
        HostBox<double> host = field.to_host(box);
        for_each_stored(field, box, [&](const Stored& at) {
            if (within.contains(at.point)) host(at.point, 0) = value(at);
        });
        field.from_host(host);
    }
    field.mark_written();
}

/// Over the valid points of all ranks.
inline double largest_error(const Field<double>& field, const ValueRule& expected) {
    double largest = 0;
    for (int box = 0; box < field.layout().local_count(); ++box) {
        const HostBox<double> host = field.to_host(box);
        for_each_stored(field, box, [&](const Stored& at) {
            if (!at.is_ghost) largest = std::max(largest, std::abs(host(at.point, 0) - expected(at)));
        });
    }
    return runtime().ranks().max(largest);
}

/// Carries a dye and a uniform field on three levels, whose refined patch crosses the domain.
class Program {
public:
    Program(Features features, const std::string& settings)
        : features_(std::move(features)),
          inputs_("mesh.cells = 16 16\namr.max_level = 2\namr.tile = 4\namr.buffer = 2\n" + settings +
                  (has(Feature::ratios) ? "\namr.ratio.1 = 4" : "") +
                  (has(Feature::subcycling) ? "" : "\namr.subcycle = 0") +
                  // The coarse-fine interfaces then cross the wall, which is the harder case.
                  (has(Feature::bodies) ? "\ntag.body = 0" : "")),
          sim_(runtime(), inputs_,
               {.time = {.stop = 1e9, .max_steps = steps, .cfl = 1}, .output = {.dir = "", .quiet = true}}),
          dt_(has(Feature::subcycling) ? 1.0 / 64 : 1.0 / 512),
          dye_(sim_.declare_field({.name = "dye", .ghosts = 1, .boundaries = neumann()})),
          uniform_(sim_.declare_field({.name = "uniform", .ghosts = 1, .boundaries = neumann()})),
          outflow_(dye_.track_outflow()),
          first_total_(sim_.declare_value("first_total", 0.0)) {
        if (has(Feature::bodies)) sim_.allow_bodies(Body::sphere(body_centre, body_radius));
        if (has(Feature::face_vectors))
            b_ = &sim_.declare_face_vector({.name = "b", .ghosts = 1, .boundaries = neumann()});
        if (has(Feature::particles)) {
            dust_ = &sim_.declare_species({.name = "dust", .walls = ParticleWalls().on_body(WallAction::absorb)});
            vx_ = dust_->add_attribute("vx", Along{0});
            vy_ = dust_->add_attribute("vy", Along{1});
        }
        if (has(Feature::window)) allow_window();

        sim_.initialise = [this](const Level& level) { initialise(level); };
        sim_.after_initialise = [this] {
            first_total_ = integral(dye_);
            if (dust_ != nullptr) create_dust();
        };
        sim_.after_restart = [this] { first_step_ = sim_.hierarchy()[0].steps; };
        sim_.tag = tagger([this](const Level& level, Index cell) {
            const Point off = share_of(level, cell) - patch_centre(level.time);
            return std::hypot(off.x, off.y) < 0.08;
        });
        sim_.stable_step = [this](const Level& level) { return step_of(level); };
        sim_.advance = [this](const Level& level) { advance(level); };
    }

    /// Returns the digest.
    std::uint64_t run() {
        sim_.run();
        return sim_.summary().digest;
    }

    /// The step of the checkpoint that the run began from, or 0.
    [[nodiscard]] std::int64_t first_step() const { return first_step_; }

    /// After the last step.
    void check() const {
        check_levels();
        // The dye never reaches the cells that the window leaves behind, so its total holds with a window too.
        EXPECT_NEAR((integral(dye_) + outflow_[0]) / first_total_, 1, 1e-13);
        for (const Level& level : sim_.hierarchy().levels())
            EXPECT_LT(largest_error(uniform_[level], one), 1e-13) << "on level " << level.number;
        if (pattern_ != nullptr) check_pattern();
        if (b_ != nullptr) check_divergence();
        if (dust_ != nullptr) check_dust();
    }

    /// It is public because nvcc refuses a kernel lambda in a private member.
    void move_dust(const Level& level) const {
        const Geometry geometry = level.geometry;
        const double dt = level.dt();
        const Attribute<double> vx = vx_;
        const Attribute<double> vy = vy_;
        for_each_particle("fly", moves(*dust_, level), [=] ASHLAR_KERNEL(MovingParticle p) {
            const Motion after = free_flight(geometry, {p.position(), {p[vx], p[vy], 0}}, dt);
            p[vx] = after.velocity.x;
            p[vy] = after.velocity.y;
            p.move_to(after.position);
        });
    }

private:
    static double one(const Stored& /*at*/) { return 1; }

    // A number for each cell of level 0 in space, once the window has moved by `shift` of them.
    static ValueRule pattern_of(const Level& level, int shift) {
        return [ratio = refinement(level), shift](const Stored& at) {
            const Index coarsest = floor_divide(at.point, Index(ratio, ratio, 1));
            return 1.0 + coarsest.x + cells * (coarsest.y + shift);
        };
    }

    [[nodiscard]] bool has(Feature feature) const { return features_.contains(feature); }
    [[nodiscard]] double duration() const { return steps * dt_; }
    [[nodiscard]] double step_of(const Level& level) const {
        return has(Feature::subcycling) ? dt_ / refinement(level) : dt_;
    }
    [[nodiscard]] Point patch_centre(double time) const {
        return Point{0.15, 0.35, 0} + time / duration() * Point{0.3, 0.3, 0};
    }
    [[nodiscard]] int final_shift() const { return has(Feature::window) ? int(steps * window_cells_per_step) : 0; }
    [[nodiscard]] bool is_spherical() const {
        return sim_.hierarchy().coarsest_geometry().coordinates() == Coordinates::spherical;
    }

    void allow_window() {
        sim_.allow_window({0, window_cells_per_step / cells / dt_, 0});
        pattern_ = &sim_.declare_field({.name = "pattern", .interpolation = Interpolation::constant, .evolves = false});
        // The finer levels are left to interpolate what enters.
        sim_.enter_cells = [this](const Level& level, const Box& entered) {
            if (level > 0) return;
            set_within(uniform_[level], entered, one);
            set_within((*pattern_)[level], entered, pattern_of(level, sim_.hierarchy().cells_shifted().y));
        };
    }

    void initialise(const Level& level) {
        set_values(dye_[level], [&](const Stored& at) {
            const Point place = share_of(level, at.point);
            return std::max(0.0, place.y - 0.375) * (1 + place.x);
        });
        set_values(uniform_[level], one);
        if (pattern_ != nullptr) set_values((*pattern_)[level], pattern_of(level, 0));
    }

    void advance(const Level& level) {
        const Flow flow{level.layout.metric()};
        apply_cut_fluxes("dye", dye_, level, reads(dye_.old(level), Reach{1}), flow, WallFlow{0});
        apply_cut_fluxes("uniform", uniform_, level, reads(uniform_.old(level), Reach{1}), flow, WallFlow{1});
        if (dust_ != nullptr) move_dust(level);
        if (b_ == nullptr) return;

        // The levels disagree about E, so the divergence stays zero only if the coarse faces are corrected.
        EdgeVector edges = FaceVector::make_edges(level);
        fill(edges[0], 0.0);
        fill(edges[1], 0.0);
        set_values(edges[2], [&](const Stored& at) {
            const Point place = share_of(level, at.point);
            return std::sin(5 * place.x + level.time / duration()) * std::cos(4 * place.y + level.number);
        });
        b_->apply_curl(level, edges);
    }

    [[nodiscard]] Point dust_start(std::int64_t number) const {
        const std::int64_t row = number / particle_rows;
        return {sim_.hierarchy().coarsest_geometry().lo().x + 0.05 + 0.12 * double(number % particle_rows),
                0.04 + 0.12 * double(row), 0};
    }

    // The end of a straight line in space.
    [[nodiscard]] Point dust_end(std::int64_t number) const {
        const Point start = dust_start(number);
        if (!is_spherical()) return start + particle_travel;
        const double outwards = start.x + particle_travel.x;
        return {std::hypot(outwards, particle_travel.y), start.y + std::atan2(particle_travel.y, outwards), 0};
    }

    [[nodiscard]] bool dust_survives(std::int64_t number) const {
        if (dust_end(number).y < double(final_shift()) / cells) return false;
        const Point way = particle_travel;
        const Point to_body = body_centre - dust_start(number);
        const double along = (to_body.x * way.x + to_body.y * way.y) / (square(way.x) + square(way.y));
        const Point nearest = to_body - std::clamp(along, 0.0, 1.0) * way;
        return !has(Feature::bodies) || std::hypot(nearest.x, nearest.y) > body_radius;
    }

    void create_dust() {
        ParticleTable table = dust_->make_table();
        for (int n = 0; n < particle_rows * particle_rows && runtime().ranks().is_root(); ++n) {
            const std::int64_t row = table.add(dust_start(n));
            table.set(row, vx_, particle_travel.x / duration());
            table.set(row, vy_, particle_travel.y / duration());
        }
        dust_->create(table);
    }

    // The other checks would prove little if the levels had not followed the patch, at the given ratios and steps.
    void check_levels() const {
        const Hierarchy& hierarchy = sim_.hierarchy();
        EXPECT_EQ(hierarchy.level_count(), 3);
        const Level& finest = hierarchy.levels().back();
        EXPECT_EQ(refinement(finest), has(Feature::ratios) ? 8 : 4);
        EXPECT_EQ(finest.time, duration());
        EXPECT_EQ(finest.dt(), step_of(finest));
        const auto covers_patch = [&](double time) {
            const Point at = double(cells * refinement(finest)) * patch_centre(time);
            return std::ranges::any_of(finest.layout.boxes(),
                                       [&](const Box& box) { return box.contains(Index(int(at.x), int(at.y), 0)); });
        };
        EXPECT_FALSE(covers_patch(0));
        // The last regrid was up to two steps before the end, and the patch moves by less than its radius in one.
        EXPECT_TRUE(covers_patch(duration() - dt_));
    }

    void check_pattern() const {
        for (const Level& level : sim_.hierarchy().levels()) {
            EXPECT_EQ(level.geometry.lo().y, double(final_shift()) / cells);
            EXPECT_LT(largest_error((*pattern_)[level], pattern_of(level, final_shift())), 1e-11)
                << "on level " << level.number;
        }
    }

    void check_divergence() const {
        for (const Level& level : sim_.hierarchy().levels()) {
            const auto [net, single] = reduce_max("fluxes of b", over(level.layout), reads((*b_)[0][level]),
                                                  reads((*b_)[1][level]), NetAndSingleFlux{level.layout.metric()});
            // The strict inequality also fails if the vector is still zero.
            EXPECT_LT(net, 1e-12 * single) << "on level " << level.number;
        }
    }

    void check_dust() const {
        std::int64_t survivors = 0;
        for (int n = 0; n < particle_rows * particle_rows; ++n) survivors += int(dust_survives(n));
        EXPECT_EQ(dust_->tally().present, survivors);
        const ParticleTable table = dust_->to_host();
        EXPECT_EQ(runtime().ranks().sum(table.size()), survivors);
        for (std::int64_t row = 0; row < table.size(); ++row) {
            const std::int64_t number = table.id(row) - 1;
            EXPECT_TRUE(dust_survives(number)) << "particle " << number;
            for (int axis = 0; axis < 2; ++axis)
                EXPECT_NEAR(table.position(row)[axis], dust_end(number)[axis], 1e-13) << "particle " << number;
        }
    }

    Features features_;
    Inputs inputs_;
    Simulation sim_;
    double dt_;  // of level 0
    AmrField<double>& dye_;
    AmrField<double>& uniform_;
    const std::vector<double>& outflow_;
    double& first_total_;
    AmrField<double>* pattern_ = nullptr;
    FaceVector* b_ = nullptr;
    Species* dust_ = nullptr;
    Attribute<double> vx_{};
    Attribute<double> vy_{};
    std::int64_t first_step_ = 0;
};

}  // namespace ashlar::test::pairs
