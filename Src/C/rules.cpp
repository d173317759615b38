// Interpolators and averaging rules that a routine on the host gives.

#include "ashlar/amr/operators/own_averaging.hpp"
#include "ashlar/amr/operators/refinement.hpp"
#include "host_views.hpp"

namespace ashlar::c {
namespace {

/// The points of one slot that a call of the routine reads, and those of another that it sets.
struct Piece {
    detail::WorkBox read;
    detail::WorkBox written;
};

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
    const HostViews source(runtime, from, read_slots);
    const HostViews target(runtime, to, written_slots);
    const auto run = [&](int n) {
        const auto& [read, written] = pieces[n];
        HostPart given = source.copy_out(read.item, read.box);
        HostPart result = target.blank(written.box);
        const std::array arrays{given.described(given.points), result.described(written.box)};
        ashlar_tile tile{to_c(written.box), {}, 0, 2, arrays.data(), {}, 0, 0, 0, nullptr};
        store(ratio, tile.ratio);
        // A slot has no stride along an inactive axis.
        const detail::Slot& slot = target.slot(written.item);
        const Index active(1, slot.stride_y != 0 ? 1 : 0, slot.stride_z != 0 ? 1 : 0);
        store(active, tile.geometry.active);
        tile.geometry.dimensions = 1 + active.y + active.z;
        call_routine(rule.routine, rule.context, &tile);
        target.copy_back(written.item, result, written.box);
    };
    runtime.device().run_kernel(label, [&] { runtime.device().share_on_host(int(pieces.size()), run); });
    target.store();
}

template <class T>
class HostInterpolator final : public detail::Interpolator {
public:
    explicit HostInterpolator(const ashlar_rule& rule) : Interpolator(rule.reach), rule_(rule) {}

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
class HostAveraging final : public detail::AveragingRuleOf<T> {
public:
    explicit HostAveraging(const ashlar_rule& rule) : rule_(rule) {}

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

template <class T>
void add_rules_for(const ashlar_field_spec& given, FieldSpec& spec) {
    if (given.interpolator.routine != nullptr)
        spec.interpolator = std::make_shared<HostInterpolator<T>>(given.interpolator);
    if (given.averaging.routine != nullptr) spec.averaging = std::make_shared<HostAveraging<T>>(given.averaging);
}

}  // namespace

void add_rules(const ashlar_field_spec& given, FieldSpec& spec) {
    if (given.averaging.reach != 0) refuse("averaging", "has a reach, which only an interpolator can have");
    with_field_type({given.type, "type"}, [&]<class T>(T /*zero*/) { add_rules_for<T>(given, spec); });
}

}  // namespace ashlar::c
