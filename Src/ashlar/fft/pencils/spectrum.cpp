#include "ashlar/fft/pencils/spectrum.hpp"

#include "ashlar/device/launch/launch.hpp"
#include "ashlar/mesh/kernel/kernel_request.hpp"

namespace ashlar::detail::inline fft {
namespace {

// The modes of the coefficients from `first` to `last`, as a box along x.
Box modes_of(const TransformAxis& axis, int first, int last) {
    while (first <= last && axis.mode_of(first) < 0) ++first;
    while (first <= last && axis.mode_of(last) < 0) --last;
    if (first > last) return {};
    return Box{0, 0}.with(0, lesser(axis.mode_of(first), axis.mode_of(last)),
                          greater(axis.mode_of(first), axis.mode_of(last)));
}

// The modes of a run of orbits: one range, or else that of the low coefficients and that of their partners.
std::vector<Box> ranges_of(const TransformAxis& axis, int first, int last, bool with_partners) {
    const Box low = modes_of(axis, first, last);
    const Box high =
        with_partners ? modes_of(axis, greater(axis.length - last, axis.length / 2 + 1), axis.length - first) : Box{};
    if (low.empty() && high.empty()) return {};
    if (low.empty() || high.empty()) return {low.empty() ? high : low};
    if (hull(low, high).size() == low.size() + high.size()) return {hull(low, high)};
    return {low, high};
}

// Where the modes of an orbit are in a spectrum.
template <class T>
struct Amplitudes {
    Coefficients coefficients;
    Views<T> spectrum;
    int box_of[4];
    int component;
    bool is_complex;
    bool is_imaginary;
    bool is_halved;

    // Calls `use(view, point, is_repeat, weight)` if that is a mode. The weight is 2 for each sine or cosine that
    // stands for two waves.
    template <class Use>
    ASHLAR_INLINE void with_mode(Index orbit, Index which, const Use& use) const {
        const Coefficients& c = coefficients;
        const Index k = c.index_of(orbit, which);
        const Index point(c.x.mode_of(k.x), c.y.mode_of(k.y), c.z.mode_of(k.z));
        if (point.smallest() < 0 || (is_halved && 2 * k.x > c.x.length)) return;
        const auto weight = [](const TransformAxis& axis, int index) { return axis.has_walls() && index > 0 ? 2 : 1; };
        const bool is_high_y = 2 * k.y > c.y.length;
        int box = 2 * k.x > c.x.length ? (is_high_y ? box_of[3] : box_of[1]) : (is_high_y ? box_of[2] : box_of[0]);
        ASHLAR_PER_THREAD(box);
        const bool is_repeat =
            (which.x == 1 && k.x == orbit.x) || (which.y == 1 && k.y == orbit.y) || (which.z == 1 && k.z == orbit.z);
        use(spectrum.at(box, component), point, is_repeat, weight(c.x, k.x) * weight(c.y, k.y) * weight(c.z, k.z));
    }
};

struct TakeAmplitudes {
    Amplitudes<double> to;
    double scale;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int j, int k) {
            Orbit v = to.coefficients.load<true>({i, j, k});
            for_each_in_orbit<true>([&](Index which) {
                to.with_mode({i, j, k}, which,
                             [&](const View<double>& spectrum, Index point, bool is_repeat, int weight) {
                                 if (is_repeat) return;
                                 Complex amplitude = scale * weight * v[which];
                                 if (to.is_imaginary)
                                     amplitude = Complex{spectrum(point, 0), spectrum(point, 1)} + amplitude.times_i();
                                 spectrum(point, 0) = amplitude.re + 0.0;
                                 if (to.is_complex) spectrum(point, 1) = amplitude.im + 0.0;
                             });
            });
        };
    }
};

struct GiveAmplitudes {
    Amplitudes<const double> from;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int j, int k) {
            const Coefficients& c = from.coefficients;
            Orbit v{};
            for_each_in_orbit<true>([&](Index which) {
                from.with_mode(
                    {i, j, k}, which,
                    [&](const View<const double>& spectrum, Index point, bool /*is_repeat*/, int weight) {
                        const Complex amplitude{spectrum(point, 0), from.is_complex ? spectrum(point, 1) : 0};
                        const double share = weight == 1 ? 1 : weight == 2 ? 0.5 : weight == 4 ? 0.25 : 0.125;
                        v[which] = from.is_imaginary ? -share * amplitude.times_i() : share * amplitude;
                    });
            });
            if (from.is_halved && c.x.partner_of(i) != i)
                for_each_in_orbit<false>([&](Index which) { v[which.with(0, 1)] = c.opposite(v, which); });
            c.store<true>({i, j, k}, v);
        };
    }
};

// For real values with no walls, whose coefficients are their amplitudes but for a factor.
template <class T>
struct CopyAmplitudes {
    [[maybe_unused]] static constexpr LaunchHints hints{.covers_whole_boxes = true};

