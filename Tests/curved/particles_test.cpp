#include <ashlar/ashlar.hpp>

#include "curved/meshes.hpp"

namespace ashlar::test {
namespace {

// A lattice in each cell, with even shares of its volume.
void fill_evenly(Species& species, Attribute<double> mass, int per_axis) {
    const Index lattice = species.hierarchy().coarsest_geometry().on_active_axes(per_axis);
    create_particles("fill", species, int(lattice.product()), [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
        const Index place = Box::of_extent(lattice).point(birth.number);
        p.move_to(birth.at({(place.x + 0.5) / lattice.x, (place.y + 0.5) / lattice.y, (place.z + 0.5) / lattice.z}));
        p[mass] = birth.volume / double(lattice.product());
    });
}

TEST(CurvedParticles, DepositAnEvenDensityEvenly) {
    for (const MeshShape& shape : all_shapes()) {
        std::map<Shape, std::uint64_t> digests;
        for (const int max_box : {8, 4}) {
            Hierarchy hierarchy(runtime(), shape.with(8), refined_corner(shape.with(8), max_box));
            AmrField<double> density(hierarchy, {.name = "density", .boundaries = neumann()});
            Species dust(hierarchy, {.name = "dust"});
            const auto mass = dust.add_attribute("mass");
            hierarchy.build([](const Level&) {});
            fill_evenly(dust, mass, 2);
            for (const Shape cloud : {Shape::nearest, Shape::linear, Shape::quadratic}) {
                SCOPED_TRACE(testing::Message() << shape.name << ", shape " << int(cloud));
                deposit(dust, mass, density, {.shape = cloud});
                const double volume = std::array{1.0, pi, 4 * pi / 3}[int(shape.coordinates)];
                EXPECT_NEAR(integral(density), volume, 1e-12);
                for (const Level& level : hierarchy.levels())
                    EXPECT_LT(errors_of(density[level], [](Point, int) { return 1; }).largest, 1e-10);
                EXPECT_EQ(digests.emplace(cloud, digest(density)).first->second, digest(density));
            }
        }
    }
}

struct Velocity {
    Attribute<double> x, y, z;
};

void fly(Species& species, Velocity v, double dt) {
    const Geometry geometry = species.hierarchy().coarsest_geometry();
    for_each_particle("fly", moves(species), [=] ASHLAR_KERNEL(MovingParticle p) {
        const Motion end = free_flight(geometry, {p.position(), {p[v.x], p[v.y], p[v.z]}}, dt);
        p.move_to(end.position);
        p[v.x] = end.velocity.x;
        p[v.y] = end.velocity.y;
        p[v.z] = end.velocity.z;
    });
}

double error_of_gather(const Species& species, AmrField<double>& field) {
    return reduce_max("gather", reads(species), gathers(field), [] ASHLAR_KERNEL(ConstParticle p, Gather<> found) {
        return std::abs(found(p.position()) - square(p.position().x));
    });
}

TEST(CurvedParticles, FlyStraightPastTheAxisAndGatherThere) {
    for (const MeshShape& shape :
         {shape_called("graded r-z"), shape_called("cylinder"), shape_called("r-theta"), shape_called("ball")}) {
        SCOPED_TRACE(shape.name);
        Hierarchy hierarchy(runtime(), shape.with(16), refined_corner(shape.with(16), 8));
        AmrField<double> field(hierarchy,
                               {.name = "field", .ghosts = 2, .boundaries = Boundary::extrapolated_linearly()});
        Species dust(hierarchy, {.name = "dust"});
        const Velocity v{dust.add_attribute("vx"), dust.add_attribute("vy"), dust.add_attribute("vz")};
        hierarchy.build([&](const Level& level) { set_at(field[level], [](Point at, int) { return square(at.x); }); });

        field.fill_ghosts();
        const Point start{0.4, 0.5, 0};
        const Point velocity{-0.7, 0.1, 0.02};
        ParticleTable table = dust.make_table();
        if (runtime().ranks().is_root()) {
            table.add(start);
            for (int axis = 0; axis < 3; ++axis) table.set(0, std::array{v.x, v.y, v.z}[axis], velocity[axis]);
        }
        dust.create(table);
        for (int step = 0; step < 10; ++step) {
            fly(dust, v, 0.1);
            EXPECT_LT(error_of_gather(dust, field), 4e-3);
        }

        Point end = to_space(shape.coordinates, start);
        for (int axis = 0; axis < 3; ++axis) end = end + velocity[axis] * direction(shape.coordinates, start, axis);
        table = dust.to_host();
        EXPECT_EQ(runtime().ranks().sum(table.size()), 1);
        if (table.size() == 0) continue;
        const Point found = to_space(shape.coordinates, table.position(0));
        EXPECT_NEAR(std::hypot(found.x, found.y), std::hypot(end.x, end.y), 1e-14);
        EXPECT_NEAR(found.z, end.z, 1e-14);
        if (shape.dimensions == 3) {
            EXPECT_NEAR(found.y, end.y, 1e-14);
        }
    }
}

TEST(CurvedParticles, HaveNoNeighbourLists) {
    Hierarchy hierarchy(runtime(), shape_called("r-z").with(8), {});
    Species dust(hierarchy, {.name = "dust"});
    hierarchy.build([](const Level&) {});
    EXPECT_THAT(refusal([&] { Neighbours(dust, 0.1); }), mentions("neighbours", "cylindrical"));
}

}  // namespace
}  // namespace ashlar::test
