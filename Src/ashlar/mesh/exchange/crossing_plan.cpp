#include "ashlar/mesh/exchange/crossing_plan.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/layout/value_types.hpp"

namespace ashlar::detail::inline mesh {
namespace {

template <class T>
struct TurnRound {
    const CrossingPlan::Piece* pieces;
    const Index* along;  // for each component
    Views<T> far;
    Views<T> field;
    bool is_backwards;

    ASHLAR_INLINE auto bind(int item, int n) const {
        const CrossingPlan::Piece piece = pieces[item];
        const bool is_odd = along[n] * piece.crossing.reversed != 0;
        return [this, n, is_odd, crossing = piece.crossing, there = far[item], here = field[piece.box]](int i, int j,
                                                                                                        int k) {
            T& ghost = here(i, j, k, n);
            T& image = there(crossing.image({i, j, k}), n);
            const T value = is_backwards ? ghost : image;
            (is_backwards ? image : ghost) = is_odd ? -value : value;
        };
    }
};

// Each is labelled with the number of its piece.
std::vector<WorkBox> boxes_of_pieces(const std::vector<CrossingPlan::Piece>& pieces, bool images) {
    std::vector<WorkBox> boxes;
    boxes.reserve(pieces.size());
    for (const auto& [crossing, box] : pieces)
        boxes.push_back({images ? crossing.image() : crossing.points, int(boxes.size())});
    return boxes;
}

Storage storage_of_images(const FieldBase& field, const std::vector<CrossingPlan::Piece>& pieces) {
    std::vector<Box> boxes;
    boxes.reserve(pieces.size());
    for (const CrossingPlan::Piece& piece : pieces) boxes.push_back(piece.crossing.image());
    return {field.runtime(), boxes, field.geometry().active()};
}

// Unit vectors, and zero for a scalar. Given the numbers of the axes, the kernel would branch four ways, which LLVM 22
// compiles wrongly for AMD GPUs.
std::vector<Index> directions_of(const FieldSpec& spec, const Geometry& geometry) {
    std::vector<Index> along;
    along.reserve(std::size_t(spec.components));
    for (const int axis : spec.along) along.push_back(axis == FieldSpec::scalar ? 0 : Index::unit(axis));
    // A component that is odd with no `along` turns as phi does, which all crossings reverse.
    const Side side = geometry.is_singular(0, false) ? Side::low(0) : Side{1, !geometry.is_singular(1, false)};
    for (int n = int(along.size()); n < spec.components; ++n)
        along.push_back(is_odd_beyond(spec, geometry, side, n) ? Index::unit(2) : 0);
    return along;
}

}  // namespace

CrossingPlan::CrossingPlan(const FieldBase& field, const std::vector<Piece>& pieces)
    : pieces_(field.runtime(), pieces),
      ghosts_(field.runtime(), boxes_of_pieces(pieces, false)),
      far_(storage_of_images(field, pieces)),
      sources_(Sources::of(field.layout(), field.centring(), boxes_of_pieces(pieces, true))),
      copies_(field.layout(), std::move(sources_.transfers)),
      walls_(field.runtime(), field.geometry(), field.centring(), far_) {}

const CrossingPlan* CrossingPlan::of(const FieldBase& field) {
    if (field.geometry().is_uniform() || field.ghosts() == 0 || !has_crossings(field.geometry())) return nullptr;
    struct Key : CacheKey<CrossingPlan, Centring, Index> {};
    return &field.layout().cached<Key>({field.centring(), field.ghosts()}, [&] {
        std::vector<Piece> pieces;
        for (const auto& [points, box] : local_points(field.layout(), field.centring(), field.ghosts()))
            for (const Crossing& crossing : crossings_of(field.geometry(), points, field.centring()))
                pieces.push_back({crossing, box});
        return CrossingPlan(field, pieces);
    });
}

template <FieldValue T>
void CrossingPlan::run(const Field<T>& field, const FieldSpec& spec, double time, const GhostsFromBelow* below) const {
    const char* label = "fill ghosts across the axis";
    const Buffer<T> far(field.runtime(), far_, field.components(), "far side");
    const DeviceArray<Index> along(field.runtime(), directions_of(spec, field.geometry()));
    const auto turn = [&](bool is_backwards) {
        launch(label, ghosts_, field.components(),
               TurnRound<T>{pieces_.data(), along.data(), far.views, field.views_to_fill(), is_backwards});
    };
    turn(true);
    if (below != nullptr) below->interpolate_far_side(far.views);
    copies_.run<T>(label, {field.views(0)}, far.views);
    walls_.run(spec, time, far.views, nullptr);
    turn(false);
}

#define ASHLAR_INSTANTIATE(T) \
    template void CrossingPlan::run(const Field<T>&, const FieldSpec&, double, const GhostsFromBelow*) const;
ASHLAR_FOR_EACH_FIELD_VALUE(ASHLAR_INSTANTIATE)
#undef ASHLAR_INSTANTIATE

}  // namespace ashlar::detail::inline mesh
