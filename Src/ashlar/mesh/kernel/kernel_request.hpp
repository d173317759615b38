#pragma once

#include "ashlar/device/launch/work_list.hpp"
#include "ashlar/mesh/access.hpp"
#include "ashlar/mesh/failure.hpp"

namespace ashlar::detail::inline mesh {

/// Among the arguments of a request: its launcher will use `run`, so ghosts need not be filled before.
struct Overlapped {};

/// The part of a launch that does not depend on the kernel's type: checks its arguments against each other, and
/// finds the work list.
class KernelRequest {
public:
    template <class... Arguments>
    explicit KernelRequest(const char* label, const Arguments&... arguments) : KernelRequest(label, Unchecked{}) {
        (add(arguments), ...);
        check();
    }
    KernelRequest(KernelRequest&&) = default;
    ~KernelRequest();

    [[nodiscard]] const Over& space() const { return space_; }

    /// Every stored copy of each point.
    [[nodiscard]] const WorkList& points() const;
    /// Each point once, however many boxes share it. Ghosts, if asked for, count once per box.
    [[nodiscard]] const WorkList& distinct_points() const;
    /// From now on the points are cut into tiles, small enough for the scratch.
    void cut_into_tiles();

    /// After that: where each Scratch argument in turn starts, and the bytes of them all.
    [[nodiscard]] std::size_t next_scratch_offset();
    [[nodiscard]] std::size_t scratch_bytes() const { return bytes_before(scratch_.size(), tile_extent_); }

    /// What the kernel gets for each MayFail in turn.
    [[nodiscard]] Failure next_failure();

    /// Records that the kernel has been launched, and throws if it has failed. Checks what it wrote if the device is
    /// set to.
    void mark_written() const;

    /// Calls `launch(work_list)` on parts that make up `points`, with the ghost fills between them; then
    /// `mark_written`.
    template <class Launch>
    void run(const Launch& launch) const {
        run([](const void* context, const WorkList& part) { (*static_cast<const Launch*>(context))(part); }, &launch);
    }

    /// Calls `reduce()`, which launches a reduction and returns whether this rank's result is NaN; then `mark_written`.
    /// It may be called again if so, to learn whether stale ghosts were the cause.
    template <class Reduce>
    void run_reduction(const Reduce& reduce) const {
        run_reduction([](const void* context) { return (*static_cast<const Reduce*>(context))(); }, &reduce);
    }

private:
    struct Unchecked {};
    struct ScratchNeed {
        std::size_t point_bytes;
        Index margin;
    };

    // These are out of line, so that no file with a kernel need compile the vectors' code.
    KernelRequest(const char* label, Unchecked tag);
    void add(const Access& access);
    void add(const std::vector<Access>& all);
    void add(Overlapped /*tag*/) { is_overlapped_ = true; }
    void add(const MayFail& argument);
    void add(const Over& space) { space_ = space; }
    template <class T>
    void add(const Scratch<T>& scratch) {
        scratch_.push_back({sizeof(T) * scratch.components, scratch.centring.nodal + 2 * scratch.halo});
    }

    template <class Other>
        requires requires(const Other& other) { other.levels; }
    void add(const Other& /*argument*/) {
        static_assert(sizeof(Other) == 0, "A kernel over cells takes one level of a field: write field[level].");
    }

    void run(void (*launch)(const void* context, const WorkList& part), const void* context) const;
    void run_during_fills(void (*launch)(const void* context, const WorkList& part), const void* context) const;
    void run_reduction(bool (*reduce)(const void* context), const void* context) const;
    [[nodiscard]] bool writes_a_field() const;
    [[nodiscard]] WorkList work_list_of(const std::vector<WorkBox>& work) const;
    [[nodiscard]] Box all_points() const;
    void require_no_failure() const;
    void check();
    void check(const Access& access) const;
    [[nodiscard]] std::size_t bytes_before(std::size_t scratch, Index tile_extent) const;

    const char* label_;
    Over space_{};
    std::vector<Access> accesses_;
    std::vector<ScratchNeed> scratch_;
    std::vector<GhostFill> fills_;
    bool is_overlapped_ = false;
    Index tile_extent_ = 0;  // unless it runs over tiles
    std::size_t scratch_placed_ = 0;
    std::vector<std::string> reasons_;
    DeviceArray<std::uint64_t> failures_;  // a mark for each reason
    std::size_t failures_placed_ = 0;
};

}  // namespace ashlar::detail::inline mesh