    Coefficients coefficients;
    Views<T> spectrum;
    int component;
    double scale;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        const Coefficients& c = coefficients;
        return [first = c.first,
                lo = c.lo - Index(0, (spectrum.slots[box].box.lo.y > c.y.length / 2 ? c.to_partners : 0), 0),
                stride_y = c.stride_y, stride_z = c.stride_z, amplitude = spectrum.at(box, component),
                factor = scale](int i, int j, int k) {
            Complex& coefficient = (first + ((j - lo.y) * stride_y + k * stride_z))[i - lo.x];
            if constexpr (std::is_const_v<T>) {
                static_cast<void>(factor);
                coefficient = {amplitude(i, j, k, 0), amplitude(i, j, k, 1)};
            } else {
                const Complex found = coefficient;
                amplitude(i, j, k, 0) = factor * found.re + 0.0;
                amplitude(i, j, k, 1) = factor * found.im + 0.0;
            }
        };
    }
};

// The planes of half a spectrum that hold their own conjugates.
std::vector<WorkBox> planes_of_conjugates(const Pencils& pencils) {
    const Box orbits = pencils.orbits_of(pencils.runtime().ranks().rank());
    const int length = pencils.axes()[0].length;
    std::vector<WorkBox> planes{{orbits & orbits.with(0, 0, 0), 0}};
    if (length % 2 == 0) planes.push_back({orbits & orbits.with(0, length / 2, length / 2), 0});
    return planes;
}

}  // namespace

SpectrumLayout::SpectrumLayout(const Pencils& pencils, bool of_complex_values)
    : pencils_(pencils),
      is_halved_(!of_complex_values && !pencils.axes()[0].has_walls()),
      parts_(of_complex_values || pencils.geometry().periodic() * pencils.geometry().active() != 0 ? 2 : 1),
      layout_(make_layout()),
      box_of_(share_of(pencils.runtime().ranks().rank()).box_of),
      conjugates_(pencils.runtime(), planes_of_conjugates(pencils)) {}

bool SpectrumLayout::is_plain() const {
    return is_halved_ && !pencils_.axes()[1].has_walls() && !pencils_.axes()[2].has_walls();
}

SpectrumLayout::Share SpectrumLayout::share_of(int rank) const {
    const Box orbits = pencils_.orbits_of(rank);
    if (orbits.empty()) return {};
    const TransformAxes& axes = pencils_.axes();
    const std::vector<Box> xs = ranges_of(axes[0], orbits.lo.x, orbits.hi.x, !is_halved_);
    const std::vector<Box> ys = ranges_of(axes[1], orbits.lo.y, orbits.hi.y, true);
    Share share;
    for (const Box& y : ys)
        for (const Box& x : xs) share.boxes.push_back({{x.lo.x, y.lo.x, 0}, {x.hi.x, y.hi.x, axes[2].modes() - 1}});
    const int high_x = int(xs.size()) - 1;
    const int high_y = int(xs.size() * ys.size() - xs.size());
    share.box_of = {0, high_x, high_y, high_x + high_y};
    return share;
}

Layout SpectrumLayout::make_layout() const {
    const Runtime& runtime = pencils_.runtime();
    DomainSpec spec;
    for (int axis = 0; axis < pencils_.geometry().dimensions(); ++axis) {
        const TransformAxis& along = pencils_.axes()[axis];
        spec.cells.push_back(axis == 0 && is_halved_ ? along.length / 2 + 1 : along.modes());
        spec.hi.push_back(spec.cells.back());
    }
    std::vector<Box> boxes;
    std::vector<int> owners;
    for (int rank = 0; rank < runtime.ranks().size(); ++rank) {
        for (const Box& box : share_of(rank).boxes) boxes.push_back(box);
        owners.resize(boxes.size(), rank);
    }
    return {runtime, Geometry(spec), std::move(boxes), std::move(owners)};
}

template <class T>
auto SpectrumLayout::amplitudes_in(const Views<T>& spectrum, DeviceArray<double>& coefficients, int component,
                                   bool is_imaginary) const {
    return Amplitudes<T>{pencils_.view(coefficients),
                         spectrum,
                         {box_of_[0], box_of_[1], box_of_[2], box_of_[3]},
                         component,
                         parts_ == 2,
                         is_imaginary,
                         is_halved_};
}

void SpectrumLayout::take(DeviceArray<double>& coefficients, bool is_imaginary, Field<double>& spectrum,
                          int component) const {
    const TransformAxes& axes = pencils_.axes();
    const auto to = amplitudes_in(spectrum.views(0), coefficients, component, is_imaginary);
    const double scale = 1 / (double(axes[0].length) * axes[1].length * axes[2].length);
    const char* label = "fft: take amplitudes";
    if (!is_plain()) return launch(label, pencils_.orbits(), 1, TakeAmplitudes{to, scale});
    launch(label, KernelRequest(label, over(layout_)).points(), 1,
           CopyAmplitudes<double>{to.coefficients, to.spectrum, component, scale});
}

DeviceArray<double> SpectrumLayout::give(const Field<double>& spectrum, int component, bool is_imaginary) const {
    DeviceArray<double> coefficients = pencils_.make_room();
    const auto from = amplitudes_in(spectrum.views(0), coefficients, component, is_imaginary);
    const char* label = "fft: give amplitudes";
    if (is_plain())
        launch(label, KernelRequest(label, over(layout_)).points(), 1,
               CopyAmplitudes<const double>{from.coefficients, from.spectrum, component, 1});
    // The libraries count on those planes being their own conjugates, which a program need not have kept so.
    launch(label, is_plain() ? conjugates_ : pencils_.orbits(), 1, GiveAmplitudes{from});
    return coefficients;
}

}  // namespace ashlar::detail::inline fft
