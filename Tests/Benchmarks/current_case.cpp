#include <atomic>

#include <ashlar/ashlar.hpp>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

// A step in cells along one axis, as the weights of the three nodes from `first` on.
struct PlainStep {
    int first;
    int count;
    double before[3];
    double after[3];

    ASHLAR_INLINE PlainStep(double from, double to) : first(int(std::floor(lesser(from, to)))) {
        count = int(std::floor(greater(from, to))) - first + 2;
        ASHLAR_UNROLL
        for (int n = 0; n < 3; ++n) {
            before[n] = greater(1 - std::abs(from - (first + n)), 0.0);
            after[n] = greater(1 - std::abs(to - (first + n)), 0.0);
        }
    }
};

// The baseline adds to one array with a margin, by the hardware's own atomics, and only where an amount is not zero.
struct PlainCurrent {
    double* current;
    int n;
    Attribute<double> vx, vy, vz, weight;

    ASHLAR_INLINE static void add(double& total, double amount) {
#if ASHLAR_DEVICE_PASS
        atomicAdd(&total, amount);
#else
        std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
    }

    ASHLAR_INLINE static void add_along(double* corner, double charge, const PlainStep& a, std::ptrdiff_t stride_a,
                                        const PlainStep& b, std::ptrdiff_t stride_b, const PlainStep& c,
                                        std::ptrdiff_t stride_c) {
        ASHLAR_UNROLL
        for (int k = 0; k < 3; ++k) {
            ASHLAR_UNROLL
            for (int j = 0; j < 3; ++j) {
                if (j >= b.count || k >= c.count) continue;
                const double across =
                    charge * (1.0 / 6) *
                    (b.before[j] * (2 * c.before[k] + c.after[k]) + b.after[j] * (c.before[k] + 2 * c.after[k]));
                double* row = corner + j * stride_b + k * stride_c;
                add(row[0], across * (a.before[0] - a.after[0]));
                if (a.count > 2) add(row[stride_a], across * (a.after[2] - a.before[2]));
            }
        }
    }

    ASHLAR_INLINE void operator()(ConstParticle p) const {
        const Point from = double(n) * p.position();
        const Point to = from + double(n) * Point{p[vx], p[vy], p[vz]};
        const PlainStep x(from.x, to.x);
        const PlainStep y(from.y, to.y);
        const PlainStep z(from.z, to.z);
        const std::ptrdiff_t row = n + 3;
        const std::ptrdiff_t plane = row * row;
        double* corner = current + (x.first + 1) + (y.first + 1) * row + (z.first + 1) * plane;
        add_along(corner, p[weight], x, 1, y, row, z, plane);
        add_along(corner + plane * row, p[weight], y, row, z, plane, x, 1);
        add_along(corner + 2 * plane * row, p[weight], z, plane, x, 1, y, row);
    }
};

}  // namespace

Result current_case(const Setup& setup) {
    const int n = setup.n;
    Hierarchy hierarchy(setup.runtime, Geometry({.cells = {n, n, n}, .periodic = {true, true, true}}),
                        {.max_box = setup.box});
    const auto on_edges = [](int axis) {
        return FieldSpec{.name = std::string("j") + "xyz"[axis], .centring = Centring::edge(axis), .ghosts = 1};
    };
    AmrField<double> jx(hierarchy, on_edges(0));
    AmrField<double> jy(hierarchy, on_edges(1));
    AmrField<double> jz(hierarchy, on_edges(2));
    AmrField<double> gain(hierarchy, {.name = "gain", .centring = Centring::node()});
    Species swarm(hierarchy, {.name = "swarm"});
    const Attribute vx = swarm.add_attribute("vx");
    const Attribute vy = swarm.add_attribute("vy");
    const Attribute vz = swarm.add_attribute("vz");
    const Attribute weight = swarm.add_attribute("weight");
    hierarchy.build({});

    // As in `particles`, with a mean density of 1. They start in the order of their cells.
    const double charge = hierarchy[0].geometry.cell_volume() / 8;
    create_particles("seed", swarm, 8, [=] ASHLAR_KERNEL(MovingParticle p, Birth birth) {
        const auto draw = [key = 6 * (p.id() - 1)](int number) { return noise(key + number); };
        p.move_to({(birth.cell.x + draw(0)) / n, (birth.cell.y + draw(1)) / n, (birth.cell.z + draw(2)) / n});
        p[vx] = (draw(3) - 0.5) / n;
        p[vy] = (draw(4) - 0.5) / n;
        p[vz] = (draw(5) - 0.5) / n;
        p[weight] = charge;
    });
    const double baseline = [&] {
        DeviceArray<double> plain(setup.runtime, std::vector<double>(3 * std::size_t(n + 3) * (n + 3) * (n + 3)));
        const PlainCurrent kernel{plain.data(), n, vx, vy, vz, weight};
        return setup.median_seconds([&] { for_each_particle("baseline", reads(swarm), kernel); });
    }();

    const auto add_current = [=] ASHLAR_KERNEL(ConstParticle p, VectorDeposit j) {
        j.add_current<1>(p.position(), p.position() + Point{p[vx], p[vy], p[vz]}, p[weight], 1);
    };
    const auto push = [=] ASHLAR_KERNEL(MovingParticle p) { p.move_by({p[vx], p[vy], p[vz]}); };
    // Only the deposits are timed. The moves sort the particles when the library sees fit, as they would in a program.
    const auto take_steps = [&](int steps) {
        double seconds = 0;
        for (int step = 0; step < steps; ++step) {
            seconds += setup.seconds_of([&] {
                for_each_particle("current", reads(swarm), deposits({jx, jy, jz}, {.largest = charge / n}),
                                  add_current);
            });
            for_each_particle("push", moves(swarm), push);
        }
        return seconds / steps;
    };

    Result result;
    deposit(swarm, weight, gain, {.factor = -1});
    take_steps(10);
    result.seconds = take_steps(30);
    deposit(swarm, weight, gain, {.adds = true});
    result.check =
        reduce_max("continuity", reads(gain[0]), fills(jx[0], Reach{1}), fills(jy[0], Reach{1}), fills(jz[0], Reach{1}),
                   [=] ASHLAR_KERNEL(int i, int j, int k, View<const double> rho, View<const double> x,
                                     View<const double> y, View<const double> z) {
                       return std::abs(rho(i, j, k) + n * (x(i, j, k) - x(i - 1, j, k) + y(i, j, k) - y(i, j - 1, k) +
                                                           z(i, j, k) - z(i, j, k - 1)));
                   });
    result.figures = {{"baseline_seconds", baseline}, {"ratio", result.seconds / baseline}};
    result.digest = digest(jx) + digest(jy) + digest(jz);
    return result;
}

}  // namespace ashlar::bench
