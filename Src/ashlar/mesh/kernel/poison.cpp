#include "ashlar/mesh/kernel/poison.hpp"

#include "ashlar/base/support/fail.hpp"
#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/arithmetic.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"
#include "ashlar/mesh/layout/visit_field.hpp"

namespace ashlar::detail::inline mesh {
namespace {

// The largest mark is that of the first component that holds poison. Without any, it is 0.
template <class T>
struct MarkComponent {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<const T> values;
    Poison kind;

    ASHLAR_INLINE auto bind(int box, int component) const {
        return [u = values[box], component, wanted = kind](int i, int j, int k) {
            return std::uint64_t(is_poison(u(i, j, k, component), wanted) ? u.components - component : 0);
        };
    }
};

// The complement of a poisoned point's ordinal, so that the largest mark is that of the first.
template <class T>
struct MarkPoint {
    Views<const T> values;
    Poison kind;
    int component;
    Box space;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, u = values[box]](int i, int j, int k) {
            return is_poison(u(i, j, k, component), kind) ? ~std::uint64_t(space.ordinal({i, j, k})) : 0;
        };
    }
};

// Hashes and serial numbers meet the poison by chance, but then among many other large integers. This sums to the count
// of the poisoned points less the count of those others.
struct WeighEvidence {
    Views<const int> values;
    Poison kind;
    int component;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        return [this, u = values[box]](int i, int j, int k) {
            const int value = u(i, j, k, component);
            const bool is_large = value > integer_poison_unit / 2 || value < -integer_poison_unit / 2;
            return std::uint64_t(is_poison(value, kind) ? 1 : is_large ? -1 : 0);
        };
    }
};

template <class T>
std::optional<FieldPoint> search(const Field<T>& field, Index ghosts, Poison kind) {
    constexpr const char* label = "look for poison";
    const KernelRequest request(label, over(field.layout(), field.centring(), ghosts));
    const Views<const T> values = field.views(ghosts);
    const std::uint64_t mark =
        fold_over<Largest>(label, request.points(), MarkComponent<T>{values, kind}, field.components());
    if (mark == 0) return std::nullopt;
    const int component = field.components() - int(mark);
    if constexpr (std::is_integral_v<T>) {
        if (std::int64_t(fold_over<WrappingSum>(label, request.points(), WeighEvidence{values, kind, component})) <= 0)
            return std::nullopt;
    }
    const Box space = field.centring().points(field.geometry().domain()).grown(ghosts);
    const std::uint64_t first =
        fold_over<Largest>(label, request.points(), MarkPoint<T>{values, kind, component, space});
    return FieldPoint{space.point(std::int64_t(~first)), component};
}

template <class T>
void set_unwritten(const Field<T>& field) {
    const KernelRequest request("poison", over(field.layout(), field.centring()));
    set_points(request.points(), const_cast<Field<T>&>(field), poison_value<T>(Poison::unwritten), "poison");
}

}  // namespace

void set_to_poison(FieldBase& field) {
    visit_field(field, [](const auto& typed) { set_unwritten(typed); });
}

void poison_values(FieldBase& field) {
    set_to_poison(field);
    field.mark_poisoned();
}

std::optional<FieldPoint> find_poison(const FieldBase& field, Index ghosts, Poison kind) {
    return visit_field(field, [&](const auto& typed) { return search(typed, ghosts, kind); });
}

void require_no_unwritten(const FieldBase& field, const std::string& blame, const char* remedy) {
    field.runtime().ranks().together([&] {
        const std::optional<FieldPoint> found = find_poison(field, 0, Poison::unwritten);
        if (!found) return;
        fail("{} field '{}'{} at {}, or computed it from a value that was not written; {}", blame, field.name(),
             field.spec().mention_of(found->component), to_string(found->point), remedy);
    });
}

}  // namespace ashlar::detail::inline mesh
