#pragma once

#include <map>
#include <string>
#include <vector>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/device/runtime.hpp"
#include "ashlar/formula/program/interpreter.hpp"
#include "ashlar/formula/program/one_point.hpp"
#include "ashlar/geometry/geometry.hpp"

namespace ashlar {

namespace detail::inline base {
class Expression;
}

/// The names that a program offers a formula, beside `pi` and the user's own keys `define.*`.
struct FormulaNames {
    /// In the order in which their values are given. An empty one keeps its place, and cannot be named.
    std::vector<std::string> variables{};
    /// Each stands for a number or a formula: `{{"speed", "sqrt(u^2 + v^2)"}}`.
    std::map<std::string, std::string> definitions{};
};

/// Four variables: the three coordinates, such as `x`, `y` and `z`, and the time `t`. Only the axes that the mesh has
/// can be named. A curved mesh also defines those of `x`, `y` and `z` that it does not go all the way round.
FormulaNames place_and_time(const Geometry& geometry);

/// A function that is given as text, parsed once, and evaluated in kernels or on the host. A cheap handle.
class Formula {
public:
    /// What a kernel captures. It is good while the formula lives, and only in kernels.
    class Evaluator {
    public:
        /// With a value for each variable. With any other number of them it is NaN.
        template <class... Numbers>
        ASHLAR_INLINE double operator()(Numbers... values) const {
            constexpr int count = sizeof...(Numbers);
            if (count != program_.variable_count) return NAN;
            const double variables[count + 1] = {double(values)...};
#if ASHLAR_DEVICE_PASS
            detail::Interpreter<1> machine;
            machine.run(program_, 1, [&](int number, double* value) {
                *value = variables[0];
                ASHLAR_UNROLL
                for (int n = 1; n < count; ++n) *value = n == number ? variables[n] : *value;
            });
            return machine.result(0);
#else
            return detail::interpret(program_, variables);
#endif
        }

        /// A place stands for the first three variables.
        template <class... Numbers>
        ASHLAR_INLINE double operator()(Point place, Numbers... others) const {
            return (*this)(place.x, place.y, place.z, others...);
        }

    private:
        friend class Formula;

        detail::Program program_;
    };

    /// No formula. All that would evaluate it throws.
    Formula() = default;
    /// Throws, giving the column and the cause, unless `text` is a formula in those names.
    Formula(const Runtime& runtime, std::string_view text, const FormulaNames& names);
    /// Declares `key` as `Inputs::get` does, and refuses a bad formula by that key. With an empty `fallback` the key is
    /// optional, and there may be no formula.
    static Formula from_inputs(const Runtime& runtime, Inputs& inputs, std::string_view key,
                               const std::string& fallback, std::string_view meaning, const FormulaNames& names);

    /// Whether there is a formula.
    explicit operator bool() const { return compiled_ != nullptr; }
    /// As it was written; empty if there is none.
    [[nodiscard]] std::string text() const;

    [[nodiscard]] Evaluator evaluator() const;
    /// On the host. Throws unless there is a value for each variable.
    [[nodiscard]] double at(const std::vector<double>& values) const;

    /// @cond LIBRARY
    /// From what `Inputs::parse_formula` gave for `key`.
    Formula(const Runtime& runtime, const Inputs& inputs, std::string_view key, std::string_view text,
            const detail::Expression& expression);
    [[nodiscard]] detail::Program on_host() const;
    [[nodiscard]] detail::Program on_device() const;
    /// Throws unless it has so many variables. `user` says who gives them.
    void require_variables(std::size_t count, std::string_view user) const;
    /// @endcond

private:
    struct Compiled;
    [[nodiscard]] const Compiled& compiled() const;

    detail::Shared<const Compiled> compiled_;
};

}  // namespace ashlar
