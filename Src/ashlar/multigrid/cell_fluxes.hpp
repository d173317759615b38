#pragma once

// The operators on cells, each for one component and written as its fluxes. `in(box)` gives the operator in one box,
// with `flux<N>(face)`, `step<N>()` and `inverse<N>()` for each of three directions, and `stored(cell)`, the term
// without derivatives. Direction N is axis (`turn` + N) % 3.

#include "ashlar/multigrid/level_values.hpp"

namespace ashlar::detail {

/// A coefficient that needs no reading.
struct Number {
    double value;

    ASHLAR_INLINE Number operator[](int /*box*/) const { return *this; }
    ASHLAR_INLINE double operator()(Index /*point*/) const { return value; }
};

template <class Values>
struct Diffusion {
    static constexpr int turn = 0;

    Views<const double> u;
    Values alpha;
    Values beta[3];
    double a;
    Point conductance;  ///< b over the spacing
    Point inverse_spacing;

    struct InBox {
        using View = decltype(Values{}[0]);
        const Diffusion& all;
        ashlar::View<const double> u;
        View alpha;
        View beta[3];

        template <int N>
        ASHLAR_INLINE Index step() const {
            return Index::unit(N);
        }
        template <int N>
        ASHLAR_INLINE double inverse() const {
            return all.inverse_spacing[N];
        }
        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            return all.conductance[N] * beta[N](face) * (u(face - step<N>()) - u(face));
        }
        ASHLAR_INLINE double stored(Index cell) const { return all.a * alpha(cell) * u(cell); }
    };

    ASHLAR_INLINE InBox in(int box) const {
        return {*this, u[box], alpha[box], {beta[0][box], beta[1][box], beta[2][box]}};
    }
};

/// The axes are turned so that direction 0 is the component's own. One kernel then serves all components, and is
/// small enough for any GPU's registers.
struct Stress {
    int turn;
    int components[3];  ///< of the velocity, in each direction; any for an inactive axis
    double inverse_spacing[3];
    double b;
    Views<const double> u;
    Source alpha;
    Source eta[3];
    Source kappa;  ///< on the faces of direction 0

    struct InBox {
        const Stress& all;
        View<const double> u;
        View<const double> alpha;
        View<const double> eta[3];
        View<const double> kappa;

        template <int N>
        ASHLAR_INLINE Index step() const {
            return Index::unit((all.turn + N) % 3);
        }
        template <int N>
        ASHLAR_INLINE double inverse() const {
            return all.inverse_spacing[N];
        }

        /// At a face of direction N: the derivative of the velocity in direction C along direction D.
        template <int N, int C, int D>
        ASHLAR_INLINE double derivative(Index face) const {
            const auto at = [&](Index cell) { return u(cell, all.components[C]); };
            const auto across = [&](Index cell) { return at(cell + step<D>()) - at(cell - step<D>()); };
            if constexpr (D == N)
                return (at(face) - at(face - step<N>())) * inverse<D>();
            else
                return (across(face) + across(face - step<N>())) * (0.25 * inverse<D>());
        }

        template <int N>
        ASHLAR_INLINE double flux(Index face) const {
            const double viscosity = eta[N](face);
            if constexpr (N == 0) {
                const double stretch = derivative<0, 0, 0>(face);
                const double divergence = stretch + derivative<0, 1, 1>(face) + derivative<0, 2, 2>(face);
                return -all.b * (2 * viscosity * stretch + (kappa(face) - 2.0 / 3 * viscosity) * divergence);
            } else {
                return -all.b * viscosity * (derivative<N, 0, N>(face) + derivative<N, N, 0>(face));
            }
        }
        ASHLAR_INLINE double stored(Index cell) const { return alpha(cell) * u(cell, all.components[0]); }
    };

    ASHLAR_INLINE InBox in(int box) const {
        return {*this, u[box], alpha[box], {eta[0][box], eta[1][box], eta[2][box]}, kappa[box]};
    }
};

}  // namespace ashlar::detail
