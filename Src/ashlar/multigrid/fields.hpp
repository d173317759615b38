#pragma once

/// @file
/// How fields are handed to the solver. Nothing here owns a field, and an AmrField is looked at only when it is used,
/// so these stay good through regrids.

#include <array>

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/base/support/shared.hpp"
#include "ashlar/multigrid/setup/unknown_spec.hpp"

namespace ashlar {

/// Fields among which the solver finds, for each level and centring, the one with that layout: a Field, an AmrField,
/// several of them in braces, such as `{x_faces, y_faces, z_faces}`, or a vector of Fields. `T` may be const.
template <class T>
class Fields {
    template <class F>
    using Like = std::conditional_t<std::is_const_v<T>, const F, F>;

public:
    using Single = Like<Field<double>>;      ///< `Field<double>`, const if `T` is
    using Layered = Like<AmrField<double>>;  ///< `AmrField<double>`, likewise

    Fields() = default;
    template <class... F>
        requires(sizeof...(F) > 0 &&
                 ((std::is_convertible_v<F*, Single*> || std::is_convertible_v<F*, Layered*>) && ...))
    Fields(F&... fields) {
        (add(fields), ...);
    }
    /// For a subfield that is made in the call, which it keeps.
    Fields(Single&& subfield) : kept_(detail::keep_alive(subfield)) { add(*kept_); }
    Fields(Like<std::vector<Field<double>>>& fields) {
        for (Single& field : fields) add(field);
    }

    void add(Single& field);
    void add(Layered& field);

    [[nodiscard]] bool empty() const { return single_.empty() && layered_.empty(); }

    /// @cond LIBRARY
    /// On all levels.
    [[nodiscard]] std::vector<Single*> all() const;
    /// Null if there is none.
    [[nodiscard]] Single* find(const Layout& layout, Centring centring) const;
    /// Throws, in terms of the field's `role`, if there is none.
    [[nodiscard]] Single& on(const Layout& layout, Centring centring, const char* role) const;
    /// @endcond

private:
    std::vector<Single*> single_;
    std::vector<Layered*> layered_;
    detail::Shared<Field<double>> kept_;
};

/// The u of an equation: a Field, all levels of an AmrField, or a vector of nested Fields, coarsest first. The
/// conditions on its walls are the `boundaries` of its spec. To say more, name the type:
///
///     solve(equation, Unknown(phi).levels(2, 2).at(time), rhs);
template <class T = double>
class Unknown {
    using Levels = std::conditional_t<std::is_const_v<T>, const std::vector<Field<double>>, std::vector<Field<double>>>;

public:
    Unknown(typename Fields<T>::Single& field);
    /// For a subfield that is made in the call, which it keeps.
    Unknown(typename Fields<T>::Single&& subfield);
    Unknown(typename Fields<T>::Layered& field) : spec_{.layered = &field} {}
    Unknown(Levels& levels);
    /// An unknown converts to one that is only read.
    template <class Mutable>
        requires(std::is_const_v<T> && std::is_same_v<Mutable, double>)
    Unknown(const Unknown<Mutable>& other) : spec_(other.spec_) {}

    /// Only these levels of an AmrField. The level below them gives the values around the first. Using it throws unless
    /// they exist and are at one time.
    Unknown& levels(int first, int last) {
        spec_.first_level = first;
        spec_.last_level = last;
        return *this;
    }
    /// For Fields that do not cover the domain: the coarser one that gives the values around them.
    Unknown& above(const Field<double>& coarse) {
        spec_.below = &coarse;
        return *this;
    }
    /// Only `count` of its components from `first` on, as if each level were that subfield. The right-hand side, the
    /// coefficients and the conditions of `with` are then those of the subfield.
    Unknown& components(int first, int count) {
        spec_.first_component = first;
        spec_.components = count;
        return *this;
    }
    /// For a correction to a solution: the `value` of every wall condition, and the level below, count as zero.
    Unknown& homogeneous() {
        spec_.is_homogeneous = true;
        return *this;
    }
    /// These conditions in place of the field's own.
    Unknown& with(Boundaries walls);
    /// The time for the walls and the level below. By default it is the first level's own; see FieldBase.
    Unknown& at(double time) {
        spec_.time = time;
        return *this;
    }

    /// @cond LIBRARY
    [[nodiscard]] detail::UnknownSpec spec() const { return spec_.with_time(); }
    /// @endcond

private:
    template <class>
    friend class Unknown;

    detail::UnknownSpec spec_;
};

/// @cond LIBRARY
template <class F>
Unknown(F&) -> Unknown<std::conditional_t<std::is_const_v<F>, const double, double>>;
/// @endcond

/// An Unknown, or Fields, for the edges along each axis: `{x, y, z}`, or an EdgeVector. In 1D and 2D all three are
/// still there.
template <class Each, class T>
struct EdgeComponents {
    Each x, y, z;

    EdgeComponents(Each along_x, Each along_y, Each along_z)
        : x(std::move(along_x)), y(std::move(along_y)), z(std::move(along_z)) {}
    EdgeComponents(
        std::conditional_t<std::is_const_v<T>, const std::array<Field<double>, 3>, std::array<Field<double>, 3>>& edges)
        : x(edges[0]), y(edges[1]), z(edges[2]) {}

    [[nodiscard]] const Each& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};
/// The E of a CurlCurl equation.
template <class T>
using EdgeUnknown = EdgeComponents<Unknown<T>, T>;
/// Its right-hand side, or a result.
template <class T>
using EdgeFields = EdgeComponents<Fields<T>, T>;

/// A number or Fields, never negative. Fields have one component, or one for each of u's.
///
/// A coefficient that belongs on faces may be given there, one field per axis, or on cells with a layer of fresh
/// ghosts, whose harmonic means are then taken.
struct Coefficient {
    /// @cond LIBRARY
    double number = 0;
    Fields<const double> fields{};
    /// @endcond

    Coefficient(double everywhere) : number(everywhere) {}
    template <class... F>
        requires(sizeof...(F) > 0 && std::is_constructible_v<Fields<const double>, F&...>)
    Coefficient(F&... given) : fields(given...) {}
    Coefficient(const Field<double>&& subfield) : fields(std::move(subfield)) {}  // NOLINT(performance-move-const-arg)
};

}  // namespace ashlar
