#pragma once

#include "ashlar/multigrid/fields.hpp"

namespace ashlar {

/// `div(beta grad u) = rhs`. For u on cells, beta belongs on faces; for u on nodes, on cells.
struct Poisson {
    Coefficient beta = 1.0;
};

/// `a alpha u - b div(beta grad u) = rhs`, for u on cells, with alpha on cells and beta on faces. The components of u
/// do not affect each other. `a` and `b` may not differ in sign.
struct Helmholtz {
    double a = 1;
    Coefficient alpha = 1.0;
    double b = 1;
    Coefficient beta = 1.0;
};

/// `alpha u - b div(eta (grad u + grad u^T) + (kappa - 2/3 eta) div(u) I) = rhs`, for a velocity on cells with one
/// component per dimension. Alpha belongs on cells, eta and kappa on faces; `b` is usually a time step.
struct Viscous {
    Coefficient alpha = 1.0;
    double b = 1;
    Coefficient eta = 1.0;
    Coefficient kappa = 0.0;
};

/// Any equation that couples a cell to its six neighbours, or four in 2D, symmetric or not. `coefficients` is on the
/// cells of each level, and its components are the factors of u there and at the low x, high x, low y, high y, low z
/// and high z neighbour. The first has one sign everywhere. A neighbour beyond a wall or a level's edge is a ghost.
struct SevenPoint {
    Fields<const double> coefficients;
};

/// `curl(alpha curl E) + beta E = rhs`, for E on edges. Alpha belongs on faces and beta on edges, one field per axis.
/// Either may be given on cells instead, with no ghosts, and a face or edge then takes the mean of the cells around it.
struct CurlCurl {
    Coefficient alpha = 1.0;
    Coefficient beta = 1.0;
};

/// Poisson, Helmholtz, Viscous or SevenPoint, each of which converts to it.
struct Equation {
    /// @cond LIBRARY
    // In the terms of the most general.
    enum class Kind : std::uint8_t { poisson, helmholtz, viscous, seven_point };

    Kind kind;
    double a;
    Coefficient alpha;
    double b;
    Coefficient beta;
    Coefficient kappa = 0.0;
    Fields<const double> stencil{};
    /// @endcond

    Equation(const Poisson& given);
    Equation(const Helmholtz& given);
    Equation(const Viscous& given);
    Equation(const SevenPoint& given);
};

}  // namespace ashlar
