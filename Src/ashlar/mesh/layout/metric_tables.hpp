#pragma once

#include <memory>

#include "ashlar/device/device_array.hpp"
#include "ashlar/mesh/layout.hpp"

namespace ashlar::detail::inline mesh {

/// What a Metric points to. The tables are one-dimensional, and cover the whole domain, so all layouts of a level share
/// them and a regrid makes none.
class MetricTables {
public:
    /// Those that some holder has already, or else new ones.
    static std::shared_ptr<const MetricTables> of(const Runtime& runtime, const Geometry& geometry);

    MetricTables(const Runtime& runtime, const Geometry& geometry);

    [[nodiscard]] Metric on_device() const { return in(on_device_.data()); }
    [[nodiscard]] Metric on_host() const { return in(on_host_.data()); }

private:
    [[nodiscard]] Metric in(const double* values) const;

    Runtime runtime_;
    Geometry geometry_;
    std::vector<double> on_host_;
    DeviceArray<double> on_device_;
};

/// For a kernel that serves all meshes with one test: a Metric with no tables if the mesh is uniform.
inline Metric metric_if_any(const Layout& layout) {
    return layout.geometry().is_uniform() ? Metric{} : layout.metric();
}

/// The same, while a layout of that geometry lives.
inline Metric metric_if_any(const Runtime& runtime, const Geometry& geometry) {
    return geometry.is_uniform() ? Metric{} : MetricTables::of(runtime, geometry)->on_device();
}

ASHLAR_INLINE Point position_of(const Geometry& geometry, const Metric& if_any, Index point, Centring centring = {}) {
    return if_any ? if_any.position(point.x, point.y, point.z, centring)
                  : geometry.position(point.x, point.y, point.z, centring);
}

/// Volumes in units of a level's mean cell, which on a uniform mesh are all 1.
struct VolumeShares {
    Metric metric;
    double per_volume = 1;

    static VolumeShares of(const Layout& layout) {
        return {metric_if_any(layout), 1 / layout.geometry().mean_cell_volume()};
    }
    ASHLAR_INLINE double operator()(Index cell) const { return metric ? metric.volume(cell) * per_volume : 1; }
};

}  // namespace ashlar::detail::inline mesh
