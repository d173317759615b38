// Ghosts beyond walls that a program's routine or kernel sets, from their own field and from others.

#include <list>

#include "ashlar/mesh/boundary_function.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"
#include "host_views.hpp"
#include "offload/launcher.hpp"

namespace ashlar::c {
namespace {

// The ghosts, and all points from there to their mirror images.
Box with_mirror_images(const Box& ghosts, const detail::WallJob& job) {
    const int axis = job.side.axis;
    const Box inside = job.spec.centring.points(job.geometry.domain());
    const int gap = 1 - job.spec.centring.nodal[axis];
    if (job.side.is_high) return ghosts.with(axis, 2 * inside.hi[axis] + gap - ghosts.hi[axis], ghosts.hi[axis]);
    return ghosts.with(axis, ghosts.lo[axis], 2 * inside.lo[axis] - gap - ghosts.lo[axis]);
}

struct OtherField {
    HostViews values;
    Centring staggering;
};

OtherField copy_beside(const FieldBase& filled, const FieldBase& other) {
    return detail::visit_field(other, [&](const auto& typed) {
        return OtherField{HostViews(other.runtime(), typed.views(other.ghosts()), other.layout().local_count()),
                          {greater(other.centring().nodal - filled.centring().nodal, Index(0))}};
    });
}

class OwnGhostFunction final : public detail::BoundaryFunction {
public:
    explicit OwnGhostFunction(const ashlar_boundary& given) : given_(given) {}

    [[nodiscard]] bool reads_other_fields() const override { return given_.field_count > 0; }

    void apply(const detail::WallJob& job, const detail::Views<double>& values) const override { fill(job, values); }
    void apply(const detail::WallJob& job, const detail::Views<float>& values) const override { fill(job, values); }
    void apply(const detail::WallJob& job, const detail::Views<int>& values) const override { fill(job, values); }

private:
    // They are looked up at each use, so that one which has been destroyed is refused. Collective.
    [[nodiscard]] std::vector<const FieldBase*> others_beside(const FieldBase* filled) const {
        std::vector<const FieldBase*> others;
        for (const ashlar_handle field : std::span(given_.fields, given_.field_count))
            visit_values({field, "the fields of a boundary"}, Use::read, [&](const auto* found) {
                const auto& other = detail::values_beside(*filled, *found);
                const detail::KernelRequest checked("boundary function", over(filled->layout(), filled->centring()),
                                                    reads(other, Reach{filled->ghosts()}));
                others.push_back(&other);
            });
        return others;
    }

    template <class T>
    void fill(const detail::WallJob& job, const detail::Views<T>& values) const {
        // The routine knows the components by their numbers in the whole field, which the array would not have.
        if (job.spec.boundaries.first_component() != 0)
            detail::fail(
                "the boundary function of field '{}' cannot fill a subfield that starts at a later component; fill the "
                "ghosts of the whole field",
                job.spec.name);
        const std::vector<const FieldBase*> others = others_beside(job.field);
        std::vector<detail::WorkBox> work = work_of(job.work_list);
        const int axis = job.side.axis;
        std::erase_if(work, [&](const detail::WorkBox& piece) {
            return job.side.is_high != (piece.box.lo[axis] >= job.geometry.domain().lo[axis]);
        });
        if (work.empty()) return;
        const Runtime& runtime = job.work_list.runtime();
        if (given_.kernel.routine != nullptr) {
            KernelOperand own{"field '" + job.spec.name + "'", true};
            return launch(job, work, own.add(values, download(runtime, values.slots, item_count(work))), others);
        }
        const HostViews own(runtime, values, item_count(work));
        std::list<OtherField> copies;
        for (const FieldBase* other : others) copies.push_back(copy_beside(*job.field, *other));
        for (const detail::WorkBox& piece : work) fill_piece(job, piece, own, copies);
        own.store();
    }

    void launch(const detail::WallJob& job, std::span<const detail::WorkBox> work, const KernelOperand& own,
                std::span<const FieldBase* const> others) const {
        Launcher launcher("boundary kernel", job.work_list.runtime(), given_.kernel);
        launcher.facts.geometry = to_c(job.geometry);
        launcher.facts.side = job.side.number();
        launcher.facts.time = job.time;
        launcher.facts.component = job.component + launcher.origin();
        std::vector<KernelBox> boxes;
        for (const detail::WorkBox& piece : work) boxes.push_back({piece.box, piece.item, job.side.axis});
        std::vector<KernelOperand> operands{own};
        for (const FieldBase* other : others) operands.push_back(KernelOperand::of(*other, false));
        launcher.run(boxes, operands);
    }

    void fill_piece(const detail::WallJob& job, const detail::WorkBox& piece, const HostViews& own,
                    const std::list<OtherField>& others) const {
        const Box reached = with_mirror_images(piece.box, job);
        std::vector<HostPart> parts{own.copy_out(piece.item, reached)};
        for (const OtherField& other : others)
            parts.push_back(other.values.copy_out(piece.item, other.staggering.points(reached)));
        std::vector<ashlar_array> arrays;
        arrays.reserve(parts.size());
        for (HostPart& part : parts) arrays.push_back(part.described(piece.box));
        const ashlar_tile tile{to_c(piece.box),   to_c(job.geometry),
                               job.side.axis,     int(arrays.size()),
                               arrays.data(),     {},
                               job.side.number(), job.time,
                               job.component,     nullptr};
        call_routine(given_.function, given_.context, &tile);
        own.copy_back(piece.item, parts[0], piece.box, job.component);
    }

    ashlar_boundary given_;
};

}  // namespace

Boundary function_wall(const ashlar_boundary& given) {
    if (given.kernel.routine == nullptr) required(Named{given.function, "function"});
    if (given.field_count < 0 || given.field_count > std::ssize(given.fields))
        refuse("boundaries", "has a function of {} other fields; it may have 0 to {}", given.field_count,
               std::size(given.fields));
    for (const ashlar_handle field : std::span(given.fields, given.field_count))
        visit_values({field, "fields"}, Use::read, [](const auto* /*found*/) {});
    return {Boundary::Kind::function, {}, std::make_shared<OwnGhostFunction>(given)};
}

}  // namespace ashlar::c
