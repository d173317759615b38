#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "ashlar/geometry/point.hpp"
#include "support/dice.hpp"

namespace ashlar::test {

/// A formula of x, y and z, and the same as C++. Its operations are exact or correctly rounded, and its values finite.
struct RandomFormula {
    std::string text;
    std::function<double(Point)> value;

    static RandomFormula of_depth(int depth, Dice& dice) {
        if (depth == 0 || dice.one_in(8)) {
            const int n = dice.roll(0, 5);
            if (n < 3) return {std::string(1, "xyz"[n]), [n](Point at) { return at[n]; }};
            return {"0." + std::to_string(n), [n](Point) { return n / 10.0; }};
        }
        const RandomFormula a = of_depth(depth - 1, dice);
        const RandomFormula b = of_depth(depth - 1, dice);
        const auto joined = [&](const std::string& before, const char* between, const char* after,
                                double (*join)(double, double)) {
            return RandomFormula{
                before + a.text + between + b.text + after,
                [join, first = a.value, second = b.value](Point at) { return join(first(at), second(at)); }};
        };
        switch (dice.roll(0, 7)) {
            case 0: return joined("(", " + ", ")", [](double p, double q) { return p + q; });
            case 1: return joined("(", " - ", ")", [](double p, double q) { return p - q; });
            case 2: return joined("(-", "*", ")", [](double p, double q) { return -p * q; });
            case 3: return joined("(", "/(1 + (", ")^2))", [](double p, double q) { return p / (1 + q * q); });
            case 4: return joined("max(", ", ", ")", [](double p, double q) { return std::max(p, q); });
            case 5:
                return joined("(", " > 0.3 and ", " <= 0.4)",
                              [](double p, double q) { return p > 0.3 && q <= 0.4 ? 1.0 : 0.0; });
            case 6:
                return joined("mod(", ", 1 + abs(", "))", [](double p, double q) {
                    return p - (1 + std::abs(q)) * std::floor(p / (1 + std::abs(q)));
                });
            default: break;
        }
        const RandomFormula c = of_depth(depth - 1, dice);
        return {"if(" + a.text + " < 0.4, " + b.text + ", " + c.text + ")",
                [=](Point at) { return a.value(at) < 0.4 ? b.value(at) : c.value(at); }};
    }
};

}  // namespace ashlar::test
