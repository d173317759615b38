// Interpolators and averaging rules that a program's routine or kernel gives.

#include "ashlar/amr/operators/own_averaging.hpp"
#include "ashlar/amr/operators/refinement.hpp"
#include "host_views.hpp"
#include "offload/launcher.hpp"

namespace ashlar::c {
namespace {

/// The points of one slot that a call of the routine reads, and those of another that it sets.
struct Piece {
    detail::WorkBox read;
    detail::WorkBox written;
};

// A slot has no stride along an inactive axis.
ashlar_geometry axes_of(const detail::Slot& slot) {
    const Index active(1, slot.stride_y != 0 ? 1 : 0, slot.stride_z != 0 ? 1 : 0);
    ashlar_geometry geometry{};
    geometry.dimensions = 1 + active.y + active.z;
    store(active, geometry.active);
    return geometry;
}

// The slot of each piece in turn, on one of its two sides.
std::vector<detail::Slot> slots_of(const Runtime& runtime, const detail::Slot* on_device, int count,
                                   const std::vector<Piece>& pieces, detail::WorkBox Piece::* side) {
    const std::vector<detail::Slot> all = download(runtime, on_device, count);
    std::vector<detail::Slot> slots;
    slots.reserve(pieces.size());
    for (const Piece& piece : pieces) slots.push_back(all[(piece.*side).item]);
    return slots;
}

template <class T>
void run_rule(const char* label, const ashlar_rule& rule, const Runtime& runtime, const std::vector<Piece>& pieces,
              const detail::Views<const T>& from, const detail::Views<T>& to, Index ratio) {
    if (pieces.empty()) return;
    int read_slots = 0;
    int written_slots = 0;
    for (const Piece& piece : pieces) {
        read_slots = greater(read_slots, piece.read.item + 1);
        written_slots = greater(written_slots, piece.written.item + 1);
    }
    if (rule.kernel.routine != nullptr) {
        const std::vector<detail::Slot> written = slots_of(runtime, to.slots, written_slots, pieces, &Piece::written);
        std::array operands{KernelOperand{"the values of the other level"}, KernelOperand{"the result", true}};
        operands[0].add(from, slots_of(runtime, from.slots, read_slots, pieces, &Piece::read));
        operands[1].add(to, written);
        std::vector<KernelBox> boxes;
        boxes.reserve(pieces.size());
        for (const Piece& piece : pieces) boxes.push_back({piece.written.box, int(boxes.size())});
        Launcher launcher(label, runtime, rule.kernel);
        launcher.facts.geometry = axes_of(written.front());
        store(ratio, launcher.facts.ratio);
        return launcher.run(boxes, operands);
    }
    const HostViews source(runtime, from, read_slots);
    const HostViews target(runtime, to, written_slots);
    const auto run = [&](int n) {
        const auto& [read, written] = pieces[n];
        HostPart given = source.copy_out(read.item, read.box);
        HostPart result = target.blank(written.box);
        const std::array arrays{given.described(given.points), result.described(written.box)};
        ashlar_tile tile{to_c(written.box), {}, 0, 2, arrays.data(), {}, 0, 0, 0, nullptr};
        store(ratio, tile.ratio);
        tile.geometry = axes_of(target.slot(written.item));
        call_routine(rule.routine, rule.context, &tile);
        target.copy_back(written.item, result, written.box);
    };
    runtime.device().run_kernel(label, [&] { runtime.device().share_on_host(int(pieces.size()), run); });
    target.store();
}

template <class T>
class OwnInterpolator final : public detail::Interpolator {
public:
    explicit OwnInterpolator(const ashlar_rule& rule) : Interpolator(rule.reach), rule_(rule) {}

    using Interpolator::run;
    bool run(const detail::WorkList& parents, const detail::Refinement<T>& on, Index ratio) const override {
        const std::vector<detail::WorkBox> work = work_of(parents);
        const std::vector<detail::WorkBox> targets = download(parents.runtime(), on.targets, item_count(work));
        std::vector<Piece> pieces;
        pieces.reserve(work.size());
        // A fine face, edge or node needs the coarse point above it too. The copy ends where the coarse patch does.
        for (const auto& [box, item] : work)
            pieces.push_back({{Centring::node().points(box).grown(on.slope_axes), item},
                              {box.refined(ratio) & targets[item].box, targets[item].item}});
        run_rule("interpolate", rule_, parents.runtime(), pieces, on.patches, on.fine, ratio);
        return true;
    }

private:
    ashlar_rule rule_;
};

template <class T>
class OwnAveraging final : public detail::AveragingRuleOf<T> {
public:
    explicit OwnAveraging(const ashlar_rule& rule) : rule_(rule) {}

    void run(const detail::WorkList& parents, const detail::Views<const T>& fine, const detail::Views<T>& coarse,
             Index ratio, Index count) const override {
        std::vector<Piece> pieces;
        for (const auto& [box, item] : work_of(parents))
            pieces.push_back({{{box.lo * ratio, box.hi * ratio + count - 1}, item}, {box, item}});
        run_rule("average down", rule_, parents.runtime(), pieces, fine, coarse, ratio);
    }

private:
    ashlar_rule rule_;
};

bool is_given(const ashlar_rule& rule) { return rule.routine != nullptr || rule.kernel.routine != nullptr; }

template <class T>
void add_rules_for(const ashlar_field_spec& given, FieldSpec& spec) {
    if (is_given(given.interpolator)) spec.interpolator = std::make_shared<OwnInterpolator<T>>(given.interpolator);
    if (is_given(given.averaging)) spec.averaging = std::make_shared<OwnAveraging<T>>(given.averaging);
}

}  // namespace

void add_rules(const ashlar_field_spec& given, FieldSpec& spec) {
    if (given.averaging.reach != 0) refuse("averaging", "has a reach, which only an interpolator can have");
    with_field_type({given.type, "type"}, [&]<class T>(T /*zero*/) { add_rules_for<T>(given, spec); });
}

}  // namespace ashlar::c
