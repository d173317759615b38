#pragma once

/// @file
/// Distributions and profiles of one component of a field, and the places of its extremes. They have the guarantees of
/// `reduce_sum`, and are collective. They throw if a field lacks values or that component. On a curved or graded mesh
/// the means are by volume, and only for cells.

#include "ashlar/mesh/field.hpp"

namespace ashlar {

/// `count` equal intervals from `lo` to `hi`. Each holds its lower end, and the last also its upper one.
struct Intervals {
    double lo;
    double hi;
    int count;
};

/// How many values lie in each interval. Those outside, and NaN, are left out. Throws unless there are 1 to 65,536
/// intervals, of a finite and positive width.
template <FieldValue T>
std::vector<double> histogram(const Field<T>& field, const Intervals& values, int component = 0);

/// The mean over each plane of points across `axis`, for the whole domain from its low side. It is NaN for a plane in
/// which the field has no points. Throws unless `axis` is active and has at most 65,536 planes.
template <FieldValue T>
std::vector<double> plane_means(const Field<T>& field, int axis, int component = 0);

/// The mean over the points in each interval of the distance from `centre`, along the active axes and not around
/// periodic sides. On a curved mesh `centre` is given by x, y and z. It is NaN for an interval with no points. Throws
/// as `histogram` does.
template <FieldValue T>
std::vector<double> radial_means(const Field<T>& field, Point centre, const Intervals& radii, int component = 0);

/// A largest or smallest value, and where it is.
struct Extreme {
    double value;
    Index point;
    Point position;
    int level;
};

/// Of equal values it takes the first in order of z, y and x. If any value is NaN, it returns that and its place.
/// Throws if the field has no boxes.
template <FieldValue T>
Extreme locate_maximum(const Field<T>& field, int component = 0);

/// The same for the smallest.
template <FieldValue T>
Extreme locate_minimum(const Field<T>& field, int component = 0);

}  // namespace ashlar
