#include "ashlar/mesh/kernel/kernel_request.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/per_axis.hpp"
#include "ashlar/device/launch/tile_shapes.hpp"
#include "ashlar/mesh/exchange/interiors.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/kernel/stale_ghosts.hpp"

namespace ashlar::detail::inline mesh {
namespace {

std::vector<WorkBox> boxes_of(const Over& space) { return local_points(*space.layout, space.centring, space.ghosts); }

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
    for (const Access& access : accesses_) {
        check(access);
        if (access.written != nullptr) access.written->before_write();
        if (access.fill) fills_.push_back(*access.fill);
    }
    if (!is_overlapped_ && !fills_.empty()) fill_together(fills_);
}

void KernelRequest::check(const Access& access) const {
    const FieldBase& field = *access.field;
    if (field.layout() != *space_.layout)
        fail("kernel '{}' takes field '{}' on another layout than the one it runs over; {}", label_, field.name(),
             field.geometry().domain() == space_.layout->geometry().domain()
                 ? "make its fields from one Layout, or copy between layouts"
                 : "even their domains differ, so check that all its fields are of one level");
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
    const auto fills_it = [&](const Access& other) { return other.field == &field && other.fill; };
    if (!all_at_most(needed, field.fresh_ghosts()) && std::ranges::none_of(accesses_, fills_it))
        fail("kernel '{}' reads ghosts of field '{}' that are stale; {}", label_, field.name(),
             how_to_fill_ghosts(field.layout()));
    const auto writes_it = [&](const Access& other) {
        return other.written != nullptr && other.written->overlaps(field);
    };
    if ((access.reach != 0 || access.fill) && std::ranges::any_of(accesses_, writes_it))
        fail(
            "kernel '{}' writes field '{}' while reading its neighbours, so the result would depend on the order; "
            "write to another field",
            label_, field.name());
}

const WorkList& KernelRequest::points() const {
    const Layout& layout = *space_.layout;
    struct Key : CacheKey<WorkList, Centring, Index, Index> {};
    return layout.cached<Key>({space_.centring, space_.ghosts, tile_extent_}, [&] {
        const HostTimer timer(layout.runtime().device(), "plan launches");
        return WorkList(work_list_of(boxes_of(space_)));
    });
}

const WorkList& KernelRequest::distinct_points() const {
    if (space_.centring == Centring::cell() || space_.ghosts != 0) return points();
    for (const Access& access : accesses_)
        if (access.written != nullptr)
            fail(
                "reduction '{}' visits a face, edge or node once, so it cannot write field '{}', whose boxes share "
                "them; write it with for_each_cell first",
                label_, access.field->name());
    const Layout& layout = *space_.layout;
    struct Key : CacheKey<WorkList, Centring> {};
    return layout.cached<Key>({space_.centring},
                              [&] { return WorkList(layout.runtime(), owned_points(layout, space_.centring)); });
}

void KernelRequest::cut_into_tiles() {
    const Layout& layout = *space_.layout;
    tile_extent_ = choose_tile_extent(layout.runtime().device_facts(), layout.geometry().active(),
                                      [&](Index extent) { return bytes_before(scratch_.size(), extent); });
}

WorkList KernelRequest::work_list_of(const std::vector<WorkBox>& work) const {
    const Runtime& runtime = space_.layout->runtime();
    return tile_extent_ == 0 ? WorkList(runtime, work, Unaligned{space_.ghosts.x})
                             : WorkList(runtime, work, tile_extent_);
}

bool KernelRequest::writes_a_field() const {
    return std::ranges::any_of(accesses_, [](const Access& access) { return access.written != nullptr; });
}

void KernelRequest::run(void (*launch)(const void* context, const WorkList& part), const void* context) const {
    // Poison could not be found in anything but a field.
    StaleGhostProbe probe(label_, writes_a_field() ? std::span(accesses_) : std::span<const Access>(), space_);
    if (fills_.empty())
        launch(context, points());
    else
        run_during_fills(launch, context);
    probe.finish();
    mark_written();
}

void KernelRequest::run_reduction(bool (*reduce)(const void* context), const void* context) const {
    StaleGhostProbe probe(label_, accesses_, space_);
    const bool is_nan = reduce(context);
    probe.finish();
    // A reduction keeps no payload of a NaN. The poison was its cause if it goes away with the poison.
    if (is_nan && probe.is_active() && !writes_a_field() && !reduce(context)) probe.refuse("its result");
    mark_written();
}

void KernelRequest::run_during_fills(void (*launch)(const void* context, const WorkList& part),
                                     const void* context) const {
    // A shared point may belong to the box of the cell on either side, and a cell's kernel reads both its faces.
    Index depth = 0;
    for (const Access& access : accesses_) depth = greater(depth, access.reach + access.field->centring().nodal);
    struct Parts {
        WorkList early;
        WorkList late;
    };
    const Layout& layout = *space_.layout;
    struct Key : CacheKey<Parts, Centring, Index, Index, Index> {};
    const auto& parts = layout.cached<Key>({space_.centring, space_.ghosts, tile_extent_, depth}, [&] {
        const HostTimer timer(layout.runtime().device(), "plan launches");
        const Interiors split(layout, boxes_of(space_), depth);
        return Parts{work_list_of(split.early), work_list_of(split.late)};
    });
    fill_together(fills_, [&] { launch(context, parts.early); });
    launch(context, parts.late);
}

std::size_t KernelRequest::bytes_before(std::size_t scratch, Index tile_extent) const {
    const Index active = space_.layout->geometry().active();
    std::size_t bytes = 0;
    for (const ScratchNeed& need : std::span(scratch_).first(scratch))
        bytes += round_up((tile_extent + need.margin * active).product() * need.point_bytes, std::size_t{64});
    return bytes;
}

std::size_t KernelRequest::next_scratch_offset() { return bytes_before(scratch_placed_++, tile_extent_); }

Box KernelRequest::all_points() const {
    return space_.centring.points(space_.layout->geometry().domain()).grown(space_.ghosts);
}

Failure KernelRequest::next_failure() {
    if (failures_placed_ == 0) {
        failures_ = DeviceArray<std::uint64_t>(space_.layout->runtime(), reasons_.size());
        failures_.set_to_zero();
    }
    return {failures_.data() + failures_placed_++, all_points()};
}

void KernelRequest::require_no_failure() const {
    const Layout& layout = *space_.layout;
    const int dimensions = layout.geometry().dimensions();
    const std::int64_t none = all_points().size();
    for (std::size_t n = 0; const std::uint64_t mark : failures_.to_host()) {
        const std::string& reason = reasons_[n++];
        const std::int64_t first = layout.runtime().ranks().min(mark != 0 ? std::int64_t(~mark) : none);
        if (first == none) continue;
        const Index point = all_points().point(first);
        const Point position = layout.geometry().host_position(point, space_.centring);
        throw KernelFailure(
            fmt::format("kernel '{}' failed on level {} in cell ({}), at ({}): {}", label_, layout.level(),
                        per_axis(point, dimensions, ", "), per_axis(position, dimensions, ", "), reason),
            layout.level(), point);
    }
}

void KernelRequest::mark_written() const {
    for (const Access& access : accesses_)
        if (access.written != nullptr) access.written->mark_written(space_.ghosts);
    if (!reasons_.empty()) require_no_failure();
    for (const Access& access : accesses_)
        if (access.written != nullptr) access.check_written(label_, *access.written);
}

void KernelRequest::add(const Access& access) { accesses_.push_back(access); }
void KernelRequest::add(const std::vector<Access>& all) { accesses_.insert(accesses_.end(), all.begin(), all.end()); }
void KernelRequest::add(const MayFail& argument) { reasons_.push_back(argument.reason); }
KernelRequest::KernelRequest(const char* label, Unchecked /*tag*/) : label_(label) {}
KernelRequest::~KernelRequest() = default;

}  // namespace ashlar::detail::inline mesh
