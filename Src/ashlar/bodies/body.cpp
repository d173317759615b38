// Bodies that are made of others.

#include "ashlar/bodies/body.hpp"

#include "ashlar/bodies/shapes/checks.hpp"
#include "ashlar/bodies/shapes/combination.hpp"

namespace ashlar {
namespace {

using detail::BodyShape;
using detail::Frame;

constexpr int deepest_body = 1000;

class Placed final : public BodyShape {
public:
    Placed(const Body& body, const Frame& frame)
        : BodyShape(body.shape()->depth() + 1), shape_(body.shape()), frame_(frame) {}

    void classify(const Runtime& runtime, const Frame& frame, const detail::Places& places,
                  std::uint8_t* contents) const override {
        shape_->classify(runtime, within(frame), places, contents);
    }
    void trace(const Runtime& runtime, const Frame& frame, const detail::Rays& rays, detail::Hit* hits) const override {
        shape_->trace(runtime, within(frame), rays, hits);
    }

private:
    [[nodiscard]] Frame within(const Frame& outer) const {
        const auto row = [&](Point own) { return own.x * outer.x + own.y * outer.y + own.z * outer.z; };
        return {row(frame_.x),
                row(frame_.y),
                row(frame_.z),
                frame_.local(outer.origin),
                frame_.is_inverted != outer.is_inverted,
                outer.body >= 0 ? outer.body : frame_.body};
    }

    std::shared_ptr<const BodyShape> shape_;
    Frame frame_;
};

Body placed(const Body& body, const Frame& frame) { return Body(std::make_shared<Placed>(body, frame)); }

}  // namespace

Body::Body(std::shared_ptr<const BodyShape> shape) : shape_(std::move(shape)) {
    if (shape_->depth() > deepest_body)
        detail::fail("a body is nested more than {} deep; join many parts with | alone, or give a function",
                     deepest_body);
}

const std::shared_ptr<const BodyShape>& Body::shape() const {
    if (!shape_) detail::fail("a body is needed, and none was given");
    return shape_;
}

Body Body::moved(Point by) const {
    return placed(*this, {.origin = -1 * detail::finite_point(by, "the move of a body")});
}

Body Body::rotated(Point on_axis, Point direction, double angle) const {
    const Point axis = detail::unit_direction(direction, "the axis of a body's rotation");
    if (!std::isfinite(angle)) detail::fail("the angle of a body's rotation is {}; it must be finite", angle);
    // The rows of the rotation back are the turned axes.
    const auto turned = [&](Point way) {
        return std::cos(angle) * way + std::sin(angle) * detail::cross(axis, way) +
               (1 - std::cos(angle)) * detail::inner(axis, way) * axis;
    };
    Frame frame{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), {}};
    frame.origin = on_axis - frame.local(detail::finite_point(on_axis, "the point on the axis of a body's rotation"));
    return placed(*this, frame);
}

Body Body::scaled(double factor) const {
    const double inverse = 1 / detail::positive_size(factor, "the scale of a body");
    return placed(*this, {{inverse, 0, 0}, {0, inverse, 0}, {0, 0, inverse}, {}});
}

Body Body::numbered(int number) const {
    if (number < 0 || number >= most_numbers)
        detail::fail("a body was given the number {}; choose one from 0 to {}", number, most_numbers - 1);
    return placed(*this, {.origin = {}, .body = number});
}

Body operator|(const Body& a, const Body& b) {
    return !a ? b : !b ? a : Body(detail::combine_shapes(true, a.shape(), b.shape()));
}
Body operator&(const Body& a, const Body& b) { return Body(detail::combine_shapes(false, a.shape(), b.shape())); }
Body operator-(const Body& a, const Body& b) { return b ? a & ~b : a; }
Body operator~(const Body& body) { return placed(body, {.origin = {}, .is_inverted = true}); }

}  // namespace ashlar
