#include "ashlar/mesh/boundary.hpp"

#include <algorithm>

#include "ashlar/base/support/fail.hpp"
#include "ashlar/base/support/numbering.hpp"
#include "ashlar/mesh/exchange/sound_condition.hpp"

namespace ashlar {

std::string name_of(Side side) { return std::string(side.is_high ? "high_" : "low_") + "xyz"[side.axis]; }

std::vector<Side> walls_of(const Geometry& geometry) {
    std::vector<Side> walls;
    for (int number = 0; number < 6; ++number)
        if (const Side side = Side::numbered(number);
            geometry.has_walls(side.axis) && !geometry.is_singular(side.axis, side.is_high))
            walls.push_back(side);
    return walls;
}

WallCondition::operator Boundary() const {
    if (!detail::is_sound(*this))
        detail::fail("a wall condition has a = {}, b = {} and value = {}; {}", a, b, value, detail::sound_conditions);
    return {Boundary::Kind::condition, *this};
}

Boundaries::Boundaries(Boundary everywhere) : everywhere_(std::move(everywhere)) {}

Boundaries& Boundaries::on(Side side, Boundary boundary) {
    if (side.axis < 0 || side.axis > 2) detail::fail("a boundary was set on axis {}; axes are 0, 1 and 2", side.axis);
    choices_.push_back({side, -1, std::move(boundary)});
    return *this;
}

Boundaries& Boundaries::on(Side side, int component, Boundary boundary) {
    if (component < 0)
        detail::fail("a boundary was set for component {}; components count from {}", detail::numbered(component),
                     detail::numbered(0));
    on(side, std::move(boundary));
    choices_.back().component = component;
    return *this;
}

Boundaries& Boundaries::on_body(int body, int component, BodyCondition condition) {
    if (body < any || component < any)
        detail::fail("a condition was set for body {} and component {}; neither may be negative", body,
                     detail::numbered(component));
    body_choices_.push_back({body, component, std::move(condition)});
    return *this;
}

std::vector<std::pair<int, BodyCondition>> Boundaries::on_bodies(int component) const {
    std::vector<std::pair<int, BodyCondition>> chosen;
    for (const BodyChoice& choice : body_choices_)
        if (choice.component == any || choice.component == component)
            chosen.emplace_back(choice.body, choice.condition);
    return chosen;
}

const Boundary& Boundaries::at(Side side, int component) const {
    const auto last = std::find_if(choices_.rbegin(), choices_.rend(), [&](const Choice& choice) {
        return choice.side == side && (choice.component < 0 || choice.component == component);
    });
    return last == choices_.rend() ? everywhere_ : last->boundary;
}

bool Boundaries::singles_out_as_odd(Side side, int component) const {
    const Boundary& chosen = at(side, component);
    const auto is_that = [&](const Choice& choice) { return &choice.boundary == &chosen && choice.component >= 0; };
    return chosen.kind == Boundary::Kind::condition && chosen.condition.b == 0 && chosen.condition.value == 0 &&
           std::ranges::any_of(choices_, is_that);
}

int Boundaries::last_component() const {
    int last = -1;
    for (const Choice& choice : choices_) last = std::max(last, choice.component);
    for (const BodyChoice& choice : body_choices_) last = std::max(last, choice.component);
    return last;
}

Boundaries Boundaries::of_components(int first, int count) const {
    Boundaries part(everywhere_);
    part.first_component_ = first_component_ + first;
    for (const auto& [side, component, boundary] : choices_) {
        if (component < 0) part.on(side, boundary);
        if (component >= first && component < first + count) part.on(side, component - first, boundary);
    }
    for (const auto& [body, component, condition] : body_choices_)
        if (component == any || (component >= first && component < first + count))
            part.on_body(body, component == any ? any : component - first, condition);
    return part;
}

}  // namespace ashlar
