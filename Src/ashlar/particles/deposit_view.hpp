#pragma once

/// @file
/// The fields that a particle adds to, as a kernel sees them.

#include "ashlar/particles/deposit/esirkepov.hpp"
#include "ashlar/particles/deposit/kept_shares.hpp"
#include "ashlar/particles/kernel/deposit_source.hpp"

namespace ashlar {

/// A field that one particle adds to, as a kernel sees it.
class Deposit {
public:
    /// The particle's, before the kernel has moved it.
    ASHLAR_INLINE Index cell() const { return place_.landing->cell; }

    /// The indices along inactive axes are ignored.
    ASHLAR_INLINE void add(Index point, double amount, int component = 0) const {
        point = point * mesh_->uniform.active();
        if (field_->admits(place_, {point, point}, amount, component)) field_->add(place_, point, amount, component);
    }

    /// Shares `amount` among the points around `position`, with the weights of `deposit`.
    ASHLAR_INLINE void spread(Point position, double amount, Shapes shape = Shape::linear, int component = 0) const {
        const Geometry& uniform = mesh_->uniform;
        position = (*mesh_)(position, detail::Straightening::By::volume);
        if (!detail::is_near(uniform, position)) return field_->blame(place_, detail::DepositFault::point);
        const auto footprint = detail::Footprint::at(uniform, position, shape.widths, field_->centring);
        if (!field_->admits(place_, footprint.points, amount, component)) return;
        detail::Cloud<detail::widest_shape> cloud(footprint.offsets, shape.widths, uniform.active());
        if (mesh_->metric)
            detail::fit_to_volumes(cloud, mesh_->metric, field_->centring, footprint.points.lo,
                                   cell_of(uniform, position));
        field_->with_adder(place_, footprint.points, component, [&](auto is_short, const auto& add_to) {
            cloud.spread<decltype(is_short)::value>(
                amount, [&](Index offset, double share) { add_to(*field_, offset, share); });
        });
    }

    /// @cond LIBRARY
    ASHLAR_INLINE Deposit(const detail::Straightening& mesh, const detail::DepositedField& field,
                          detail::ParticlePlace place)
        : mesh_(&mesh), field_(&field), place_(place) {}
    /// @endcond

private:
    const detail::Straightening* mesh_;
    const detail::DepositedField* field_;
    detail::ParticlePlace place_;
};

/// The same for the three components of a vector.
class VectorDeposit {
public:
    ASHLAR_INLINE Deposit x() const { return {source_->mesh, source_->x, place_}; }
    ASHLAR_INLINE Deposit y() const { return {source_->mesh, source_->y, place_}; }
    ASHLAR_INLINE Deposit z() const { return {source_->mesh, source_->z, place_}; }

    /// Adds Esirkepov's current, for a `charge` that moves straight between two positions in the time `dt`. Its
    /// divergence is, to round-off, the loss of the density that the shape of this `Order` gives: on nodes if the
    /// components are on edges, and on cells if they are on faces. The step also counts along inactive axes, and may be
    /// up to a cell along the others. No amount is larger than the charge times a component of the velocity. On edges,
    /// order 1 needs a reach of 1, and orders 2 and 3 of 2; on faces, order 1 also needs 2, and order 3 needs 3.
    template <int Order>
    ASHLAR_INLINE void add_current(Point from, Point to, double charge, double dt) const {
        static_assert(Order >= 1 && Order <= 3, "Esirkepov's current is of order 1, 2 or 3.");
        using Step = detail::CloudStep<Order + 1>;
        const Geometry& uniform = source_->mesh.uniform;
        const Centring centring = source_->of_charge;
        if (!source_->is_staggered) return source_->x.blame(place_, detail::DepositFault::unstaggered);
        if (!detail::is_near(uniform, from) || !detail::is_near(uniform, to))
            return source_->x.blame(place_, detail::DepositFault::long_step);
        const double rate = charge / dt;
        const Point most = (1 - 1e-6) * rate * (to - from);  // rounding may lengthen a step that is just at the limit
        if (place_.arrays->is_single) to = as_stored(to, uniform.active());
        const Step along_x(uniform, 0, from.x, to.x, centring);
        const Step along_y(uniform, 1, from.y, to.y, centring);
        const Step along_z(uniform, 2, from.z, to.z, centring);
        const Index first(along_x.first, along_y.first, along_z.first);
        const Index counts(along_x.count, along_y.count, along_z.count);
        if (counts.largest() > Order + 2) return source_->x.blame(place_, detail::DepositFault::long_step);

        // The three fields have the same limits, and their points lie between these.
        const Box points = Box::of_extent(counts).shifted(first);
        if (!source_->x.reaches(place_, points, centring)) return source_->x.blame(place_, detail::DepositFault::point);
        if (!source_->x.takes(most.x)) return source_->x.blame(place_, detail::DepositFault::amount);
        if (!source_->y.takes(most.y)) return source_->y.blame(place_, detail::DepositFault::amount);
        if (!source_->z.takes(most.z)) return source_->z.blame(place_, detail::DepositFault::amount);

        source_->x.with_adder(place_, points, 0, [&](auto is_short, const auto& add) {
            const auto add_along = [&](int axis, const detail::DepositedField& field, const Step& along,
                                       const Step& next, const Step& last) {
                // The face between two cells has the index of the second, and the edge between two nodes of the first.
                const int ahead = field.centring.nodal[axis];
                detail::spread_current<decltype(is_short)::value>(
                    along, next, last, rate, [&](int gap, int m, int n, double amount) {
                        add(field, Index(gap + ahead).with((axis + 1) % 3, m).with((axis + 2) % 3, n), amount);
                    });
            };
            add_along(0, source_->x, along_x, along_y, along_z);
            add_along(1, source_->y, along_y, along_z, along_x);
            add_along(2, source_->z, along_z, along_x, along_y);
        });
    }

    /// @cond LIBRARY
    ASHLAR_INLINE VectorDeposit(const detail::VectorDepositSource& source, detail::ParticlePlace place)
        : source_(&source), place_(place) {}
    /// @endcond

private:
    // The current must lead to where a particle with single positions will be.
    ASHLAR_INLINE static Point as_stored(Point x, Index active) {
        return {float(x.x), active.y != 0 ? float(x.y) : x.y, active.z != 0 ? float(x.z) : x.z};
    }

    const detail::VectorDepositSource* source_;
    detail::ParticlePlace place_;
};

/// @cond LIBRARY
ASHLAR_INLINE Deposit detail::DepositSource::view(const ParticlePlace& place) const { return {mesh, field, place}; }
ASHLAR_INLINE VectorDeposit detail::VectorDepositSource::view(const ParticlePlace& place) const {
    return {*this, place};
}
/// @endcond

}  // namespace ashlar
