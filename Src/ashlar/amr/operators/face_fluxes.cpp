#include "ashlar/amr/operators/face_fluxes.hpp"

#include "ashlar/amr/operators/flux_kernels.hpp"
#include "ashlar/device/launch/per_thread.hpp"

namespace ashlar::detail::inline amr {

namespace {

// An inactive axis repeats x, and counts for nothing.
struct FaceViews {
    Views<const double> x, y, z;

    static FaceViews of(const FaceFields& fluxes) {
        const auto along = [&](std::size_t axis) {
            return fluxes.by_axis[axis < fluxes.by_axis.size() ? axis : 0]->views(0);
        };
        return {along(0), along(1), along(2)};
    }
};

template <class T, class Scale>
struct SubtractDivergence {
    static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Views<T> after;
    Views<const T> before;
    bool has_before;
    FaceViews fluxes;
    Scale scale;

    ASHLAR_INLINE auto bind(int box, int n) const {
        return [to = after[box], from = before[box], x = fluxes.x[box], y = fluxes.y[box], z = fluxes.z[box], n,
                by = scale, has_from = has_before](int i, int j, int k) {
            to(i, j, k, n) = T(choose<double>(has_from, from(i, j, k, n), 0) - outflow(by, x, y, z, i, j, k, n));
        };
    }
};

struct RecordFaces {
    [[maybe_unused]] static constexpr LaunchHints hints{.tile_threads = 128};

    FaceViews fluxes;
    const Interface* interfaces;
    Views<double> totals;
    bool is_fine;
    Index ratio;
    double duration;
    Metric metric;

    ASHLAR_INLINE void operator()(int item, Tile tile, std::byte* /*scratch*/) const {
        const Interface interface = interfaces[item];
        const int box = is_fine ? interface.fine_box : interface.coarse_box;
        const View<const double> stored = interface.axis == 0   ? fluxes.x[box]
                                          : interface.axis == 1 ? fluxes.y[box]
                                                                : fluxes.z[box];
        const View<double> total = totals[item];
        const Metric& tables = per_thread(metric);
        interface.for_each_value(tile, total.components, [&](Index cell, int n) {
            total(cell, n) +=
                duration * interface.recorded_flux<true>(tables, cell, is_fine, ratio, stored.for_component(n));
        });
    }
};

}  // namespace

template <std::floating_point T>
void subtract_divergence(Field<T>& after, const Field<T>* before, double duration, const FaceFields& fluxes) {
    const char* label = "apply stored fluxes";
    if (before != nullptr) before->require_values(label);
    const KernelRequest request(label, writes(after));
    FluxScale::of(after.layout(), duration).with([&]<class Scale>(const Scale& scale) {
        launch(label, request.points(), after.components(),
               SubtractDivergence<T, Scale>{after.views(0), (before != nullptr ? before : &after)->views(0),
                                            before != nullptr, FaceViews::of(fluxes), scale});
    });
    request.mark_written();
}

void record_faces(const FluxSheets& sheets, double duration, const FaceFields& fluxes) {
    launch_tiles("record fluxes", *sheets.tiles, 0,
                 RecordFaces{FaceViews::of(fluxes), sheets.interfaces, sheets.totals, sheets.is_fine, sheets.ratio,
                             duration, metric_if_any(fluxes.by_axis.front()->layout())});
}

template void subtract_divergence(Field<double>&, const Field<double>*, double, const FaceFields&);
template void subtract_divergence(Field<float>&, const Field<float>*, double, const FaceFields&);

}  // namespace ashlar::detail::inline amr
