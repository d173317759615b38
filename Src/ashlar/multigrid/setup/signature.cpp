#include "ashlar/multigrid/setup/signature.hpp"

#include <bit>

namespace ashlar::detail::inline multigrid {
namespace {

std::uint64_t bits_of(double number) { return std::bit_cast<std::uint64_t>(number); }

}  // namespace

Signature::Signature(const Equation& equation, const Stack& stack)
    : words_{std::uint64_t(equation.kind),
             bits_of(equation.a),
             bits_of(equation.b),
             std::uint64_t(stack.components()),
             std::uint64_t(stack.centring().nodal.x),
             std::uint64_t(stack.is_homogeneous())} {
    for (const Coefficient* coefficient : {&equation.alpha, &equation.beta, &equation.kappa}) {
        words_.push_back(bits_of(coefficient->number));
        add(coefficient->fields);
    }
    add(equation.stencil);
    for (int level = 0; level < stack.size(); ++level) layouts_.push_back(stack.layout(level));
    for (int component = 0; component < stack.components(); ++component) {
        for (const auto& [body, condition] : stack.walls().on_bodies(component)) {
            const auto [a, b, value] = condition.everywhere;
            words_.insert(words_.end(),
                          {std::uint64_t(body), std::uint64_t(component), bits_of(a), bits_of(b), bits_of(value)});
            has_varying_wall_ = has_varying_wall_ || condition.function;
        }
        for (int number = 0; number < 6; ++number) {
            const Side side = Side::numbered(number);
            if (!stack.geometry(0).has_walls(side.axis)) continue;
            const Boundary& wall = stack.walls().at(side, component);
            const auto [a, b, value] = wall.condition;
            words_.insert(words_.end(), {std::uint64_t(wall.kind), bits_of(a), bits_of(b), bits_of(value)});
            has_varying_wall_ = has_varying_wall_ || wall.kind >= Boundary::Kind::varying;
        }
    }
}

// A set-up keeps pointers to the coefficients' fields, so their addresses are part of the signature.
void Signature::add(const Fields<const double>& coefficient) {
    const std::vector<const Field<double>*> fields = coefficient.all();
    words_.push_back(fields.size());
    for (const Field<double>* field : fields)
        words_.insert(words_.end(), {reinterpret_cast<std::uintptr_t>(field), field->revision()});
}

bool Signature::matches(const Signature& other) const {
    const bool here = !has_varying_wall_ && layouts_ == other.layouts_ && words_ == other.words_;
    return layouts_.front().runtime().ranks().min(int{here}) == 1;
}

}  // namespace ashlar::detail::inline multigrid
