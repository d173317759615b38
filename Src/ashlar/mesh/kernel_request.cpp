#include "ashlar/mesh/kernel_request.hpp"

#include <algorithm>

#include "ashlar/base/fail.hpp"
#include "ashlar/mesh/transfers.hpp"

namespace ashlar::detail {
namespace {

std::vector<WorkBox> boxes_of(const Over& space) {
    std::vector<WorkBox> work;
    work.reserve(space.layout->local_count());
    for (int box = 0; box < space.layout->local_count(); ++box)
        work.push_back({space.centring.points(space.layout->local_box(box)).grown(space.ghosts), box});
    return work;
}

}  // namespace

void KernelRequest::check() {
    if (space_.layout == nullptr) {
        if (accesses_.empty()) fail("kernel '{}' has no points to run over; give it a field, or over(layout)", label_);
        const auto written =
            std::ranges::find_if(accesses_, [](const Access& access) { return access.written != nullptr; });
        const FieldBase& guide = *(written != accesses_.end() ? *written : accesses_.front()).field;
        space_ = over(guide.layout(), guide.centring());
    }
    if (space_.ghosts.smallest() < 0) fail("kernel '{}' runs over a negative number of ghost layers", label_);
    for (const Access& access : accesses_) check(access);
}

void KernelRequest::check(const Access& access) const {
    const FieldBase& field = *access.field;
    if (field.layout() != *space_.layout)
        fail(
            "kernel '{}' takes field '{}' on another layout than the one it runs over; make its fields from one "
            "Layout, "
            "or copy() between layouts",
            label_, field.name());
    if (access.reach.smallest() < 0) fail("kernel '{}' has a negative Reach for field '{}'", label_, field.name());
    if (access.written != nullptr && field.centring() != space_.centring)
        fail(
            "kernel '{}' writes field '{}', whose centring is not that of the points it runs over; use one kernel per "
            "centring",
            label_, field.name());

    const Index needed = space_.ghosts + access.reach;
    if (!all_at_most(needed, field.ghosts()))
        fail("kernel '{}' needs {} ghost layers of field '{}', which has {}; declare the field with more", label_,
             to_string(needed), field.name(), to_string(field.ghosts()));
    if (!access.is_read) return;

    field.require_values(label_);
    if (!all_at_most(needed, field.fresh_ghosts()))
        fail("kernel '{}' reads ghosts of field '{}' that are stale; fill them after writing the field", label_,
             field.name());
    const auto writes_it = [&](const Access& other) { return other.written == &field; };
    if (access.reach != 0 && std::ranges::any_of(accesses_, writes_it))
        fail(
            "kernel '{}' writes field '{}' while reading its neighbours, so the result would depend on the order; "
            "write to another field",
            label_, field.name());
}

const Sweep& KernelRequest::points() const {
    const Layout& layout = *space_.layout;
    return layout.cached<Sweep>({"points", {space_.centring.nodal, space_.ghosts}}, [&] {
        const HostTimer timer(layout.runtime().device(), "plan launches");
        return std::make_shared<Sweep>(layout.runtime(), boxes_of(space_));
    });
}

const Sweep& KernelRequest::distinct_points() const {
    if (space_.centring == Centring::cell() || space_.ghosts != 0) return points();
    const Layout& layout = *space_.layout;
    return layout.cached<Sweep>({"distinct points", {space_.centring.nodal}}, [&] {
        return std::make_shared<Sweep>(layout.runtime(), owned_points(layout, space_.centring));
    });
}

const Sweep& KernelRequest::tiles() {
    const Layout& layout = *space_.layout;
    tile_extent_ = choose_tile_extent(label_, layout.geometry().active(),
                                      [&](Index extent) { return bytes_before(scratch_.size(), extent); });
    return layout.cached<Sweep>({"tiles", {space_.centring.nodal, space_.ghosts, tile_extent_}}, [&] {
        const HostTimer timer(layout.runtime().device(), "plan launches");
        return std::make_shared<Sweep>(layout.runtime(), boxes_of(space_), tile_extent_);
    });
}

std::size_t KernelRequest::bytes_before(std::size_t scratch, Index tile_extent) const {
    const Index active = space_.layout->geometry().active();
    std::size_t bytes = 0;
    for (const ScratchNeed& need : std::span(scratch_).first(scratch))
        bytes += round_up((tile_extent + need.margin * active).product() * need.point_bytes, std::size_t{64});
    return bytes;
}

std::size_t KernelRequest::next_scratch_offset() { return bytes_before(scratch_placed_++, tile_extent_); }

void KernelRequest::mark_written() const {
    for (const Access& access : accesses_) {
        if (access.written == nullptr) continue;
        access.written->mark_written(space_.ghosts);
        access.check_written(label_, *access.written);
    }
}

}  // namespace ashlar::detail
